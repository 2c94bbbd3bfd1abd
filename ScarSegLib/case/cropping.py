"""From a whole scan and its anatomy to a case that has been checked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import scipy

from ..image.grid import Grid, stack_axis
from ..image.volume import Volume, on_scan, union_on
from . import checks
from .anatomy import ROLES, Anatomy
from .case import Case
from .chambers import LEFT_VENTRICLE, Chamber

CONTEXT_MM = 3.0
_NEIGHBOURS_MM = 18.0


def cropped_case(scan: Volume, chamber: Chamber, anatomy: Anatomy, wall_mm: float | None, warnings: list[str]) -> Case:
    parts = {role: anatomy.parts(role) for role in ROLES}
    warnings += checks.check_coverage(parts, scan)
    derived_mm = 0 if parts["wall"] else max(wall_mm or chamber.wall_mm, chamber.septum_mm)
    grids = [mask.grid for mask in anatomy.parts("cavity", "wall", "remote")]
    box = scan.grid.box_around(grids, CONTEXT_MM + derived_mm)
    if chamber == LEFT_VENTRICLE and parts["cavity"] and (axis := stack_axis(scan.grid.spacing_mm)) is not None:
        # A wall with a gap may need closing.
        ring = scan.grid.box_around([mask.grid for mask in parts["cavity"]], chamber.wall_mm)
        wider = [slice(min(a.start, b.start), max(a.stop, b.stop)) for a, b in zip(box, ring, strict=True)]
        box = (*wider[:axis], box[axis], *wider[axis + 1 :])
    neighbours_mm = _NEIGHBOURS_MM if chamber == LEFT_VENTRICLE else 0
    surroundings = scan.cropped(scan.grid.box_around([scan.grid.cropped(box)], neighbours_mm))
    crop = surroundings.cropped(surroundings.grid.box_around([scan.grid.cropped(box)]))
    checks.check_intensities(crop)
    masks = {role: union_on(crop.grid, parts[role]) if parts[role] else None for role in parts}
    _check_anatomy(parts, masks, crop.grid, warnings)
    voxels, unknown = without_unknown(crop)
    right = anatomy.parts("right_ventricle")
    return Case(
        chamber,
        scan.grid,
        box,
        voxels,
        surroundings,
        landmarks=tuple(anatomy.landmarks),
        right_ventricle=replace(on_scan(scan.grid, right), name=right[0].name) if right else None,
        origins=anatomy.origins,
        finder=anatomy.finder,
        wall_mm=wall_mm or chamber.wall_mm,
        is_thickness_chosen=wall_mm is not None,
        unknown=unknown,
        alignment=None,
        warnings=tuple(dict.fromkeys(warnings)),
        why_not_lge=None,
        **masks,
    )


def _check_anatomy(
    parts: Mapping[str, Sequence[Volume]], masks: Mapping[str, np.ndarray | None], grid: Grid, warnings: list[str]
) -> None:
    names = {role: ", ".join(mask.name for mask in parts[role]) for role in parts}
    cavity, wall = masks["cavity"], masks["wall"]
    for role, mask in ("cavity", cavity), ("wall", wall):
        if mask is not None:
            checks.check_every_slice_drawn(mask, grid.slice_axis, names[role])
        if len(parts[role]) > 1:
            checks.check_one_structure([part.sampled_on(grid) for part in parts[role]], names[role])
    if cavity is not None and wall is not None:
        checks.check_wall_around_cavity(wall, cavity, names["wall"])
    elif cavity is not None:
        checks.check_solid(cavity, grid.slice_axis, names["cavity"])
    elif wall is not None:
        checks.check_hollow(wall, warnings)


def without_unknown(crop: Volume) -> tuple[np.ndarray, np.ndarray | None]:
    """Voxels that are not numbers take the mean of their neighbours or, far from any, the image's lowest value."""
    image = crop.voxels.astype(np.float32)
    unknown = ~np.isfinite(image)
    if not unknown.any():
        return image, None
    window = [1 if axis == crop.grid.slice_axis else 3 for axis in range(3)]
    total, count = (
        scipy.ndimage.convolve(part, np.ones(window), float) for part in (np.where(unknown, 0, image), ~unknown)
    )
    return np.where(unknown, np.where(count, total / count.clip(1), image[~unknown].min()), image).astype("f4"), unknown
