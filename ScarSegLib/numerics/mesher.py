"""A smooth closed mesh around a mask, by surface nets.

Every cell of a lattice that the surface passes through gets one point, and every lattice edge that it crosses gets the
quadrilateral of the four cells around that edge. Unlike a table of cases, this treats all axes and directions alike.
"""

import numpy as np
import scipy

from ..image.arrays import bounding_box
from ..image.grid import Grid, stack_axis
from .lattice import lattice_around, resampled
from .mesh import Mesh

_STEP_MM = 1.03  # not round, so that no row of points falls exactly between two slices
_MOST_STEPS = 110  # across a large chamber, which gets longer steps
_BLUR_MM = 1.0
_THICK = 1.5  # slices this many times thicker than the pixels are joined by their outlines
_AROUND_EDGE = np.array([(-1, -1), (0, -1), (0, 0), (-1, 0)])


def mesh_around(mask: np.ndarray, grid: Grid) -> Mesh:
    if not mask.any():
        return Mesh(np.zeros((0, 3)), np.zeros((0, 3), int))
    box = bounding_box(mask)
    mask, grid = np.pad(mask[box], 2), grid.cropped(tuple(slice(side.start - 2, side.stop + 2) for side in box))
    step_mm = max(_STEP_MM, float(np.prod(grid.spacing_mm * mask.shape) ** (1 / 3)) / _MOST_STEPS)
    lattice = lattice_around(mask, grid, step_mm, margin_mm=3 * step_mm)
    blur_mm = max(_BLUR_MM, 0.8 * np.median(grid.spacing_mm))
    field = scipy.ndimage.gaussian_filter(resampled(_signed(mask, grid.spacing_mm), grid, lattice), blur_mm / step_mm)
    indices, quads = _surface_net(np.pad(field[1:-1, 1:-1, 1:-1], 1, constant_values=1))
    points_mm = lattice.mm_at(indices)
    return Mesh(points_mm, _halved(quads if np.linalg.det(lattice.affine) > 0 else quads[:, ::-1], points_mm))


def _signed(mask: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """Negative inside. Between thick slices, distances from the outlines blend into a slope; masks would give steps."""
    if spacing_mm.max() < _THICK * np.median(spacing_mm):
        return 0.5 - mask
    axis = int(spacing_mm.argmax())
    slices, pixel_mm = np.moveaxis(mask, axis, 0), np.delete(spacing_mm, axis)
    drawn = np.flatnonzero(slices.any(axis=(1, 2)))
    signed = np.zeros(slices.shape)
    for index in drawn:
        outside, inside = (
            scipy.ndimage.distance_transform_edt(part, pixel_mm) for part in (~slices[index], slices[index])
        )
        signed[index] = outside - inside + np.where(slices[index], 0.5, -0.5) * pixel_mm.min()
    for index in np.setdiff1d(np.arange(len(slices)), drawn):
        away = np.abs(drawn - index)
        last = signed[drawn[away == away.min()]].min(axis=0)
        # A stack ends flat, half way to the next slice. In a 3D scan the last outline is the foot of a low dome.
        signed[index] = last - 1.3 * last.min() if stack_axis(spacing_mm) is None else np.abs(last)
    return np.moveaxis(signed, 0, axis)


def _surface_net(field: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points, as indices, and quadrilaterals where the field is 0. It must be positive all round its edge."""
    inside = field < 0
    crossings, cells = [], []
    for axis, step in enumerate(np.eye(3, dtype=int)):
        starts = np.argwhere(np.diff(inside, axis=axis))
        before, after = field[tuple(starts.T)], field[tuple((starts + step).T)]
        crossings.append(starts + np.outer(before / (before - after), step))
        corners = starts[:, None] + np.roll(np.pad(_AROUND_EDGE, [(0, 0), (1, 0)]), axis, axis=1)
        around = np.ravel_multi_index(tuple(corners.T), field.shape).T
        cells.append(np.where(before[:, None] < 0, around, around[:, ::-1]))
    numbers = np.unique(np.vstack(cells).ravel(), return_inverse=True)[1]
    sums = [np.bincount(numbers, part.repeat(4)) for part in np.vstack(crossings).T]
    return np.column_stack(sums) / np.bincount(numbers)[:, None], numbers.reshape(-1, 4)


def _halved(quads: np.ndarray, points_mm: np.ndarray) -> np.ndarray:
    """Along the shorter diagonal."""
    first, second = np.linalg.norm(points_mm[quads[:, :2]] - points_mm[quads[:, 2:]], axis=2).T
    quads = np.where((first <= second)[:, None], quads, np.roll(quads, 1, axis=1))
    return np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
