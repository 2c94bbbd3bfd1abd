"""Operations on arrays that need no geometry."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from .grid import Box


def bounding_box(mask: np.ndarray) -> Box:
    """The smallest box around the non-zero voxels; it has no voxels when the mask is empty."""
    box: list[slice] = []
    for axis in range(mask.ndim):
        others = tuple(other for other in range(mask.ndim) if other != axis)
        filled = np.flatnonzero(mask[tuple(box)].any(axis=others))
        box.append(slice(int(filled[0]), int(filled[-1]) + 1) if filled.size else slice(0, 0))
    return tuple(box)


def box_of(indices: np.ndarray) -> Box:
    """Around points, given in fractions of a voxel. It may reach beyond any array."""
    return tuple(slice(math.floor(along.min()), math.ceil(along.max()) + 1) for along in indices.T)


def padded_box(mask: np.ndarray) -> Box:
    """`bounding_box` and one voxel more, as far as the array reaches."""
    return tuple(slice(max(side.start - 1, 0), side.stop + 1) for side in bounding_box(mask))


def filled(mask: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The inverse of `array[mask]`, with zeros elsewhere."""
    array = np.zeros(mask.shape, values.dtype)
    array[mask] = values
    return array


def enclosed_by(wall: np.ndarray, axes: Iterable[int] = range(3)) -> np.ndarray:
    """The voxels that have the wall on both sides along at least two of the axes, so that it may have openings."""
    votes = np.zeros(wall.shape, np.uint8)
    for axis in axes:
        votes += between_ends(wall, axis)
    return (votes >= 2) & ~wall


def between_ends(mask: np.ndarray, axis: int) -> np.ndarray:
    """On each line along the axis, the voxels from the mask's first to its last."""
    steps = np.indices(mask.shape, np.min_scalar_type(max(mask.shape)), sparse=True)[axis] + 1
    up_to_last, from_first = (
        rank <= (mask * rank).max(axis, keepdims=True, initial=0) for rank in (steps, np.flip(steps))
    )
    return up_to_last & from_first


def ramp(shape: Sequence[int], slopes: Sequence[float] | np.ndarray, offset: float = 0.0) -> np.ndarray:
    """A linear function of the voxels' indices, in single precision."""
    planes, rows, columns = np.ix_(*(np.arange(size) * slope for size, slope in zip(shape, slopes, strict=True)))
    return (offset + planes + rows).astype(np.float32) + columns.astype(np.float32)
