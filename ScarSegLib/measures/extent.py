"""Where the left ventricle begins and ends, even beyond the slices that were imaged or drawn."""

from dataclasses import dataclass

import numpy as np

from .long_axis import LongAxis

_ELONGATION = 2.6  # of a usual cavity: from its widest level to its tip, over its radius there
# A cavity that is shorter by both of these has lost its base.
_SHORTEST_RADII, _SHORTEST_MM = 3.0, 75.0
_CUT_SLABS = 2  # at each end of a 3D mask, which are only partly filled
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
    first_mm, last_mm = axis.heights_mm[[closed[0], hollow[-1]]] + [-axis.step_mm / 2, axis.step_mm / 2]
    if not axis.is_stack and len(closed) > 3 * _CUT_SLABS:
        closed = closed[_CUT_SLABS:-_CUT_SLABS]
    heights_mm, radii_mm = axis.heights_mm[closed], axis.radii_mm[closed]

    # With x = height / elongation, the ellipsoid is the circle r² + x² = 2 x x0 + R² - x0², which is linear in x.
    x = (heights_mm - heights_mm[0]) / _ELONGATION
    slope, offset = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), radii_mm**2 + x**2, rcond=None)[0]
    widest_mm, radius_mm = heights_mm[0] + _ELONGATION * slope / 2, np.sqrt(max(offset + slope**2 / 4, 0))
    tip_mm = last_mm
    if not axis.is_capped:
        to_tip_mm = _ELONGATION * (radius_mm - np.sqrt(max(radius_mm**2 - radii_mm[-1] ** 2, 0)))
        tip_mm = max(last_mm, heights_mm[-1] + to_tip_mm)
    base_mm = min(first_mm, widest_mm, tip_mm - min(_SHORTEST_RADII * radius_mm, _SHORTEST_MM))
    return Extent(float(base_mm), float(tip_mm), float(first_mm - base_mm), float(tip_mm - last_mm))
