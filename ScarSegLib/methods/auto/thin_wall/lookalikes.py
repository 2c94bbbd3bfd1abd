"""Bright tissue in a right ventricle that is not scar, told by what lies on either side of it."""

import numpy as np

from ....anatomy.coarse import CoarseGrid, nearest_values
from ....anatomy.sheet import Sheet
from .lesions import falling
from .survey import Survey

_DIRECTION_MM = 3.0  # the cavity's blur; it gives a direction as far out as the septum reaches
_SHEET_MM = np.arange(1, 4)
_BLOOD_MM = np.arange(4, 8)
_WALL_MM = np.arange(1, 11)
_OUTER_FACE_MM = 1.5
_PATCH_MM, _ON_OUTER_FACE = 2.5, 0.1  # that share of a patch of fat, at least


class Sightlines:
    """Lines across the wall, one through each bright voxel. The masks are read as if moved to fit the scan."""

    def __init__(self, survey: Survey, bright: np.ndarray, sheet: Sheet) -> None:
        self._survey, self._sheet, self._spacing_mm = survey, sheet, survey.prepared.spacing_mm
        self.points_mm = np.argwhere(bright) * self._spacing_mm
        grid = CoarseGrid(bright.shape, self._spacing_mm, _DIRECTION_MM)
        inward = grid.slopes(grid.to_cells(survey.cavity))
        slopes = np.column_stack([grid.at(slope, self.points_mm - survey.offset_mm) for slope in inward])
        self.outward = -slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + 1e-5)

    def like_a_valve(self) -> np.ndarray:
        """A valve, like a vessel's wall, is a thin sheet between the chamber's blood and other blood."""
        valve = ~self._within(self._survey.cavity, float(_BLOOD_MM[0]))
        for side in -1, 1:
            valve &= self._brightness(side * _SHEET_MM).min(axis=0) > self._survey.dark
            valve &= np.abs(self._brightness(side * _BLOOD_MM)).mean(axis=0) < self._survey.like_blood
        return valve

    def is_fat(self) -> np.ndarray:
        """Fat has muscle between it and the blood, and reaches the wall's outer face. Mid-wall scar does not."""
        crossing_wall = ~np.logical_or.accumulate(self._within(self._survey.cavity, 1 - _WALL_MM))
        fat = np.logical_or.reduce(crossing_wall & (self._brightness(-_WALL_MM) < self._survey.dark))
        on_face = ~self._within(self._survey.prepared.wall | self._survey.cavity, _OUTER_FACE_MM)
        return fat * (1 - falling(self._sheet.weighted_mean(on_face, fat + 1e-3, _PATCH_MM), _ON_OUTER_FACE))

    def _brightness(self, outward_mm: np.ndarray) -> np.ndarray:
        return self._survey.brightness_at(self._along(outward_mm))

    def _within(self, mask: np.ndarray, outward_mm: float | np.ndarray) -> np.ndarray:
        return nearest_values(mask, self._spacing_mm, self._along(outward_mm) - self._survey.offset_mm)

    def _along(self, outward_mm: float | np.ndarray) -> np.ndarray:
        return self.points_mm + np.multiply.outer(outward_mm, self.outward)
