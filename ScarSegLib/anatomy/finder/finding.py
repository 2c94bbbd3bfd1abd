"""From a scan to its anatomy: a look at all of it locates the chamber, and a closer one outlines it."""

import dataclasses
from collections.abc import Callable, Sequence

import numpy as np

from ...case.chambers import LEFT_ATRIUM, Chamber
from ...errors import InputError
from ...image.grid import Grid
from ...image.volume import Volume, on_scan
from ...numerics.unet import Weights
from .doubts import doubt_of, flaw_of, refusal
from .found import FoundAnatomy
from .left_atrium import left_atrium
from .networks import checked_model, network_for, shipped_weights
from .pools import pool_in
from .sight import field_of_view, look
from .upright import upright
from .ventricles import left_ventricle, right_ventricle

COMPLETIONS = {"la": left_atrium, "lv": left_ventricle, "rv": right_ventricle}
_MARGIN_MM = 32.0  # round a blood pool: its wall, and enough of its neighbours to know it by
_ROUND_CLICK_MM = 85.0


def find_anatomy(
    scan: Volume,
    chamber: Chamber,
    *,
    inside_mm: Sequence[float] | np.ndarray | None = None,
    cavity: Volume | None = None,
    model: Weights | None = None,
    progress: Callable[[str, int, int], object] | None = None,
) -> FoundAnatomy:
    """Raises `NotAssessable` if the chamber is not there, or if what was found is doubtful.

    `inside_mm` is a point in the chamber, in LPS. `cavity` is its blood pool, which is then kept as it is.
    `model` is from `training.fine_tune`. `progress` is given a title, the steps done and the steps in all.
    """
    report = progress or (lambda *_: None)
    network = network_for(scan.grid, chamber)
    weights = shipped_weights(network) if model is None else checked_model(model, network)
    click_mm = None if inside_mm is None else np.asarray(inside_mm, float)
    remedy = "draw the rest" if cavity else "click once inside it" if click_mm is None else "draw its blood pool"

    report("Locating the heart", 0, 3)
    image = upright(scan)
    if cavity is None:
        around = None if click_mm is None else _voxel_at(click_mm, image.grid)
        sight = look(image, field_of_view(image.grid, network, around, _ROUND_CLICK_MM), network, weights)
        rough = Volume(pool_in(sight, sight.grid, chamber, click_mm) & sight.inside, sight.grid).trimmed()
    else:
        rough = on_scan(image.grid, [cavity])
    if not rough.voxels.any():
        raise refusal(chamber, "nothing in the scan looks like one", remedy)

    report(f"Outlining the {chamber.title.lower()}", 1, 3)
    sight = look(image, field_of_view(image.grid, network, rough.grid, _MARGIN_MM), network, weights, mirrored=True)
    grid = image.grid.cropped(image.grid.box_around([sight.grid]))
    pool = pool_in(sight, grid, chamber, click_mm) if cavity is None else rough.sampled_on(grid)
    if cavity is None and (flaw := flaw_of(Volume(pool, grid), image.grid, sight, chamber)):
        raise refusal(chamber, flaw, remedy)
    if (doubt := doubt_of(sight, rough, chamber)) > 1:
        raise refusal(chamber, "what looks most like one has no clear outline", remedy)

    report("Finding its wall and landmarks", 2, 3)
    found = COMPLETIONS[chamber.key](sight, grid, pool)
    if cavity is None and chamber == LEFT_ATRIUM and not any(one.label.endswith("PV") for one in found.landmarks):
        raise refusal(chamber, "what looks most like one has no pulmonary vein", remedy)
    masks = {name: _as_stored(mask, scan.grid) for name, mask in vars(found).items() if isinstance(mask, Volume)}
    report("Found", 3, 3)
    return dataclasses.replace(found, doubt=doubt, **masks)  # type: ignore[arg-type]


def _voxel_at(point_mm: np.ndarray, grid: Grid) -> Grid:
    indices = np.rint(grid.indices_at(point_mm))
    if not ((indices >= 0) & (indices < grid.shape)).all():
        raise InputError("The point that should lie inside the chamber is outside the scan. Place it again.")
    return grid.cropped(tuple(slice(int(index), int(index) + 1) for index in indices))


def _as_stored(mask: Volume, scan_grid: Grid) -> Volume | None:
    return on_scan(scan_grid, [mask.trimmed()]) if mask.voxels.any() else None
