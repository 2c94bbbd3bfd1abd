"""A typical whole chest, scanned for one chamber in a full field of view, with the truth about that chamber."""

import numpy as np

from ..anatomy.distance import distance_outside_mm
from ..anatomy.finder.finding import COMPLETIONS
from ..anatomy.finder.parts import BRANCHES, POOLS, Part
from ..anatomy.finder.sight import Sight
from ..anatomy.shell import shell_around
from ..case.chambers import Chamber, find_chamber
from ..case.landmarks import Landmark
from ..image.arrays import bounding_box
from ..image.grid import Grid
from ..image.volume import Volume
from ..numerics.resampling import resampled, rescaled
from .canvas import Protocol
from .chest import GRID, Chest, draw_chest
from .chest.tissues import SCARS, usual_signals
from .generate import SCAR_PATTERNS, Phantom, checked_pattern
from .scanner import scan

_NOISE = (0.07, 0.11)
_PROTOCOLS = {
    "la": Protocol((48, 256, 336), (2.5, 1.0, 1.0), (1, 1, 1), blur_mm=0.6, noise=_NOISE),
    "rv": Protocol((88, 208, 272), (2.0, 1.25, 1.25), (1, 1, 1), blur_mm=0.7, noise=_NOISE),
    "lv": Protocol((12, 176, 176), (10.0, 1.5, 1.5), (5, 1, 1), blur_mm=0.7, noise=_NOISE, slice_gain=0.04),
}
_TYPICAL = 0.4
_SLEEVE_MM = 7.0
_MARGIN_MM = 16.0


def make_chest_phantom(chamber: str, seed: int = 0, scar: str | None = None) -> Phantom:
    """As `make_phantom`, but with all the neighbours: a short-axis stack for "lv", and otherwise an axial 3D scan."""
    heart = find_chamber(chamber)
    key, scar = heart.key, checked_pattern(heart.key, seed, scar, SCAR_PATTERNS[heart.key])
    rng = np.random.default_rng(seed)
    pattern = scar if key == "lv" else "none"
    chest = draw_chest(rng, pattern, ablated=scar == "ablation", fallot=scar == "fallot", variety=_TYPICAL)
    protocol = _PROTOCOLS[key]
    grid = _planned(protocol, chest, key)
    signal = usual_signals(fat_suppressed=key != "lv")[0][chest.tissues]
    image = scan(resampled(signal, GRID, rescaled(grid, 1 / np.array(protocol.samples))), protocol, rng)
    masks, landmarks = _true_anatomy(chest, heart, grid)
    truth = (_share(np.isin(chest.tissues, SCARS[key]), masks["wall"].grid) > 0.5) & masks["wall"].voxels
    return Phantom(
        chamber=key,
        seed=seed,
        scar=scar,
        image=Volume(image, grid, "phantom"),
        masks={name: Volume(mask.sampled_on(grid), grid, name) for name, mask in masks.items()},
        truth=Volume(Volume(truth, masks["wall"].grid).sampled_on(grid), grid, "truth"),
        landmarks=landmarks,
    )


def _planned(protocol: Protocol, chest: Chest, key: str) -> Grid:
    centre_mm = GRID.points_mm(np.isin(chest.parts, POOLS[key])).mean(axis=0)
    placing = np.eye(4)
    if key == "lv":  # seen from the apex, with the septum on the left
        placing[:3, :3] = chest.axes.T * (-1, -1, 1)
    placing[:3, 3] = centre_mm if key == "lv" else (0, 0, centre_mm[2])
    return Grid(protocol.shape, placing @ protocol.grid.affine)


def _true_anatomy(chest: Chest, chamber: Chamber, scan_grid: Grid) -> tuple[dict[str, Volume], tuple[Landmark, ...]]:
    """What the finder would make of networks that were never wrong, and the wall of a thin chamber."""
    pool_grid = GRID.cropped(bounding_box(np.isin(chest.parts, POOLS[chamber.key])))
    grid = scan_grid.cropped(scan_grid.box_around([pool_grid], _MARGIN_MM))
    shares = np.stack([_share(chest.parts == part.value, grid) for part in Part], axis=-1)
    sight = Sight(shares, np.ones(grid.shape, bool), grid)
    pool = sight.share(POOLS[chamber.key]) > 0.5
    true = COMPLETIONS[chamber.key](sight, grid, pool)
    if true.wall is not None:
        return {"cavity": true.cavity, "wall": true.wall}, true.landmarks

    def within(parts: list[Part], reach_mm: float) -> np.ndarray:
        return distance_outside_mm(sight.share(parts) > 0.5, grid.spacing_mm, reach_mm + 1) < reach_mm

    wall = shell_around(pool, grid.spacing_mm, chamber.wall_mm)
    if true.exclude is not None and true.septum is not None:
        wall, exclude = wall | true.septum.voxels, true.exclude.voxels
    else:
        exclude = (within(BRANCHES, _SLEEVE_MM) & ~within([Part.LA_BODY], _SLEEVE_MM)) | within([Part.LV_POOL], 3)
    masks = {"cavity": pool, "wall": wall & ~exclude, "exclude": exclude}
    return {name: Volume(mask, grid) for name, mask in masks.items()}, true.landmarks


def _share(drawn: np.ndarray, grid: Grid) -> np.ndarray:
    return resampled(drawn, GRID, grid)
