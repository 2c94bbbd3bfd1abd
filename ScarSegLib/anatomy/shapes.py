"""Operations on masks, in millimetres."""

from __future__ import annotations

import numpy as np

from .distance import distance_outside_mm


def largest_part(mask: np.ndarray) -> np.ndarray:
    from scipy import ndimage

    labels, count = ndimage.label(mask, np.ones((3, 3, 3)))
    return mask if count < 2 else labels == np.bincount(labels[mask]).argmax()


def shrunk(mask: np.ndarray, spacing_mm: np.ndarray, by_mm: float) -> np.ndarray:
    return distance_outside_mm(~mask, spacing_mm, by_mm + 1) > by_mm


def interior(mask: np.ndarray, spacing_mm: np.ndarray, rim_mm: float) -> np.ndarray:
    """The mask without its rim, which is at least one voxel of the finest axis deep and never crosses thick slices."""
    from scipy import ndimage

    radius_mm = max(rim_mm, spacing_mm.min()) * 1.01
    steps = np.ix_(*(np.arange(-(radius_mm // size), radius_mm // size + 1) * size for size in spacing_mm))
    return ndimage.binary_erosion(mask, sum(step**2 for step in steps) <= radius_mm**2, border_value=1)
