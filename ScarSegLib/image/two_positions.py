"""A NIfTI header holds two positions, the qform and the sform, and programs differ in which they use and update."""

from dataclasses import replace

import numpy as np

from ..errors import InputError
from .grid import Grid
from .volume import Volume

_ON_LATTICE = 0.02  # of a voxel


def by_agreed_position(mask: Volume, image: Volume) -> Volume:
    """Where either file has two, the mask goes by the pair of positions that puts it on the scan's own voxels."""
    own, scan = mask.whole_grid, image.grid
    # A mask in another format was drawn on the scan as ITK places it.
    pairs = [(one, other) for one in own.readings for other in scan.readings or [scan.affine]]
    if len(pairs) < 2:
        return mask
    placings = [Grid(own.shape, scan.affine @ np.linalg.solve(other, one)) for one, other in pairs]
    fits = [_fit(placing, scan) for placing in placings]
    best, *tied = (placing for placing, fit in zip(placings, fits, strict=True) if fit == max(fits))
    if not (any(max(fits)) and all(map(best.coincides_with, tied))):
        raise InputError(
            f"{(mask if len(own.readings) > 1 else image).name}: its header has two positions, the qform and the "
            "sform, which differ, and nothing tells on which the mask was drawn. Save it again with the two alike."
        )
    move = best.affine @ np.linalg.inv(own.affine)
    return replace(mask, grid=Grid(mask.grid.shape, move @ mask.grid.affine), cut_from=best)


def _fit(placing: Grid, scan: Grid) -> tuple[bool, ...]:
    """Whether it is the scan's grid; has its corners; is a part of it."""
    corners, scans = (np.linalg.solve(scan.affine, grid.corners())[:3].T for grid in (placing, scan))
    has_corners = np.abs(corners[:, None] - scans).max(axis=2).min(axis=0).max() < 0.5
    steps = np.linalg.solve(scan.affine, placing.affine)
    return scan.coincides_with(placing), bool(has_corners), bool(np.abs(steps - steps.round()).max() < _ON_LATTICE)
