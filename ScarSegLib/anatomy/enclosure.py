"""The space inside a thin wall that has holes."""

import itertools

import numpy as np
import scipy

from ..image.arrays import enclosed_by
from ..image.grid import Grid
from ..numerics.lattice import lattice_around, on_lattice, resampled
from .shapes import largest_part

_STEP_MM = 1.27
_MARGIN_MM = 5.0
_DEEP = 0.25  # of the greatest depth


def space_within(wall: np.ndarray, grid: Grid) -> np.ndarray:
    """A point is inside if moving straight away from the wall leads deep into what the wall encloses.

    So the space ends at the narrowest place of each hole, and a hollow between two veins is not part of it.
    """
    lattice = lattice_around(wall, grid, _STEP_MM, _MARGIN_MM)
    coarse = on_lattice(wall, grid, lattice)
    if not (enclosed := enclosed_by(coarse)).any():
        return np.zeros_like(wall)
    depth = scipy.ndimage.gaussian_filter(
        scipy.ndimage.distance_transform_edt(~coarse) - scipy.ndimage.distance_transform_edt(coarse), 0.5
    )
    ends = _uphill_ends(depth, stop=enclosed & (depth > _DEEP * depth[enclosed].max()))
    return largest_part((resampled(enclosed.ravel()[ends], lattice, grid) > 0.5) & ~wall)


def _uphill_ends(heights: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """For each voxel, the flat index of the one at which the steepest way up ends."""
    own = np.arange(heights.size).reshape(heights.shape)
    padded, numbers = np.pad(heights, 1, constant_values=-np.inf), np.pad(own, 1)
    ends, steepest = own.copy(), np.where(stop, np.inf, 0)
    for step in itertools.product((-1, 0, 1), repeat=3):
        box = tuple(slice(1 + by, 1 + by + size) for by, size in zip(step, heights.shape, strict=True))
        slope = (padded[box] - heights) / max(float(np.linalg.norm(step)), 1)
        np.copyto(ends, numbers[box], where=slope > steepest)
        steepest = np.maximum(steepest, slope)
    while not np.array_equal(further := ends.ravel()[ends], ends):
        ends = further
    return ends
