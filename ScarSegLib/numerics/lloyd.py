"""k-means by Lloyd's algorithm, started from the midpoints of equal ranges, so that there is no randomness."""

import numpy as np

from .histogram import Histogram


def cluster_intensities(intensities: np.ndarray, clusters: int) -> np.ndarray:
    """The ascending means of the clusters; those left empty are dropped.

    In one dimension a cluster is a run of the sorted values, so running sums give each round in a few look-ups.
    """
    levels, counts = np.unique(intensities, return_counts=True)
    levels = levels.astype(float)
    running = np.zeros((2, len(levels) + 1))
    np.cumsum([counts, levels * counts], axis=1, out=running[:, 1:])
    centres, cuts = _midpoints(levels[0], levels[-1], clusters), np.arange(clusters + 1).clip(max=1) * len(levels)
    seen = set()
    while centres.tobytes() not in seen:
        seen.add(centres.tobytes())
        cuts[1:-1] = levels.searchsorted((centres[:-1] + centres[1:]) / 2, side="right")
        sizes, sums = running.take(cuts[1:], 1) - running.take(cuts[:-1], 1)
        np.divide(sums, sizes, out=centres, where=sizes > 0)
    return centres[sizes > 0]


def cluster_histogram(histogram: Histogram, clusters: int) -> np.ndarray:
    """One centre per row; empty clusters are dropped. The ranges are taken along the first principal axis."""
    points, counts = histogram.points, histogram.counts
    weighted = np.vstack([points * counts, counts])
    mean = weighted[:-1].sum(axis=1) / counts.sum()
    axis = np.linalg.eigh(weighted[:-1] @ points.T / counts.sum() - np.outer(mean, mean))[1][:, -1]
    along = axis @ points - axis @ mean
    centres = mean + np.outer(_midpoints(along.min(), along.max(), clusters), axis)
    seen = set()
    while centres.tobytes() not in seen:
        seen.add(centres.tobytes())
        labels = nearest(points, centres)
        *sums, sizes = (np.bincount(labels, row, clusters) for row in weighted)
        centres = np.where(sizes > 0, np.array(sums) / sizes.clip(1), centres.T).T
    return centres[sizes > 0]


def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """For each column of `points`, the row of the nearest centre."""
    closeness = centres @ points
    closeness -= (centres**2).sum(axis=1, keepdims=True) / 2
    # Several times faster than argmax over so short an axis.
    rows = np.arange(len(centres), dtype=np.uint8)[:, None]
    return ((closeness == closeness.max(axis=0)) * rows).max(axis=0).astype(np.intp)


def _midpoints(lowest: float, highest: float, count: int) -> np.ndarray:
    return lowest + (highest - lowest) * (np.arange(count) + 0.5) / count
