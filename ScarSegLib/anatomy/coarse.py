"""Wide Gaussian smoothing, made fast by doing it on a coarse grid."""

import numpy as np
import scipy


class CoarseGrid:
    """Cells `blur_mm` apart, or the voxels where those are larger. They are centred, so that flips change nothing.

    Each way, to the cells and back, smooths with an SD of `blur_mm`. Positions are in mm from the first voxel.
    """

    def __init__(self, shape: tuple[int, ...], spacing_mm: np.ndarray, blur_mm: float) -> None:
        self.step_mm = np.maximum(spacing_mm, blur_mm)
        lengths_mm = (np.array(shape) - 1) * spacing_mm
        steps = np.ceil(lengths_mm / self.step_mm - 1e-6)
        self.first_mm = (lengths_mm - steps * self.step_mm) / 2
        self._weights = []
        for axis, size in enumerate(shape):
            cells_mm = self.first_mm[axis] + np.arange(steps[axis] + 1) * self.step_mm[axis]
            weights = np.exp(-0.5 * (np.subtract.outer(np.arange(size) * spacing_mm[axis], cells_mm) / blur_mm) ** 2)
            weights[weights < 1e-5] = 0  # numbers near underflow are very slow to multiply
            self._weights.append(weights.astype(np.float32))

    def to_cells(self, voxels: np.ndarray) -> np.ndarray:
        return _multiplied(voxels, [weights / weights.sum(axis=0) for weights in self._weights])

    def to_voxels(self, cells: np.ndarray) -> np.ndarray:
        return _multiplied(cells, [weights.T / weights.sum(axis=1) for weights in self._weights])

    def slopes(self, cells: np.ndarray) -> np.ndarray:
        """The rise per mm along each axis, with shape (3, ...)."""
        slopes = np.zeros((3, *cells.shape), np.float32)
        for axis in np.flatnonzero(np.array(cells.shape) > 1):
            slopes[axis] = np.gradient(cells, self.step_mm[axis], axis=axis)
        return slopes

    def at(self, cells: np.ndarray, points_mm: np.ndarray) -> np.ndarray:
        """The cells' values at points with shape (..., 3). Beyond the edge, the last cell goes on."""
        indices = np.moveaxis((points_mm - self.first_mm) / self.step_mm, -1, 0)
        return scipy.ndimage.map_coordinates(cells, indices, order=1, mode="nearest")


def local_mean(values: np.ndarray, where: np.ndarray, spacing_mm: np.ndarray, blur_mm: float) -> np.ndarray:
    """At every voxel, the mean of the values nearby that lie in `where`. Far from all of them it falls to 0."""
    grid = CoarseGrid(values.shape, spacing_mm, blur_mm / np.sqrt(2))
    return grid.to_voxels(grid.to_cells(values * where) / (grid.to_cells(where) + 0.005))


def nearest_values(array: np.ndarray, spacing_mm: np.ndarray, points_mm: np.ndarray) -> np.ndarray:
    """The voxel at each point, for points with shape (..., 3). Beyond the edge, the last voxel goes on."""
    flat = np.zeros(points_mm.shape[:-1])
    for axis, size in enumerate(array.shape):  # numpy is slow along an axis as short as the last
        index = np.divide(points_mm[..., axis], spacing_mm[axis], dtype=float)
        flat *= size
        flat += np.rint(index).clip(0, size - 1)
    return array.take(flat.astype(np.intp))


def _multiplied(array: np.ndarray, matrices: list[np.ndarray]) -> np.ndarray:
    array = array.astype(np.float32, copy=False)
    for matrix in matrices:
        array = (array.reshape(len(array), -1).T @ matrix).reshape(*array.shape[1:], -1)
    return array
