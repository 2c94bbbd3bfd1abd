"""No-reflow, which is scar although it is dark."""

import numpy as np
import scipy

from ....anatomy.slices import in_plane
from ....image.grid import stack_axis
from ....numerics.regions import grown_from
from .signal import Signal

_RIM_MM = 3.0
_RIM_REACH_MM = 4.5  # from the scar; a longer bright border is fat


def shut_in(scar: np.ndarray, outer_rim: np.ndarray, signal: Signal) -> np.ndarray:
    """The cracks in the scar, and the no-reflow that it shuts in.

    `outer_rim` is bright, but may owe that to fat. It counts where it closes off a core that lies against the blood.
    """
    if not scar.any():
        return scar
    joined, axis = in_plane(signal.spacing_mm), stack_axis(signal.spacing_mm)

    def near(mask: np.ndarray, reach_mm: float) -> np.ndarray:
        return scipy.ndimage.maximum_filter(
            mask, 2 * np.rint(reach_mm / signal.spacing_mm).clip(1).astype(int) * joined + 1
        )

    closed = scipy.ndimage.grey_closing(scar, np.where(joined, 3, 1)) & signal.wall
    closed |= _no_reflow(closed, signal)
    rim = outer_rim & near(closed, _RIM_REACH_MM)
    if (pockets := _no_reflow(closed | rim, signal)).any():
        cores = grown_from(pockets & near(signal.inside, 0), pockets, axis)
        closed |= cores | (rim & near(cores, _RIM_MM))
    return closed & ~scar


def _no_reflow(scar: np.ndarray, signal: Signal) -> np.ndarray:
    """Dark wall that scar shuts in, alone or against the cavity. In a stack, each slice is judged by itself."""

    def reached(start: np.ndarray, through: np.ndarray) -> np.ndarray:
        return grown_from(start & through, through, stack_axis(signal.spacing_mm))

    # Muscle inside a whole ring of mid-wall scar is shut in too, but is healthy.
    inside_ring = reached(signal.inside, ~scar) & ~reached(signal.outside, ~scar)
    return signal.wall & ~scar & ~reached(signal.outside, ~scar & ~signal.inside) & ~inside_ring
