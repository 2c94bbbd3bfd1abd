"""Lines across an atrium's wall, as far apart whatever the size of the scan's pixels."""

import numpy as np
import scipy

from ....anatomy.coarse import CoarseGrid
from ....anatomy.sheet import Sheet
from ....errors import NotAssessable
from ....image.arrays import filled
from .survey import Survey

STEP_MM = 0.75
_APART_MM = 1.25
_WALL_WITHIN_MM = np.arange(-3.0, 4.0)  # of the blood pool's outline, in steps of 1 mm


class Rays:
    """Depths run outward from the wall's inner face. Values have one row for each ray."""

    def __init__(self, survey: Survey) -> None:
        self._wall, self._spacing_mm = survey.prepared.wall, survey.prepared.spacing_mm
        self._grid = grid = CoarseGrid(self._wall.shape, self._spacing_mm, _APART_MM)
        share = grid.to_cells(survey.cavity)
        around = scipy.ndimage.maximum_filter(share > 0.5, 3) & (share <= 0.5)
        slopes = grid.slopes(share)[:, around].T
        self.outward = -slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + 1e-6)
        self._starts_mm = grid.first_mm + np.argwhere(around) * grid.step_mm

        reached = np.maximum.accumulate(self.sample(self._wall, _WALL_WITHIN_MM), axis=1)
        to_wall_mm = _WALL_WITHIN_MM[0] - 0.5 + np.sum(1 - reached, axis=1, keepdims=True)
        crosses_wall = reached[:, -1] > 0.6  # unlike those through an opening that was cut
        if not crosses_wall.any():
            raise NotAssessable("The wall does not lie against the blood pool. Check that both are of this atrium.")
        self._starts_mm = (self._starts_mm + to_wall_mm * self.outward)[crosses_wall]
        self.outward, self._cells = self.outward[crosses_wall], filled(around, crosses_wall)
        self.sheet = Sheet(self._cells, grid.step_mm)
        self._density = self._spread(np.ones(len(self.outward), np.float32)) + 1e-6

    def sample(self, voxels: np.ndarray, depths_mm: np.ndarray) -> np.ndarray:
        """A column for each depth. Beyond the crop, its last voxel goes on."""
        points_mm = self._starts_mm.T[..., None] + self.outward.T[..., None] * depths_mm
        indices = points_mm / self._spacing_mm[:, None, None]
        return scipy.ndimage.map_coordinates(voxels, indices, np.float32, order=1, mode="nearest")

    def wide_mean(self, values: np.ndarray, weights: np.ndarray, blur_mm: float) -> np.ndarray:
        """The weighted mean of the rays nearby. It is quicker than the sheet's, and reaches across folds."""
        grid = CoarseGrid(self._cells.shape, self._grid.step_mm, blur_mm / np.sqrt(2))
        total, weight = (
            grid.to_voxels(grid.to_cells(filled(self._cells, each))) for each in (values * weights, weights)
        )
        return total[self._cells] / weight[self._cells]

    def to_wall(self, values: np.ndarray) -> np.ndarray:
        """For each voxel of the wall, the mean of the rays that pass near it."""
        return self._spread(values) / self._density

    def _spread(self, values: np.ndarray) -> np.ndarray:
        return self._grid.to_voxels(filled(self._cells, values))[self._wall]
