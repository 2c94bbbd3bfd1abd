"""The left ventricle as a cup: what it holds, and its levels from one end to the other."""

import numpy as np
import scipy

from ..image.arrays import between_ends, enclosed_by
from ..image.grid import stack_axis
from .shapes import largest_part
from .slices import in_plane, slopes_per_mm, steps_in_plane_mm

_LEVEL_MM = 10.0
_DENT_MM = 14.0  # the radius of a ball that fits in no dent


def hollow_within(wall: np.ndarray, cavity: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """All that the wall surrounds, with any papillary muscles that the cavity's mask leaves out."""
    if cavity.any() or stack_axis(spacing_mm) is not None:
        return cavity | enclosed_by(wall)
    # A cup that lies askew is closed along one of the scan's axes at most, so it is filled in steps.
    filled = wall.copy()
    for _ in range(3):
        filled = np.logical_or.reduce([between_ends(filled, axis) for axis in range(3)])
    return largest_part(filled & ~wall)


def without_dents(pool: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """The blood pool with the papillary muscles that its outline goes round."""
    margins = np.ceil(_DENT_MM / spacing_mm + 1).astype(int) * in_plane(spacing_mm)
    padded, steps_mm = np.pad(pool, np.column_stack([margins, margins])), steps_in_plane_mm(spacing_mm)
    grown = scipy.ndimage.distance_transform_edt(~padded, steps_mm) <= _DENT_MM
    closed = scipy.ndimage.distance_transform_edt(grown, steps_mm) > _DENT_MM + spacing_mm.min() / 2
    return pool | closed[tuple(map(slice, margins, margins + pool.shape))]


def levels_along_axis(wall: np.ndarray, near_hollow: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """Each voxel's short-axis slice, from 0: a stack's own, or slabs across the long axis of a 3D scan."""
    indices = np.ix_(*map(np.arange, wall.shape))
    axis = stack_axis(spacing_mm)
    if axis is not None:
        return np.broadcast_to(indices[axis], wall.shape)
    if min(wall.shape) == 1:
        return np.zeros(wall.shape, int)
    long_axis = long_axis_of(slopes_per_mm(near_hollow, spacing_mm)[:, wall])
    height_mm = np.broadcast_to(
        sum(index * step for index, step in zip(indices, long_axis * spacing_mm, strict=True)), wall.shape
    )
    low_mm, high_mm = height_mm[wall].min(), height_mm[wall].max()
    # Counted from the middle, so that it does not matter which way the axis points.
    half = int((high_mm - low_mm) / _LEVEL_MM / 2)
    from_middle = (height_mm - (low_mm + high_mm) / 2) * (2 * half + 1) / (high_mm - low_mm + spacing_mm.min())
    return np.rint(from_middle.round(6)).clip(-half, half).astype(int) + half


def long_axis_of(normals: np.ndarray) -> np.ndarray:
    """The direction that a wall, with normals of shape (3, ...), faces least. Its sense is arbitrary."""
    normals = normals.astype(float)
    return np.linalg.eigh(normals @ normals.T)[1][:, 0]
