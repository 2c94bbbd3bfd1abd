"""Unenhanced tissue for the threshold methods: the user's remote segment, or the chamber's usual one."""

from dataclasses import dataclass

import numpy as np

from ..case.chambers import LEFT_ATRIUM, RIGHT_VENTRICLE
from ..errors import InputError
from ..image.arrays import filled
from ..image.grid import stack_axis
from ..numerics.robust import robust_sd
from .blood import blood_pool, cavity_of
from .distance import distance_outside_mm
from .prepare import PreparedCase
from .septum import SMALLEST_SEPTUM_ML, septum_beyond
from .shapes import interior

_FEWEST_VOXELS = 20
_RIM_MM = 1.5
_SECTOR_DEGREES = 60
_SEPTUM_DEPTHS_MM = (2.0, 7.0)  # clear of the blood on both sides


@dataclass(frozen=True, eq=False)
class Reference:
    name: str
    mask: np.ndarray

    def mean_and_sd(self, image: np.ndarray) -> tuple[float, float]:
        values = image[self.mask].astype(float)
        return float(values.mean()), float(values.std(ddof=1))


def usual_reference(prepared: PreparedCase) -> Reference:
    """For n-SD: blood in the atrium, whose wall is too thin to measure, and muscle in the ventricles."""
    if prepared.case.remote is None and prepared.case.chamber == LEFT_ATRIUM:
        return blood_reference(prepared)
    return muscle_reference(prepared)


def blood_reference(prepared: PreparedCase) -> Reference:
    return Reference("blood pool", blood_pool(cavity_of(prepared), prepared.spacing_mm))


def muscle_reference(prepared: PreparedCase) -> Reference:
    if prepared.case.remote is not None:
        reference = Reference("remote segment", prepared.case.remote)
    elif prepared.case.chamber == RIGHT_VENTRICLE and (septum := _healthy_septum(prepared)) is not None:
        reference = Reference("septum", septum)
    else:
        reference = Reference(
            "darkest sector of the wall", darkest_sector(prepared.image, prepared.wall, prepared.spacing_mm)
        )
    if np.count_nonzero(reference.mask) < _FEWEST_VOXELS:
        raise InputError(
            f"The {reference.name} has fewer than {_FEWEST_VOXELS} voxels, too few for a reference. "
            "Give a larger remote segment."
        )
    return reference


def _healthy_septum(prepared: PreparedCase) -> np.ndarray | None:
    cavity, spacing_mm = cavity_of(prepared), prepared.spacing_mm
    if not cavity.any():
        return None
    near_mm, far_mm = _SEPTUM_DEPTHS_MM
    near = distance_outside_mm(cavity, spacing_mm, far_mm) < near_mm
    septum = septum_beyond(near, cavity, spacing_mm, near_mm, far_mm) & prepared.wall
    if np.count_nonzero(septum) * prepared.case.scan_grid.voxel_ml < SMALLEST_SEPTUM_ML:
        return None
    # A reader would draw round the patch's scar.
    values = prepared.image[septum].astype(float)
    excess = values - np.median(values)
    return filled(septum, excess <= 3 * robust_sd(excess))


def darkest_sector(image: np.ndarray, wall: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """Off the wall's rim, unless the wall is nearly all rim."""
    inner = interior(wall, spacing_mm, _RIM_MM)
    muscle = inner if np.count_nonzero(inner) > 0.2 * np.count_nonzero(wall) else wall
    angles = _angles_round_long_axis(muscle, spacing_mm)
    order, half = angles.argsort(), np.radians(_SECTOR_DEGREES / 2)
    unrolled = np.concatenate([angles[order] + turn for turn in (-2 * np.pi, 0, 2 * np.pi)])
    running = np.concatenate([[0], np.cumsum(np.tile(image[muscle][order], 3), dtype=float)])
    starts, stops = np.searchsorted(unrolled, [angles - half, angles + half])
    means = (running[stops] - running[starts]) / (stops - starts)
    # A sector that is mostly an opening may hold a few dark voxels by chance.
    middle = angles[np.where(stops - starts >= np.median(stops - starts) / 2, means, np.inf).argmin()]
    return filled(muscle, np.cos(angles - middle) > np.cos(half))


def _angles_round_long_axis(mask: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    indices, axis = np.argwhere(mask), stack_axis(spacing_mm)
    points = indices * spacing_mm
    if axis is not None:  # each slice has its own centre
        slices = indices[:, axis]
        sizes = np.bincount(slices)[slices]
        across = [row - np.bincount(slices, row)[slices] / sizes for row in np.delete(points, axis, axis=1).T]
    else:  # the two axes across a round chamber are those with the most similar spread
        points -= points.mean(axis=0)
        spreads, axes = np.linalg.eigh(points.T @ points)
        across = list((points @ axes[:, [0, 1] if spreads[1] ** 2 < spreads[0] * spreads[2] else [1, 2]]).T)
    return np.arctan2(across[0], across[1])
