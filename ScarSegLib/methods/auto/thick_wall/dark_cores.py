"""No-reflow, which is scar although it is dark."""

from __future__ import annotations

import numpy as np


def no_reflow(scar: np.ndarray, wall: np.ndarray, cavity: np.ndarray, slice_axis: int | None) -> np.ndarray:
    """Dark wall that scar shuts in, alone or against the cavity. In a stack, each slice is judged by itself."""
    from scipy import ndimage

    neighbours = ndimage.generate_binary_structure(3, 1)
    if slice_axis is not None:
        np.moveaxis(neighbours, slice_axis, 0)[[0, 2]] = False

    def reached(start: np.ndarray, through: np.ndarray) -> np.ndarray:
        labels, count = ndimage.label(through, neighbours)
        return (np.bincount(labels[start], minlength=count + 1) > 0)[labels] & through

    outside = ~wall & ~cavity
    # Muscle inside a whole ring of mid-wall scar is shut in too, but is healthy.
    inside_ring = reached(cavity, ~scar) & ~reached(outside, ~scar)
    return wall & ~scar & ~reached(outside, ~scar & ~cavity) & ~inside_ring
