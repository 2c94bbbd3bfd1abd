"""From the masks that were given to the wall that is measured and the region that is searched."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..case.case import Case
from ..case.chambers import LEFT_ATRIUM, LEFT_VENTRICLE
from ..case.landmarks import ALTERNATIVES
from ..case.origin import Origin
from ..errors import InputError
from ..image.grid import stack_axis
from .base import within_ventricle
from .epicardium import wall_to_epicardium
from .finder.opinion import Opinion, opinion_of
from .hollow import hollow_within
from .mending import scar_cut_out, without_specks
from .openings import Openings, UnusableLandmark, openings_of
from .septum import SMALLEST_SEPTUM_ML, septum_beyond
from .shell import shell_around

DERIVED = "derived"
_USUAL_OPENINGS = ("LSPV", "LIPV", "RSPV", "RIPV", "LAA")


@dataclass(frozen=True)
class WallOrigin:
    """Which wall a percentage is of."""

    source: str  # an `Origin`, or `DERIVED`
    clipped: bool  # whether exclusions removed any of it
    thickness_mm: float | None = None
    septum_mm: float | None = None
    follows_image: bool = False  # then `thickness_mm` is its mean

    @property
    def is_derived(self) -> bool:
        return self.source == DERIVED

    def __str__(self) -> str:
        parts = ["found, then edited" if self.source == Origin.EDITED else self.source]
        if self.follows_image:
            parts.append(f"following the image, {self.thickness_mm:g} mm thick on average")
        elif self.thickness_mm:
            parts.append(f"{self.thickness_mm:g} mm thick")
        if self.septum_mm:
            parts.append(f"{self.septum_mm:g} mm at the septum")
        return ", ".join([*parts, "clipped" if self.clipped else "not clipped"])


@dataclass(frozen=True, eq=False)
class PreparedCase:
    """What a method works on. `wall` and `cavity` do not overlap and have the exclusions taken out.

    `cavity` has no voxels when none was given. `region` is where scar may be found.
    """

    case: Case
    wall: np.ndarray
    cavity: np.ndarray
    region: np.ndarray
    excluded: np.ndarray
    wall_origin: WallOrigin
    warnings: tuple[str, ...]
    mouths_mm: dict[str, np.ndarray] = field(default_factory=dict)  # where each landmark's opening was cut

    @property
    def image(self) -> np.ndarray:
        return self.case.image

    @property
    def spacing_mm(self) -> np.ndarray:
        return self.case.scan_grid.spacing_mm

    @cached_property
    def opinion(self) -> Opinion | None:
        """On a left ventricle in a stack. That for 3D scans has not been checked against experts' contours."""
        return None if stack_axis(self.spacing_mm) is None else opinion_of(self.case.surroundings, self.case.grid)

    @cached_property
    def hollow(self) -> np.ndarray:
        """All that a left ventricle's wall surrounds."""
        return hollow_within(self.wall, self.cavity, self.spacing_mm)


def prepare(case: Case) -> PreparedCase:
    cavity = np.zeros(case.image.shape, bool) if case.cavity is None else case.cavity
    warnings: list[str] = []
    if case.chamber == LEFT_VENTRICLE:
        cavity = without_specks(cavity, case.grid.voxel_ml)
    if case.wall is not None:
        wall = _mended_wall(case, case.wall, cavity, warnings) if case.chamber == LEFT_VENTRICLE else case.wall
        origin = WallOrigin(case.origins.get("wall", Origin.GIVEN).value, clipped=False)
    else:
        wall, origin = _derive_wall(case, cavity, warnings)

    case, openings = _with_usable_landmarks(case, wall, warnings)
    kept = ~openings.voxels if case.exclude is None else ~(openings.voxels | case.exclude)
    origin = replace(origin, clipped=bool((wall & ~kept).any()))
    wall, cavity = wall & kept, cavity & ~wall & kept
    if not wall.any():
        raise InputError("The exclusions leave no wall to measure." if origin.clipped else "The wall covers no voxel.")
    if origin.thickness_mm and not origin.clipped and case.chamber != LEFT_VENTRICLE:
        warnings.append(
            "The derived wall also covers the valves and vessel openings. Exclude them to measure wall only."
        )
    region = wall | cavity if case.chamber.has_trabecular_scar else wall
    return PreparedCase(case, wall, cavity, region, ~kept, origin, (*case.warnings, *warnings), openings.mouths_mm)


