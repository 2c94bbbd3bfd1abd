"""The steps from a scan and the masks that were given, on any grids, to a case."""

from collections.abc import Sequence
from dataclasses import replace

from ..case import checks
from ..case.anatomy import Anatomy, Masks, as_list
from ..case.case import Case
from ..case.chambers import find_chamber
from ..case.cropping import cropped_case
from ..case.landmarks import Landmark
from ..errors import InputError
from ..image.arrays import enclosed_by
from ..image.grid import Grid
from ..image.volume import Volume, grid_around, union_on
from .alignment import align_to_scan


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
    masks = {"cavity": cavity, "wall": wall, "exclude": exclude, "remote": remote, "right_ventricle": right_ventricle}
    anatomy = Anatomy({role: as_list(parts) for role, parts in masks.items()}, landmarks)
    return assemble(image, chamber, anatomy, wall_mm=wall_mm, align=align)


def assemble(
    scan: Volume, chamber: str, anatomy: Anatomy, *, wall_mm: float | None = None, align: bool = False
) -> Case:
    kind, warnings = find_chamber(chamber), list[str]()
    anatomy = _checked(scan, anatomy, warnings)
    checks.check_thickness(wall_mm, wall_is_given=bool(anatomy.parts("wall")))
    anatomy, alignment = _aligned(scan, anatomy) if align else (anatomy, None)
    return replace(cropped_case(scan, kind, anatomy, wall_mm, warnings), alignment=alignment)


def _checked(scan: Volume, anatomy: Anatomy, warnings: list[str]) -> Anatomy:
    checks.check_scan(scan)
    checks.check_landmarks(anatomy.landmarks, scan)
    masks = {
        role: [checks.checked_mask(part, scan, warnings) for part in anatomy.parts(role)] for role in anatomy.masks
    }
    checked = replace(anatomy, masks=masks)
    if not (heart := checked.parts("cavity", "wall")):
        raise InputError("ScarSeg needs the chamber's anatomy: give its blood pool (cavity), its wall, or both.")
    checks.check_size(heart, scan, warnings)
    return checked


def _aligned(scan: Volume, anatomy: Anatomy) -> tuple[Anatomy, dict[str, float]]:
    """Remote tissue is not moved, since it can only have been drawn on the LGE."""
    guides = anatomy.parts("cavity") or anatomy.parts("wall")
    grid = grid_around(guides)
    blood = union_on(grid, guides) if anatomy.parts("cavity") else enclosed_by(union_on(grid, guides))
    fit = align_to_scan(scan, Volume(blood, grid, guides[0].name))
    moved = {
        role: [replace(mask, grid=Grid(mask.grid.shape, fit.matrix @ mask.grid.affine)) for mask in anatomy.parts(role)]
        for role in ("cavity", "wall", "exclude")
    }
    move = {"shift_mm": fit.shift_mm, "rotation_degrees": fit.rotation_degrees}
    return replace(anatomy, masks={**anatomy.masks, **moved}), move
