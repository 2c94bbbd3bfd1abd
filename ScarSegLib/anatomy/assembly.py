"""From a scan and its masks, on any grids, to a case that has been checked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import scipy

from ..case import checks
from ..case.case import ROLES, Case, Masks, as_list
from ..case.chambers import find_chamber
from ..case.landmarks import Landmark
from ..errors import InputError
from ..image.arrays import enclosed_by
from ..image.grid import Grid
from ..image.volume import Volume, grid_around, on_scan, union_on

CONTEXT_MM = 3.0


def make_case(
    image: Volume,
    chamber: str,
    *,
    cavity: Masks = None,
    wall: Masks = None,
    exclude: Masks = None,
    remote: Masks = None,
    landmarks: Sequence[Landmark] = (),
    right_ventricle: Masks = None,
    wall_mm: float | None = None,
    align: bool = False,
) -> Case:
    """Put the masks on the scan's grid by physical position, and crop to them.

    Each mask is a volume's non-zero voxels, or the union of several. Without `wall`, a wall of `wall_mm` (by default
    the chamber's usual thickness) is derived from `cavity`. `remote` is reference tissue, for methods that use one.
    `align` first moves masks that were drawn on another sequence to where they fit the scan.
    """
    kind = find_chamber(chamber)
    checks.check_scan(image)
    checks.check_landmarks(landmarks, image)
    warnings: list[str] = []
    parts = {
        role: [checks.checked_mask(mask, image, warnings) for mask in as_list(masks)]
        for role, masks in zip(ROLES, (cavity, wall, exclude, remote), strict=True)
    }
    if not parts["cavity"] and not parts["wall"]:
        raise InputError("ScarSeg needs the chamber's anatomy: give its blood pool (cavity), its wall, or both.")
    checks.check_thickness(wall_mm, wall_is_given=bool(parts["wall"]))
    checks.check_size(parts["cavity"] + parts["wall"], image, warnings)
    parts, alignment = _aligned(image, parts) if align else (parts, None)
    warnings += checks.check_coverage(parts, image)

    wall_mm = wall_mm or kind.wall_mm
    margin_mm = CONTEXT_MM + (0 if parts["wall"] else max(wall_mm, kind.septum_mm))
    box = image.grid.box_around([mask.grid for role in ("cavity", "wall", "remote") for mask in parts[role]], margin_mm)
    crop = image.cropped(box)
    checks.check_intensities(crop)
    masks = {role: union_on(crop.grid, parts[role]) if parts[role] else None for role in parts}
    _check_anatomy(parts, masks, crop.grid, warnings)
    voxels, unknown = without_unknown(crop)
    right = [checks.checked_mask(mask, image, warnings) for mask in as_list(right_ventricle)]
    notes = tuple(dict.fromkeys(warnings))
    return Case(
        kind,
        image.grid,
        box,
        voxels,
        landmarks=tuple(landmarks),
        right_ventricle=_joined(right, image.grid),
        wall_mm=wall_mm,
        unknown=unknown,
        alignment=alignment,
        warnings=notes,
        **masks,
    )


def _joined(masks: Sequence[Volume], scan_grid: Grid) -> Volume | None:
    return replace(on_scan(scan_grid, masks), name=masks[0].name) if masks else None


def _aligned(image: Volume, parts: dict[str, list[Volume]]) -> tuple[dict[str, list[Volume]], dict[str, float]]:
    """Remote tissue is not moved, since it can only have been drawn on the LGE."""
    from .alignment import align_to_scan

    guides = parts["cavity"] or parts["wall"]
    grid = grid_around(guides)
    blood = union_on(grid, guides) if parts["cavity"] else enclosed_by(union_on(grid, guides))
    found = align_to_scan(image, Volume(blood, grid, guides[0].name))
    moved = {
        role: [Volume(mask.voxels, Grid(mask.grid.shape, found.matrix @ mask.grid.affine), mask.name) for mask in masks]
        for role, masks in parts.items()
    }
    return {**moved, "remote": parts["remote"]}, {
        "shift_mm": found.shift_mm,
        "rotation_degrees": found.rotation_degrees,
    }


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
    window = np.where(np.arange(3) == crop.grid.slice_axis, 1, 3)
    total, count = (
        scipy.ndimage.convolve(part, np.ones(window), float) for part in (np.where(unknown, 0, image), ~unknown)
    )
    return np.where(unknown, np.where(count, total / count.clip(1), image[~unknown].min()), image).astype("f4"), unknown
