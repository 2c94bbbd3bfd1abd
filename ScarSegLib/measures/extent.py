"""Where the left ventricle begins and ends, even beyond the slices that were imaged or drawn."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .long_axis import LongAxis

_ELONGATION = 2.6  # of a usual cavity: from its widest level to its tip, over its radius there
_CLOSED = 0.5  # of the way round; with less wall, a level lies beyond the valve plane


@dataclass(frozen=True)
class Extent:
    """Heights along the axis, and how much of the cavity's length is estimated and not seen at each end."""

    base_mm: float
    tip_mm: float
    unseen_base_mm: float
    unseen_tip_mm: float

    @property
    def third_mm(self) -> float:
        return (self.tip_mm - self.base_mm) / 3

    def rings_of(self, heights_mm: np.ndarray) -> np.ndarray:
        """0 is basal, 1 mid, 2 apical and 3 the cap beyond the cavity."""
        return np.floor(((heights_mm - self.base_mm) / self.third_mm).round(5)).clip(0, 3).astype(int)


def find_extent(axis: LongAxis, closure: np.ndarray) -> Extent:
    """An end that is not seen is that of an ellipsoid of usual proportions through the levels that are.

    `closure` is the share of each level's circumference that has wall.
    """
    hollow = np.flatnonzero(axis.radii_mm)
    closed = hollow[closure[hollow] >= _CLOSED * closure[hollow].max()]
    heights_mm, radii_mm = axis.heights_mm[closed], axis.radii_mm[closed]
    first_mm, last_mm = heights_mm[0] - axis.step_mm / 2, axis.heights_mm[hollow[-1]] + axis.step_mm / 2

    # With x = height / elongation, the ellipsoid is the circle r² + x² = 2 x x0 + R² - x0², which is linear in x.
    x = (heights_mm - heights_mm[0]) / _ELONGATION
    slope, offset = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), radii_mm**2 + x**2, rcond=None)[0]
    widest_mm, radius_mm = heights_mm[0] + _ELONGATION * slope / 2, np.sqrt(max(offset + slope**2 / 4, 0))
    base_mm, tip_mm = min(first_mm, widest_mm), last_mm
    if hollow[-1] == len(axis.radii_mm) - 1:  # no wall closes the cavity
        to_tip_mm = _ELONGATION * (radius_mm - np.sqrt(max(radius_mm**2 - radii_mm[-1] ** 2, 0)))
        tip_mm = max(last_mm, heights_mm[-1] + to_tip_mm)
    return Extent(float(base_mm), float(tip_mm), float(first_mm - base_mm), float(tip_mm - last_mm))
