"""Whether what was outlined can be trusted to be the chamber."""

import numpy as np

from ...case.chambers import Chamber
from ...errors import NotAssessable
from ...image.grid import Grid, stack_axis
from ...image.volume import Volume
from .parts import POOLS, SEPTUM, WALLS
from .sight import Sight

# Dice overlaps at which there is no doubt, and at which there is too much.
_EXPECTED = (0.96, 0.8)  # with the truth, as the network itself expects
_AGREED = (0.9, 0.5)  # with the pool of the first look, or with the one that was given
_SMALLEST_ML = 12.0
_LEAST_NEIGHBOUR = 0.1  # of the pool; a bone in a limb is a bright core in a dark ring too
_MOST_SEPTUM = 0.8  # of the left ventricle's wall
_MOST_CUT = 0.5  # of one face of a cube as large as the pool


def refusal(chamber: Chamber, cause: str, remedy: str) -> NotAssessable:
    name = chamber.title.lower()
    return NotAssessable(
        f"The {name} was not found: {cause}. Check the chamber and the series, which must be a 3D scan or a "
        f"short-axis stack. If the {name} is there, {remedy}."
    )


def doubt_of(sight: Sight, rough: Volume, chamber: Chamber) -> float:
    """From 0 up; more than 1 is too much."""
    pool = POOLS[chamber.key]
    expected = min(expected_overlap(sight.share(parts)) for parts in (pool, pool + WALLS[chamber.key]))
    seen, located = sight.share(pool) > 0.5, rough.sampled_on(sight.grid)
    agreed = 2 * np.count_nonzero(seen & located) / (np.count_nonzero(seen) + np.count_nonzero(located) + 1e-9)
    return max(0.0, *((best - it) / (best - worst) for it, (best, worst) in [(expected, _EXPECTED), (agreed, _AGREED)]))


def flaw_of(pool: Volume, scan_grid: Grid, sight: Sight, chamber: Chamber) -> str | None:
    """Why a pool cannot be a whole chamber. A stack may end within the ventricles, but a 3D scan may not."""
    places = np.argwhere(pool.voxels) + [side.start for side in scan_grid.box_around([pool.grid])]
    if len(places) * scan_grid.voxel_ml < _SMALLEST_ML:
        return "nothing in the scan looks like a whole one"
    others = [part for key in POOLS if key != chamber.key for part in POOLS[key]]
    if np.sum(sight.share(others) > 0.5) < _LEAST_NEIGHBOUR * np.sum(sight.share(POOLS[chamber.key]) > 0.5):
        return "what looks most like one has no other chamber beside it"
    if chamber.key != "la" and sight.share(SEPTUM).sum() > _MOST_SEPTUM * sight.share(WALLS["lv"]).sum():
        return "the chambers that seem to be there lie one inside the other"
    at_edges = ((places == 0) | (places == np.subtract(scan_grid.shape, 1))).sum(axis=0)
    voxel_mm3 = scan_grid.spacing_mm.prod()
    cut_mm2 = (at_edges * voxel_mm3 / scan_grid.spacing_mm).sum()
    if stack_axis(scan_grid.spacing_mm) is None and cut_mm2 > _MOST_CUT * (len(places) * voxel_mm3) ** (2 / 3):
        return "much of it seems to lie outside the scan"
    return None


def expected_overlap(share: np.ndarray) -> float:
    """Dice with the truth, if the shares are the chances that they claim to be."""
    outlined = share > 0.5
    return float(2 * share[outlined].sum() / (np.count_nonzero(outlined) + share.sum() + 1e-9))
