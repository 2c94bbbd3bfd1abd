"""Many voxels as a few weighted points, so that a fit costs the same for any size of scan."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

# A cell's side, in SDs, for one, two and more features.
_CELL_SIDES = (1 / 128, 1 / 16, 1 / 6)


@dataclass(frozen=True, eq=False)
class Histogram:
    """The mean of the samples in each occupied cell, one row per feature, and how many they are."""

    points: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, samples: np.ndarray) -> Histogram:
        """`samples` has one row of z-scores per feature."""
        cell = np.zeros(samples.shape[1], np.int64)
        for digits in np.floor(samples / cell_side(len(samples))).astype(np.int64):
            cell = _renumbered(cell * (np.ptp(digits) + 1) + digits - digits.min())
        counts = np.bincount(cell)
        return cls(np.array([np.bincount(cell, row) for row in samples]) / counts, counts)


def cell_side(features: int) -> float:
    return _CELL_SIDES[min(features, len(_CELL_SIDES)) - 1]


def z_scores(values: np.ndarray) -> np.ndarray:
    """All zero if the values do not vary."""
    centred = values - values.mean(dtype=float)
    sd = centred.std()
    return centred / sd if sd > 1e-9 * np.abs(values).max() else np.zeros(len(values))


def _renumbered(keys: np.ndarray) -> np.ndarray:
    """0, 1, 2... in the keys' order."""
    if keys.max() > 16 * len(keys):  # too sparse to count
        return np.unique(keys, return_inverse=True)[1]
    return (np.cumsum(np.bincount(keys) > 0) - 1)[keys]
