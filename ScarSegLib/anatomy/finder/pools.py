"""From a network's shares to one blood pool."""

import numpy as np
import scipy

from ...case.chambers import Chamber
from ...image.arrays import bounding_box
from ...image.grid import Grid, stack_axis
from ..shapes import largest_part
from .parts import POOLS, WALLS
from .sight import Sight

_NEAR_CLICK_MM = 15.0  # a click may land on the wall
_LEAST_WALLED = 0.5  # a slice belongs to the left ventricle if muscle lies round this share of its blood


def pool_in(sight: Sight, grid: Grid, chamber: Chamber, click_mm: np.ndarray | None) -> np.ndarray:
    """On any grid: the largest piece, or the largest at the click."""
    pool = sight.share_on(grid, POOLS[chamber.key]) > 0.5
    if not pool.any():
        return pool
    box = bounding_box(pool)
    pieces = scipy.ndimage.label(pool[box])[0]
    numbers = pieces[pool[box]]
    sizes = np.bincount(numbers)
    if click_mm is not None:
        is_near = np.linalg.norm(grid.points_mm(pool) - click_mm, axis=1) < _NEAR_CLICK_MM
        sizes *= np.isin(np.arange(len(sizes)), numbers[is_near])
    pool[box] &= pieces == sizes.argmax()
    if WALLS[chamber.key] and stack_axis(grid.spacing_mm) is not None:
        _keep_walled_slices(pool, sight.share_on(grid, POOLS[chamber.key] + WALLS[chamber.key]) > 0.5)
    return pool


def _keep_walled_slices(pool: np.ndarray, ventricle: np.ndarray) -> None:
    for index in np.flatnonzero(pool.any(axis=(1, 2))):
        blood = scipy.ndimage.binary_fill_holes(largest_part(pool[index][None])[0])
        rim = scipy.ndimage.binary_dilation(blood) & ~blood
        pool[index] = blood & (np.count_nonzero(ventricle[index] & rim) > _LEAST_WALLED * np.count_nonzero(rim))
