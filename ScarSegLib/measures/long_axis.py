"""The left ventricle as a pile of short-axis levels: a stack's own slices, or slabs of a 3D scan."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from ..anatomy.hollow import hollow_within
from ..anatomy.shapes import THINNEST_3D_MM, axis_of_slices
from ..errors import NotAssessable
from ..image.arrays import bounding_box, enclosed_by
from ..image.grid import Grid
from .heart import Heart

_FEWEST_3D_SLICES = 6
_SLAB_MM = 2.0
_SMALLEST_RADIUS_MM = 2.0
_MOST_OVAL = 1.5  # length over width of a short-axis cut
_MOST_TILT_DEGREES = 20
_CAP_MM = 5.0  # from the axis
_LEAST_TAPER = 0.12  # of the largest radius
_ASKEW = np.array([0.31, 0.53, 0.79])  # parallel to no axis that a scan is likely to have


@dataclass(frozen=True, eq=False)
class LongAxis:
    """Levels are evenly spaced along `direction`, in LPS. If the ventricle `tapers`, that points to the apex."""

    direction: np.ndarray
    step_mm: float
    centres_mm: np.ndarray  # one row for each level
    radii_mm: np.ndarray  # of the cavity; 0 where there is none
    is_stack: bool
    tapers: bool = False
    is_capped: bool = False  # whether wall closes the cavity's far end

    @property
    def heights_mm(self) -> np.ndarray:
        return self.centres_mm @ self.direction

    def levels_of(self, points_mm: np.ndarray) -> np.ndarray:
        steps = (points_mm @ self.direction - self.heights_mm[0]) / self.step_mm
        return np.rint(steps.round(5)).clip(0, len(self.radii_mm) - 1).astype(int)

    def offsets_mm(self, points_mm: np.ndarray) -> np.ndarray:
        """From the centre of each point's own level, since breath-holds shift a stack's slices."""
        return self.across(points_mm - self.centres_mm[self.levels_of(points_mm)])

    def across(self, vectors: np.ndarray) -> np.ndarray:
        return vectors - np.multiply.outer(vectors @ self.direction, self.direction)

    def degrees_of(self, vectors: np.ndarray) -> np.ndarray:
        """Anticlockwise as seen from the apex, from an arbitrary start."""
        first, second = self.spokes(np.array([0, 90]))
        return np.degrees(np.arctan2(vectors @ second, vectors @ first))

    def spokes(self, degrees: np.ndarray) -> np.ndarray:
        """The unit vector at each of those angles."""
        first = _unit(self.across(_ASKEW if abs(_ASKEW @ self.direction) < 0.9 else np.eye(3)[0]))
        angles = np.radians(degrees)
        return np.outer(np.cos(angles), first) + np.outer(np.sin(angles), np.cross(self.direction, first))


def find_long_axis(heart: Heart) -> LongAxis:
    """Raises NotAssessable, with the cause as a clause, if the masks show no ventricle in short axis."""
    grid, wall = heart.grid, heart.wall
    sizes = np.array([side.stop - side.start for side in bounding_box(wall)])
    axis = axis_of_slices(wall, grid.spacing_mm)
    if axis is None:
        hollow = hollow_within(wall, heart.cavity, grid.spacing_mm)
    else:
        hollow = heart.cavity | enclosed_by(wall, {0, 1, 2} - {axis})
    if not hollow.any() or not wall.any():
        raise NotAssessable("the wall surrounds no cavity")
    found = None if axis is None else _of_stack(grid, wall, hollow, axis)
    if found is None and axis is not None and sizes[axis] < _FEWEST_3D_SLICES:
        raise NotAssessable("the slices are not short-axis slices")
    found = found or _of_solid(grid, wall, hollow)
    if not found.radii_mm.any():
        raise NotAssessable("the wall surrounds no cavity")
    return _towards_apex(found, grid.points_mm(wall))


def _towards_apex(axis: LongAxis, wall_mm: np.ndarray) -> LongAxis:
    distances_mm = np.linalg.norm(axis.offsets_mm(wall_mm), axis=1)
    taper = _taper(axis.levels_of(wall_mm), distances_mm)
    tapers = abs(taper) >= _LEAST_TAPER
    if (taper if tapers else axis.direction @ _ASKEW) < 0:
        axis = replace(axis, direction=-axis.direction, centres_mm=axis.centres_mm[::-1], radii_mm=axis.radii_mm[::-1])
    beyond = axis.levels_of(wall_mm) > np.flatnonzero(axis.radii_mm)[-1]
    return replace(axis, tapers=tapers, is_capped=bool((distances_mm[beyond] < _CAP_MM).any()))


def _taper(levels: np.ndarray, distances_mm: np.ndarray) -> float:
    """How much nearer to the axis the last third of the wall lies than the first, as a share of its largest radius.

    The cavity's area would mislead: it shrinks at the base too, where the valve plane or the outflow tract cuts it.
    """
    counts, sums_mm = np.bincount(levels), np.bincount(levels, distances_mm)
    radii_mm = sums_mm[counts > 0] / counts[counts > 0]
    third = len(radii_mm) // 3
    return float((radii_mm[:third].mean() - radii_mm[-third:].mean()) / radii_mm.max()) if third else 0.0


def _of_stack(grid: Grid, wall: np.ndarray, hollow: np.ndarray, axis: int) -> LongAxis | None:
    """None if its slices cut the ventricle lengthwise or askew."""
    step = grid.affine[:3, axis]
    direction = _unit(np.linalg.inv(grid.affine[:3, :3])[axis])
    points_mm, slices = grid.points_mm(hollow), np.nonzero(hollow)[axis]
    counts = np.bincount(slices, minlength=grid.shape[axis])
    filled = np.flatnonzero(counts)
    centres_mm = np.array([points_mm[slices == index].mean(axis=0) for index in filled])

    offsets_mm = points_mm - centres_mm[np.searchsorted(filled, slices)]
    _, narrow, wide = np.linalg.eigvalsh(offsets_mm.T @ offsets_mm)
    drift = _slope(filled, centres_mm, counts[filled]) if len(filled) > 3 else direction
    if wide > _MOST_OVAL**2 * narrow or _unit(drift) @ direction < np.cos(np.radians(_MOST_TILT_DEGREES)):
        return None
    span = bounding_box(wall)[axis]
    levels = np.arange(span.start, span.stop)
    nearest = np.abs(levels[:, None] - filled).argmin(axis=1)
    radii_mm = _radii_mm(counts[levels], grid, step @ direction)
    centres_mm = centres_mm[nearest] + np.outer(levels - filled[nearest], step)
    return LongAxis(direction, float(step @ direction), centres_mm, radii_mm, is_stack=True)


def _of_solid(grid: Grid, wall: np.ndarray, hollow: np.ndarray) -> LongAxis:
    points_mm, lining = grid.points_mm(hollow), wall & scipy.ndimage.binary_dilation(hollow)
    if not lining.any():
        raise NotAssessable("the wall surrounds no cavity")
    centre_mm = points_mm.mean(axis=0)
    direction = _least_curved(grid.points_mm(lining) - centre_mm)
    # The line through the middles of the cavity's cuts, away from the valve plane, which may slant.
    for _ in range(2):
        heights_mm = points_mm @ direction
        middle = np.abs(heights_mm - (heights_mm.max() + heights_mm.min()) / 2) <= 0.3 * np.ptp(heights_mm)
        if middle.any() and np.ptp(heights_mm[middle]) > THINNEST_3D_MM:
            centre_mm = points_mm[middle].mean(axis=0)
            direction = _unit(_slope(heights_mm[middle], points_mm[middle]))

    step_mm = max(_SLAB_MM, float(np.abs(direction @ grid.affine[:3, :3]).max()))
    walls_mm = (grid.points_mm(wall) - centre_mm) @ direction
    count = int(np.ptp(walls_mm).round(4) / step_mm) + 1
    heights_mm = (walls_mm.min() + walls_mm.max()) / 2 + (np.arange(count) - (count - 1) / 2) * step_mm
    # A voxel is shared between two slabs, or their volumes would beat against the scan's layers.
    steps = (((points_mm - centre_mm) @ direction - heights_mm[0]) / step_mm + 1).clip(0, count + 1)
    lower, share = steps.astype(int), steps % 1
    counts = (np.bincount(lower, 1 - share, count + 3) + np.bincount(lower + 1, share, count + 3))[1 : count + 1]
    centres_mm = centre_mm + np.outer(heights_mm, direction)
    return LongAxis(direction, step_mm, centres_mm, _radii_mm(counts, grid, step_mm), is_stack=False)


def _least_curved(points_mm: np.ndarray) -> np.ndarray:
    """The longest axis of the ellipsoid that fits a surface round the origin, even if only a band of it is seen."""
    terms = np.hstack([(points_mm[:, :, None] * points_mm[:, None]).reshape(-1, 9), points_mm])
    form = np.linalg.lstsq(terms, np.ones(len(terms)), rcond=1e-9)[0][:9].reshape(3, 3)
    return np.linalg.eigh(form)[1][:, 0]


def _slope(along: np.ndarray, points_mm: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """The direction of the regression line."""
    weights = np.broadcast_to(weights, along.shape)
    return (weights * (along - np.average(along, weights=weights))) @ points_mm


def _radii_mm(counts: np.ndarray, grid: Grid, step_mm: float) -> np.ndarray:
    radii_mm = np.sqrt(counts * grid.voxel_ml * 1000 / step_mm / np.pi)
    return np.where(radii_mm >= _SMALLEST_RADIUS_MM, radii_mm, 0)


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)
