"""Voxels on a grid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from .arrays import bounding_box
from .grid import Box, Grid


@dataclass(frozen=True, eq=False)
class Volume:
    """An image or a mask on its grid. Messages about it use `name`."""

    voxels: np.ndarray
    grid: Grid
    name: str = "array"
    cut_from: Grid | None = None  # the grid of a mask's file, if only the part with the mask was kept
    made_by: frozenset[str] = frozenset()  # the methods from whose output a scar mask started
    notes: tuple[str, ...] = ()  # on how a scan was read, for its result
    why_not_lge: str | None = None  # if its header shows that it is not

    @classmethod
    def empty(cls) -> Volume:
        return cls(np.zeros((0, 0, 0), bool), Grid((0, 0, 0), np.eye(4)))

    @property
    def whole_grid(self) -> Grid:
        return self.cut_from or self.grid

    @property
    def box(self) -> Box:
        """Its place in the whole grid."""
        return self.whole_grid.box_around([self.grid])

    def cropped(self, box: Box) -> Volume:
        return Volume(self.voxels[box], self.grid.cropped(box), self.name)

    def trimmed(self) -> Volume:
        """The non-zero voxels as a mask of their own, without the empty space around them."""
        crop = self.cropped(bounding_box(self.voxels))
        return Volume(crop.voxels != 0, crop.grid, self.name)

    def sampled_on(self, grid: Grid) -> np.ndarray:
        """The value at each voxel centre of another grid, by physical position; zero outside this volume."""
        matrix = np.linalg.solve(self.grid.affine, grid.affine)
        shift = matrix[:3, 3].round().astype(int)
        if np.abs(matrix[:3, :3] - np.eye(3)).max() > 1e-6 or np.abs(matrix[:3, 3] - shift).max() > 0.01:
            return np.pad(self.voxels, 1)[tuple(index + 1 for index in self.grid.nearest_indices(grid))]
        # Two boxes of one grid, as nearly always: their overlap is copied.
        starts, stops = shift.clip(0), np.minimum(shift + grid.shape, self.grid.shape)
        sampled = np.zeros(grid.shape, self.voxels.dtype)
        if (starts < stops).all():
            sampled[tuple(map(slice, starts - shift, stops - shift))] = self.voxels[tuple(map(slice, starts, stops))]
        return sampled


def union_on(grid: Grid, masks: Sequence[Volume]) -> np.ndarray:
    union = np.zeros(grid.shape, bool)
    for mask in masks:
        union |= mask.sampled_on(grid)
    return union


def grid_around(masks: Sequence[Volume]) -> Grid:
    """The first mask's grid, continued over all. It must have voxels."""
    return reduce(Grid.extended_over, (mask.grid for mask in masks if mask.voxels.size))


def on_scan(scan_grid: Grid, parts: Sequence[Volume]) -> Volume:
    """The union of masks from any grids, on the part of the scan's grid that it needs."""
    drawn = [part for part in parts if part.voxels.size]
    grid = scan_grid.cropped(scan_grid.box_around([part.grid for part in drawn]) if drawn else (slice(0, 0),) * 3)
    return Volume(union_on(grid, drawn), grid).trimmed()


def makers_of(masks: Sequence[Volume]) -> frozenset[str]:
    return frozenset().union(*(mask.made_by for mask in masks))
