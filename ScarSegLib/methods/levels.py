"""Intensities as the Fallot thesis normalises them: 0 at the region's darkest voxel and 1 at its brightest."""

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..errors import InputError
from ..image.grid import EVERYWHERE, Box

# Mixtures are fitted to, and looked up at, these values instead of every voxel's.
LEVELS = np.linspace(0, 1, 1024)


def normalised(prepared: PreparedCase, where: np.ndarray | Box = EVERYWHERE) -> np.ndarray:
    inside = prepared.image[prepared.region].astype(float)
    if inside.min() == inside.max():
        raise InputError("The wall has a single intensity, so scar cannot be told from it.")
    return (prepared.image[where].astype(float) - inside.min()) / np.ptp(inside)


def level_image(prepared: PreparedCase, where: np.ndarray | Box = EVERYWHERE) -> np.ndarray:
    """Each voxel's index into `LEVELS`."""
    return np.rint(normalised(prepared, where).clip(0, 1) * (len(LEVELS) - 1)).astype(np.intp)
