"""One way of storing a scan, whichever way it came, so that its axis order and flips cannot change what is found."""

import itertools

import numpy as np

from ...image.grid import EVERYWHERE, Grid, stack_axis
from ...image.volume import Volume

# Superior, posterior and left, turned a little so that no scan lies exactly between two of them.
_DIRECTIONS = np.array([[0.017, -0.011, 1], [-0.023, 1, 0.011], [1, 0.023, -0.017]])
_OFFSET = 0.1  # of the brightest grey: in a magnitude image, air is darker than this


def upright(scan: Volume) -> Volume:
    """Its axes as near to an axial scan's as they can be, but with a stack's slices first. No voxel is copied."""
    cosines = _DIRECTIONS @ scan.grid.affine[:3, :3] / scan.grid.spacing_mm
    order = list(max(itertools.permutations(range(3)), key=lambda order: np.abs(cosines[:, order].diagonal()).sum()))
    flipped = [axis for row, axis in enumerate(order) if cosines[row, axis] < 0]
    order.sort(key=lambda axis: axis != stack_axis(scan.grid.spacing_mm))
    affine = scan.grid.affine.astype(float)
    for axis in flipped:
        affine[:, 3] += affine[:, axis] * (scan.grid.shape[axis] - 1)
        affine[:, axis] *= -1
    voxels = np.flip(scan.voxels[EVERYWHERE], tuple(flipped)).transpose(order)
    return Volume(voxels, Grid(voxels.shape, affine[:, [*order, 3]]), scan.name)


def missing_voxels(voxels: np.ndarray) -> np.ndarray | None:
    """Those that are no numbers, and the zeros that pad an image whose own grey levels lie far above zero."""
    sample = voxels[:, ::4, ::4]
    sample = sample[np.isfinite(sample) & (sample != 0)]
    missing = np.zeros(voxels.shape, bool) if voxels.dtype.kind != "f" else ~np.isfinite(voxels)
    if sample.size:
        darkest, brightest = np.percentile(sample, [2, 99])
        if darkest > _OFFSET * brightest:
            missing |= voxels == 0
    return missing if missing.any() else None
