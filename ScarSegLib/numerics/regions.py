"""Region growing."""

from __future__ import annotations

import numpy as np


def grown_from(seeds: np.ndarray, through: np.ndarray, slice_axis: int | None = None) -> np.ndarray:
    """The seeds and what they reach from face to face; with `slice_axis`, without leaving their slice."""
    from scipy import ndimage

    neighbours = ndimage.generate_binary_structure(3, 1)
    if slice_axis is not None:
        np.moveaxis(neighbours, slice_axis, 0)[[0, 2]] = False
    labels, count = ndimage.label(seeds | through, neighbours)
    return (np.bincount(labels[seeds], minlength=count + 1) > 0)[labels]
