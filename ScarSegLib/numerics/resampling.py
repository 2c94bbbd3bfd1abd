"""Grey values from one grid to any other, averaged where the other is coarser."""

from typing import Any

import numpy as np
import scipy

from ..image.arrays import bounding_box
from ..image.grid import Grid


def resampled(values: np.ndarray, source: Grid, target: Grid) -> np.ndarray:
    """Linear, in single precision. Beyond the source's edge, its last value goes on."""
    # Rounded, so that the last digits of a file's header cannot change a result.
    matrix = np.linalg.solve(source.affine, target.affine).round(6)
    scales = matrix.diagonal()[:3]
    if np.count_nonzero(matrix[:3, :3]) > 3 or not scales.all():
        return _turned(values, source, target)
    weights = [_weights(matrix[axis, 3], scales[axis], target.shape[axis], source.shape[axis]) for axis in range(3)]
    used = [bounding_box(rows.sum(axis=0))[0] for rows in weights]
    values = values[tuple(used)].astype(np.float32)
    for axis in np.argsort(-np.abs(scales), kind="stable").tolist():
        values = along(values, weights[axis][:, used[axis]], axis - 3)
    return values


def along(values: Any, matrix: Any, axis: int) -> Any:
    """A matrix applied to every line along one of the last three axes, for numpy's arrays or PyTorch's."""
    if axis == -3:
        return (matrix @ values.reshape(*values.shape[:-2], -1)).reshape(*values.shape[:-3], -1, *values.shape[-2:])
    return values @ matrix.T if axis == -1 else matrix @ values


def rescaled(grid: Grid, factors: np.ndarray) -> Grid:
    """The same space from the same corner, with voxels that many times as long."""
    matrix = np.diag([*factors, 1.0])
    matrix[:3, 3] = (factors - 1) / 2
    return Grid(tuple(np.ceil((grid.shape / factors).round(3)).astype(int).tolist()), grid.affine @ matrix)


def _weights(start: float, step: float, count: int, size: int) -> np.ndarray:
    positions = (start + step * np.arange(count)).clip(0, size - 1)
    offsets = np.abs(np.subtract.outer(positions, np.arange(size)))
    weights = ((max(abs(step), 1) + 1) / 2 - offsets).clip(0, 1)  # the overlap of two voxels
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def _turned(values: np.ndarray, source: Grid, target: Grid) -> np.ndarray:
    needed = source.cropped(source.box_around([target], float(target.spacing_mm.min())))
    between = rescaled(needed, (target.spacing_mm.min() / source.spacing_mm).clip(1))
    matrix = np.linalg.solve(between.affine, target.affine).round(6)
    averaged = resampled(values, source, between)
    return scipy.ndimage.affine_transform(averaged, matrix, output_shape=target.shape, order=1, mode="nearest")
