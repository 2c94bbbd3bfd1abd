"""A mask that has the scan's dimensions, but whose header lost its position."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..errors import InputError
from .arrays import padded_box
from .grid import EVERYWHERE, Grid
from .volume import Volume

_BETTER_FIT = 1.15  # a heart that is nearly symmetrical fits its own mirror image about as well


def laid_on_scan(mask: Volume, image: Volume, warnings: list[str]) -> Volume:
    """The mask itself or, if it lost its geometry, laid on the scan voxel by voxel, provided that it fits best so."""
    check_scan_kept_geometry(mask, image)
    if not has_lost_geometry(mask, image):
        return mask
    voxels, grey = mask.sampled_on(mask.whole_grid) != 0, image.voxels[EVERYWHERE]  # a file's voxels are read once
    fits = [_edge_contrast(turned, grey) for turned in _mirror_images(voxels)]
    if max(fits) > _BETTER_FIT * fits[0]:
        raise InputError(
            f"{mask.name}: the mask has the scan's dimensions but no position of its own, and fits the scan better "
            f"when mirrored. Save it again with the geometry of {image.name}."
        )
    warnings.append("A mask has no position of its own, so it was laid on the scan voxel by voxel. Check that it fits.")
    return Volume(voxels, image.grid, mask.name)


def has_lost_geometry(mask: Volume, image: Volume) -> bool:
    own, scan = mask.whole_grid, image.grid
    is_unsized = np.allclose(own.spacing_mm, 1) or np.allclose(own.spacing_mm, scan.spacing_mm, rtol=1e-3)
    # The two may also be one volume, stored with its axes in other directions.
    is_elsewhere = np.linalg.norm(own.centre_mm - scan.centre_mm) > scan.spacing_mm.min() / 2
    return bool(own.shape == scan.shape and _is_unplaced(own) and is_unsized and is_elsewhere)


def check_scan_kept_geometry(mask: Volume, image: Volume) -> None:
    if has_lost_geometry(image, Volume(mask.voxels, mask.whole_grid)) and not has_lost_geometry(mask, image):
        raise InputError(
            f"{image.name}: the scan has the dimensions of {mask.name}, but no position of its own. Save it again "
            "with its geometry."
        )


def _is_unplaced(grid: Grid) -> bool:
    return np.allclose(np.abs(grid.ijk_to_lps), np.diag([*grid.spacing_mm[::-1], 1]), atol=1e-4)


def _mirror_images(voxels: np.ndarray) -> Iterator[np.ndarray]:
    """First the array as it is."""
    for order in itertools.permutations(range(3)):
        if (turned := voxels.transpose(order)).shape == voxels.shape:
            for steps in itertools.product((1, -1), repeat=3):
                yield turned[:: steps[0], :: steps[1], :: steps[2]]


def _edge_contrast(mask: np.ndarray, image: np.ndarray) -> float:
    """How much the scan changes across the mask's surface."""
    box = padded_box(mask)
    inside, values = mask[box], np.nan_to_num(image[box].astype(np.float32))
    steps = [np.abs(np.diff(values, axis=axis)[np.diff(inside, axis=axis)]) for axis in range(3)]
    return float(np.concatenate([*steps, [0]]).mean())
