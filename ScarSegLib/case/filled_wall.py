"""A wall that was given as its filled outer contour, as cvi42 and Segment export it."""

from dataclasses import replace

import numpy as np

from ..image.grid import Grid
from ..image.volume import Volume, on_scan, union_on
from .anatomy import Anatomy

_COVERED = 0.8  # of the blood pool, whose basal slice may have no outer contour
_LEAST_WALL = 0.05  # of the filled contour


def with_wall_hollowed(anatomy: Anatomy, scan: Grid) -> Anatomy:
    """If it holds the blood pool, the wall is the difference between the two."""
    walls, cavities = anatomy.parts("wall"), anatomy.parts("cavity")
    if not (walls and cavities):
        return anatomy
    cavity, filled = on_scan(scan, cavities), on_scan(scan, walls)
    if not (cavity.voxels.size and filled.voxels.size):
        return anatomy
    covered = np.count_nonzero(filled.voxels & cavity.sampled_on(filled.grid))
    if not _COVERED * np.count_nonzero(cavity.voxels) < covered < (1 - _LEAST_WALL) * np.count_nonzero(filled.voxels):
        return anatomy
    # On the scan's lattice, but also beyond its ends, so that what it cuts off is still noticed.
    grid = scan.cropped(scan.box_over([wall.grid for wall in walls]))
    wall = Volume(union_on(grid, walls) & ~union_on(grid, cavities), grid, walls[0].name)
    return replace(anatomy, masks={**anatomy.masks, "wall": [wall.trimmed()]})
