"""GrowCut (Vezhnevets and Konouchine): seeds conquer undecided voxels, losing strength at each step in intensity."""

import itertools

import numpy as np


def grow_cut(image: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """The voxels that the seeds of 1 win from those of -1; 0 is undecided. `image` runs from 0 to 1.

    All cells change together, each attacked by its 26 neighbours. Of two equal attacks, that of -1 wins, so the order
    of the axes plays no part. Only cells beside one that has just changed are visited.
    """
    padded = np.pad(seeds.astype(np.int8), 1)
    labels, values, undecided = padded.ravel(), np.pad(image, 1).ravel(), np.pad(seeds == 0, 1).ravel()
    strengths = np.abs(labels).astype(float)
    strides = np.ravel_multi_index(tuple(np.eye(3, dtype=int)), padded.shape)
    steps = [np.dot(strides, step) for step in itertools.product((-1, 0, 1), repeat=3) if any(step)]
    cells = np.flatnonzero(undecided)
    while cells.size:
        best, best_against, own = np.zeros(len(cells)), np.zeros(len(cells)), values[cells]
        for step in steps:
            attackers = cells + step
            force = (1 - np.abs(values[attackers] - own)) * strengths[attackers] * labels[attackers]
            np.maximum(best, force, out=best)
            np.maximum(best_against, -force, out=best_against)
        strongest = np.maximum(best, best_against)
        falls = strongest > strengths[cells]
        fallen = cells[falls]
        strengths[fallen], labels[fallen] = strongest[falls], np.where(best > best_against, 1, -1)[falls]
        exposed = np.zeros(len(labels), bool)
        for step in steps:
            exposed[fallen + step] = True
        cells = np.flatnonzero(exposed & undecided)
    return padded[1:-1, 1:-1, 1:-1] == 1
