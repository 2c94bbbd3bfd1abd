"""STAPLE (Warfield, Zou and Wells): the probable truth behind several masks, and how good each rater is.

Voxels on which the raters voted alike are interchangeable, so the fit runs on the few patterns of votes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..image.arrays import filled
from ..measures.quantity import quantities_of, quantity

CUT = 0.9
_MOST_RATERS = 62
_MOST_ROUNDS = 5000
_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Rater:
    """None where the consensus has no voxel of that kind to judge by."""

    sensitivity: float | None = quantity("Sensitivity", "", 3)
    specificity: float | None = quantity("Specificity", "", 3)


RATER_MEASURES = quantities_of(Rater)


def staple(masks: Sequence[np.ndarray], voxel_count: int) -> tuple[np.ndarray, list[Rater]]:
    """Each voxel's probability of scar, and the raters. `voxel_count` voxels were rated, all those marked among them.

    A voxel that nobody marked gets 0.
    """
    if not 2 <= len(masks) <= _MOST_RATERS:
        raise InputError(f"A consensus needs from 2 to {_MOST_RATERS} masks, not {len(masks)}.")
    marked = np.logical_or.reduce(masks)
    where = np.flatnonzero(marked)
    codes = np.sum([mask.ravel()[where].astype(np.int64) << rater for rater, mask in enumerate(masks)], axis=0)
    patterns, pattern_of, counts = np.unique(codes, return_inverse=True, return_counts=True)
    votes = (np.append(patterns, 0) >> np.arange(len(masks))[:, None]) & 1 == 1
    probability, raters = _fit(votes, np.append(counts, voxel_count - len(where)))
    return filled(marked, probability[pattern_of]), raters


def _fit(votes: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, list[Rater]]:
    """`votes` has a row per rater and a column per pattern. The prior is the raters' mean share of scar."""
    probability = votes.mean(axis=0)
    prior = probability @ counts / counts.sum()
    for _ in range(_MOST_ROUNDS):
        scar, other = probability * counts, (1 - probability) * counts
        sensitivity = (votes @ scar / max(scar.sum(), 1e-300)).clip(0, 1)[:, None]
        specificity = (~votes @ other / max(other.sum(), 1e-300)).clip(0, 1)[:, None]
        if_scar = prior * np.where(votes, sensitivity, 1 - sensitivity).prod(axis=0)
        if_other = (1 - prior) * np.where(votes, 1 - specificity, specificity).prod(axis=0)
        before, probability = probability, if_scar / (if_scar + if_other).clip(1e-300)
        if np.abs(probability - before).max() < _TOLERANCE:
            break
    rates = zip(sensitivity.ravel().tolist(), specificity.ravel().tolist(), strict=True)
    return probability, [Rater(hits if scar.any() else None, passes if other.any() else None) for hits, passes in rates]