def _mended_wall(case: Case, wall: np.ndarray, cavity: np.ndarray, warnings: list[str]) -> np.ndarray:
    wall = without_specks(wall, case.grid.voxel_ml)
    if not cavity.any() or case.origins.get("wall") == Origin.FOUND:
        return wall
    missing = scar_cut_out(case, cavity, wall)
    if missing.any():
        warnings.append(
            f"The wall mask leaves out {missing.sum() * case.grid.voxel_ml:.1f} mL of wall that looks like scar, which "
            "was taken in. To leave out part of the wall, exclude it."
        )
    return wall | missing


def _with_usable_landmarks(case: Case, wall: np.ndarray, warnings: list[str]) -> tuple[Case, Openings]:
    """A user's landmark that cuts nothing is refused. One that was found is dropped."""
    notes: list[str] = []
    try:
        openings = openings_of(case, wall, notes)
    except UnusableLandmark as error:
        kept = tuple(one for one in case.landmarks if (one.key, one.origin) != (error.key, Origin.FOUND))
        if len(kept) == len(case.landmarks):
            raise
        return _with_usable_landmarks(replace(case, landmarks=kept), wall, warnings)
    warnings += notes
    keys = {key for one in case.landmarks for key in (one.key, *ALTERNATIVES.get(one.key or "", ()))}
    if case.finder and case.chamber == LEFT_ATRIUM and (unfound := [key for key in _USUAL_OPENINGS if key not in keys]):
        warnings.append(f"Not found, and so still part of the wall: {', '.join(unfound)}. Place these landmarks.")
    return case, openings


def _derive_wall(case: Case, cavity: np.ndarray, warnings: list[str]) -> tuple[np.ndarray, WallOrigin]:
    grid = case.scan_grid
    if not cavity.any():
        raise InputError("The blood pool mask lies between the scan's slices and covers no voxel.")
    if case.wall_mm < grid.spacing_mm.max() / 2:
        warnings.append("The derived wall is thinner than half a slice, so it has holes and its volume is too low.")
    origin = WallOrigin(DERIVED, clipped=False, thickness_mm=case.wall_mm)
    if case.chamber == LEFT_VENTRICLE:
        return _left_ventricles_wall(case, cavity, origin, warnings)
    wall = shell_around(cavity, grid.spacing_mm, case.wall_mm)
    if case.chamber.septum_mm > case.wall_mm:
        if case.septum is None:
            septum = septum_beyond(wall, cavity, grid.spacing_mm, case.wall_mm, case.chamber.septum_mm)
        else:
            septum = case.septum & shell_around(cavity, grid.spacing_mm, case.chamber.septum_mm)
        if np.count_nonzero(septum) * grid.voxel_ml >= SMALLEST_SEPTUM_ML:
            return wall | septum, replace(origin, septum_mm=case.chamber.septum_mm)
        warnings.append("The blood pool's shape shows no septum, so scar deep in the septum may be missed.")
    return wall, origin


def _left_ventricles_wall(
    case: Case, cavity: np.ndarray, origin: WallOrigin, warnings: list[str]
) -> tuple[np.ndarray, WallOrigin]:
    """It follows the image, unless a thickness was chosen."""
    spacing_mm = case.scan_grid.spacing_mm
    allowed = within_ventricle(cavity, spacing_mm)
    if not case.is_thickness_chosen:
        found = wall_to_epicardium(case.image, cavity, allowed, spacing_mm, case.wall_mm)
        if found:
            warnings.append("The wall's outer edge was found in the image. Check it where scar lies against fat.")
            return found[0], replace(origin, thickness_mm=found[1], follows_image=True)
    warnings.append("The wall's thickness is assumed. Where it is really thinner, fat can be taken for scar.")
    return shell_around(cavity, spacing_mm, case.wall_mm) & allowed, origin
