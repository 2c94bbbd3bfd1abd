"""Whether an intensity of 0 means no signal, which a ratio or a share of the maximum takes for granted."""

import numpy as np

from ..case.chambers import LEFT_VENTRICLE, Chamber

_MOST_NEGATIVE = 0.05  # interpolation rings a little below zero
_BRIGHTEST_FLOOR = 0.2
_BRIGHTEST_NULLED_MUSCLE = 0.5


def why_no_true_zero(image: np.ndarray, wall: np.ndarray, chamber: Chamber) -> str | None:
    """A magnitude image has no negative values, and lung or nulled muscle bring it close to 0 near any heart."""
    floor, bright = np.percentile(image, [0.1, 90])
    if bright <= 0 or floor < -_MOST_NEGATIVE * bright:
        return "it has negative intensities, as phase-sensitive and z-scored images do"
    muscle = np.percentile(image[wall], 1) if chamber == LEFT_VENTRICLE else 0
    if floor > _BRIGHTEST_FLOOR * bright or muscle > _BRIGHTEST_NULLED_MUSCLE * bright:
        return "even its darkest tissue is far above 0, as in a phase-sensitive image stored with an offset"
    return None
