"""Operations on masks, in millimetres."""

import numpy as np
import scipy

from ..image.arrays import bounding_box
from ..image.grid import stack_axis
from .distance import distance_outside_mm

THINNEST_3D_MM = 15.0  # less is a few slices, however thin they are


def axis_of_slices(mask: np.ndarray, spacing_mm: np.ndarray) -> int | None:
    """The slice axis of a stack, or of a mask that is too flat to be a solid; None for a whole chamber in 3D."""
    axis, lengths_mm = stack_axis(spacing_mm), spacing_mm * [side.stop - side.start for side in bounding_box(mask)]
    return int(lengths_mm.argmin()) if axis is None and lengths_mm.min() < THINNEST_3D_MM else axis


def largest_part(mask: np.ndarray) -> np.ndarray:
    labels, count = scipy.ndimage.label(mask, np.ones((3, 3, 3)))
    return mask if count < 2 else labels == np.bincount(labels[mask]).argmax()


def shrunk(mask: np.ndarray, spacing_mm: np.ndarray, by_mm: float) -> np.ndarray:
    return distance_outside_mm(~mask, spacing_mm, by_mm + 1) > by_mm


def interior(mask: np.ndarray, spacing_mm: np.ndarray, rim_mm: float) -> np.ndarray:
    """The mask without its rim, which is at least one voxel of the finest axis deep and never crosses thick slices."""
    radius_mm = max(rim_mm, spacing_mm.min()) * 1.01
    steps = np.ix_(*(np.arange(-(radius_mm // size), radius_mm // size + 1) * size for size in spacing_mm))
    return scipy.ndimage.binary_erosion(mask, sum(step**2 for step in steps) <= radius_mm**2, border_value=1)
