"""The steps from a scan and the masks that were given, on any grids, to a case."""

from collections.abc import Sequence
from dataclasses import replace

from ..case import checks
from ..case.anatomy import Anatomy, Masks, as_list
from ..case.case import Case
from ..case.chambers import find_chamber
from ..case.cropping import cropped_case
from ..case.filled_wall import with_wall_hollowed
from ..case.landmarks import Landmark, unknown_labels
from ..case.origin import Origin
from ..errors import InputError
from ..image.arrays import enclosed_by
from ..image.grid import EVERYWHERE, Grid
from ..image.volume import Volume, grid_around, union_on
from .alignment import align_to_scan
from .completion import Finder, for_chamber, lacks_something
from .finder.model import AnatomyModel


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
    septum: Masks = None,
    align: bool = False,
    find: bool = True,
    anatomy_model: AnatomyModel | None = None,
) -> Case:
    """Put the masks on the scan's grid by physical position, `find` what is missing, and crop to the heart.

    Each mask is a volume's non-zero voxels, or the union of several. A wall that is neither given nor found, or whose
    thickness `wall_mm` is chosen, is derived from the blood pool. `remote` is reference tissue, for methods that use
    one. `align` first moves masks that were drawn on another sequence to where they fit the scan.
    """
    masks = {"cavity": cavity, "wall": wall, "exclude": exclude, "remote": remote, "septum": septum}
    given = Anatomy(
        {role: as_list(parts) for role, parts in {**masks, "right_ventricle": right_ventricle}.items()}, landmarks
    )
    return assemble(image, chamber, given, wall_mm=wall_mm, align=align, finder=Finder(anatomy_model) if find else None)


def assemble(
    scan: Volume, chamber: str, anatomy: Anatomy, *, wall_mm: float | None, align: bool, finder: Finder | None
) -> Case:
    kind, warnings = find_chamber(chamber), list(scan.notes)
    anatomy = _checked(scan, for_chamber(anatomy, kind), warnings)
    checks.check_thickness(wall_mm, wall_is_given=bool(anatomy.parts("wall")))
    if kind.key == "la" and (labels := unknown_labels(anatomy.landmarks)):
        warnings.append(f"These landmarks name no vein, appendage or valve, so they cut nothing: {', '.join(labels)}.")
    anatomy, alignment = _aligned(scan, anatomy) if align and _given_heart(anatomy) else (anatomy, None)
    if finder and lacks_something(anatomy, kind):
        scan = replace(scan, voxels=scan.voxels[EVERYWHERE])  # a file's voxels are read once
        anatomy = finder.completed(scan, kind, anatomy, warnings)
        if wall_mm:
            anatomy = replace(anatomy, masks={**anatomy.masks, "wall": []})
    if not anatomy.parts("cavity", "wall"):
        raise InputError("With finding turned off, give the chamber's blood pool (cavity), its wall, or both.")
    return replace(
        cropped_case(scan, kind, anatomy, wall_mm, warnings), alignment=alignment, why_not_lge=scan.why_not_lge
    )


def _checked(scan: Volume, anatomy: Anatomy, warnings: list[str]) -> Anatomy:
    checks.check_scan(scan)
    checks.check_landmarks(anatomy.landmarks, scan)
    masks = {
        role: [checks.checked_mask(part, scan, warnings) for part in anatomy.parts(role)] for role in anatomy.masks
    }
    checked = replace(anatomy, masks=masks)
    if heart := checked.parts("cavity", "wall"):
        checks.check_size(heart, scan, warnings)
    return with_wall_hollowed(checked, scan.grid)


def _given_heart(anatomy: Anatomy) -> bool:
    return any(anatomy.parts(role) and anatomy.origin_of(role) == Origin.GIVEN for role in ("cavity", "wall"))


def _aligned(scan: Volume, anatomy: Anatomy) -> tuple[Anatomy, dict[str, float]]:
    """What was found is not moved, nor is remote tissue, which can only have been drawn on the LGE."""
    guides = anatomy.parts("cavity") or anatomy.parts("wall")
    grid = grid_around(guides)
    blood = union_on(grid, guides) if anatomy.parts("cavity") else enclosed_by(union_on(grid, guides))
    fit = align_to_scan(scan, Volume(blood, grid, guides[0].name))
    moved = {
        role: [replace(mask, grid=Grid(mask.grid.shape, fit.matrix @ mask.grid.affine)) for mask in anatomy.parts(role)]
        for role in ("cavity", "wall", "exclude", "septum")
        if anatomy.origin_of(role) == Origin.GIVEN
    }
    move = {"shift_mm": fit.shift_mm, "rotation_degrees": fit.rotation_degrees}
    return replace(anatomy, masks={**anatomy.masks, **moved}), move
