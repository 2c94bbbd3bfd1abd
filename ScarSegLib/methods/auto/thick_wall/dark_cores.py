"""No-reflow, which is scar although it is dark."""

from __future__ import annotations

import numpy as np

from ....numerics.regions import grown_from


def no_reflow(scar: np.ndarray, wall: np.ndarray, cavity: np.ndarray, slice_axis: int | None) -> np.ndarray:
    """Dark wall that scar shuts in, alone or against the cavity. In a stack, each slice is judged by itself."""

    def reached(start: np.ndarray, through: np.ndarray) -> np.ndarray:
        return grown_from(start & through, through, slice_axis)

    outside = ~wall & ~cavity
    # Muscle inside a whole ring of mid-wall scar is shut in too, but is healthy.
    inside_ring = reached(cavity, ~scar) & ~reached(outside, ~scar)
    return wall & ~scar & ~reached(outside, ~scar & ~cavity) & ~inside_ring
