"""Scar's share of the wall's thickness, along chords from the cavity outwards."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from .heart import Heart
from .long_axis import LongAxis

_SPOKES = 120
_SAMPLE_MM = 0.3
_FAN_DEGREES = 6
_THINNEST_WALL_MM = 1.5  # a shorter chord only grazes the mask
_NEIGHBOURS = 2  # on each side
_RIM_MM = 4.0
_VIABLE_PERCENT = 50


@dataclass(frozen=True, eq=False)
class Chords:
    """One entry for each chord that crosses the wall."""

    middles_mm: np.ndarray
    area_mm2: np.ndarray  # of the mid-wall surface that it stands for
    percent: np.ndarray
    steady_percent: np.ndarray  # with its scarred neighbours, which evens out the voxels' staircase

    def where(self, chosen: np.ndarray) -> Chords:
        return Chords(self.middles_mm[chosen], self.area_mm2[chosen], self.percent[chosen], self.steady_percent[chosen])

    @property
    def mean_percent(self) -> float | None:
        """Over the scarred wall."""
        scarred = self.where(self.percent > 0)
        return scarred.overall_percent if scarred.percent.size else None

    @property
    def overall_percent(self) -> float:
        return float(np.average(self.percent, weights=self.area_mm2))

    @property
    def max_percent(self) -> float:
        return max(float(self.steady_percent.max()), self.mean_percent or 0.0)

    @property
    def transmural_percent(self) -> float:
        return 100 * float(np.average(self.percent > _VIABLE_PERCENT, weights=self.area_mm2))


def cast_chords(heart: Heart, axis: LongAxis) -> Chords:
    """Spokes from the centre of each level that has a cavity. In a 3D scan, they fan out over the apex."""
    spokes, wall_mm = axis.spokes(np.arange(_SPOKES) * 360 / _SPOKES), heart.grid.points_mm(heart.wall)
    levels, tilts = np.flatnonzero(axis.radii_mm), np.zeros(0)
    if not axis.is_stack and axis.is_capped:
        # The fan starts where the apex is as far off as the wall around.
        to_tip_mm = (levels[-1] - levels) * axis.step_mm
        levels = levels[: max(np.count_nonzero(to_tip_mm >= axis.radii_mm[levels]), 1)]
        tilts = np.radians(np.arange(_FAN_DEGREES / 2, 90, _FAN_DEGREES))
    rings = [(axis.centres_mm[level], 0.0) for level in levels]
    rings += [(axis.centres_mm[levels[-1]] + axis.direction * axis.step_mm / 2, tilt) for tilt in tilts]

    reach_mm = np.linalg.norm(axis.offsets_mm(wall_mm), axis=1).max() + heart.grid.spacing_mm.min()
    distances_mm = np.arange(0, reach_mm, _SAMPLE_MM)
    wall, scar, rows = np.pad(heart.wall, 1), np.pad(heart.scar & heart.wall, 1), []
    for origin_mm, tilt in rings:
        directions = np.cos(tilt) * spokes + np.sin(tilt) * axis.direction
        start = heart.grid.indices_at(origin_mm)
        steps = heart.grid.indices_at(origin_mm + directions) - start
        indices = start[:, None, None] + steps.T[:, :, None] * distances_mm
        in_wall = _inside(wall, indices)
        in_scar = np.zeros_like(in_wall)
        in_scar[in_wall] = _inside(scar, indices[:, in_wall])
        counts = in_wall.sum(axis=1)
        radii_mm = in_wall @ distances_mm / counts.clip(1)
        height_mm = radii_mm * np.radians(_FAN_DEGREES) * np.cos(tilt) if tilt else axis.step_mm
        area_mm2 = radii_mm * 2 * np.pi / _SPOKES * height_mm
        percent = 100 * in_scar.sum(axis=1) / counts.clip(1)
        rows.append((origin_mm + directions * radii_mm[:, None], area_mm2, percent, counts * _SAMPLE_MM))
    middles_mm, areas_mm2, percents, lengths_mm = map(np.array, zip(*rows, strict=True))
    # A chord beside an opening may leave through it, having crossed only the wall's inner layers.
    crosses = _with_neighbours(lengths_mm < _THINNEST_WALL_MM) == 0
    if not axis.is_stack:
        crosses &= ~_on_rim(crosses, int(np.ceil(_RIM_MM / axis.step_mm - 0.01)), both_ends=not axis.is_capped)
    percents *= crosses
    steady = _with_neighbours(percents) / _with_neighbours(percents > 0).clip(1)
    return Chords(middles_mm, areas_mm2, percents, steady).where(crosses)


def _with_neighbours(values: np.ndarray) -> np.ndarray:
    return np.sum([np.roll(values, shift, axis=1) for shift in range(-_NEIGHBOURS, _NEIGHBOURS + 1)], axis=0)


def _on_rim(crosses: np.ndarray, rings: int, both_ends: bool) -> np.ndarray:
    """The same holds beside the cut at the base of a 3D mask."""
    first, last = crosses.cumsum(axis=0) <= rings, crosses[::-1].cumsum(axis=0)[::-1] <= rings
    return first | last if both_ends else first


def _inside(padded: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Interpolation puts the mask's edge between its voxels, not on their staircase."""
    return scipy.ndimage.map_coordinates(padded.view(np.uint8), indices + 1, np.float32, order=1) > 0.5
