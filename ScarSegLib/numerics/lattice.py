"""Evenly spaced points over a shape, so that work on it costs the same whatever the scan's resolution."""

import numpy as np

from ..image.arrays import bounding_box
from ..image.grid import Grid


def lattice_around(mask: np.ndarray, grid: Grid, step_mm: float, margin_mm: float) -> Grid:
    """Parallel to the grid and centred on the mask, so that flips, axis order and padding change nothing."""
    first, last = np.array([(side.start, side.stop - 1) for side in bounding_box(mask)]).T
    half = np.ceil(((last - first + 1) * grid.spacing_mm / 2 + margin_mm) / step_mm)
    to_voxels = np.diag([*(step_mm / grid.spacing_mm), 1])
    to_voxels[:3, 3] = (first + last) / 2 - half * step_mm / grid.spacing_mm
    return Grid(tuple((2 * half + 1).astype(int).tolist()), grid.affine @ to_voxels)


def resampled(values: np.ndarray, source: Grid, target: Grid) -> np.ndarray:
    """Linear interpolation between parallel grids. Beyond the edge, the last value goes on."""
    matrix = np.linalg.solve(source.affine, target.affine)
    for axis, size in enumerate(source.shape):
        position = (matrix[axis, 3] + matrix[axis, axis] * np.arange(target.shape[axis])).clip(0, size - 1)
        below = position.astype(int)
        share = (position - below).reshape([-1 if other == axis else 1 for other in range(3)])
        values = values.take(below, axis) * (1 - share) + values.take(np.minimum(below + 1, size - 1), axis) * share
    return values


def on_lattice(mask: np.ndarray, grid: Grid, lattice: Grid) -> np.ndarray:
    """A mask, with nothing beyond its edge."""
    padded = grid.cropped(tuple(slice(-1, size + 1) for size in mask.shape))
    return resampled(np.pad(mask, 1), padded, lattice) > 0.499
