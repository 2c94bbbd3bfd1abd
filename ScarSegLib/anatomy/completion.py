"""Finding in the scan what the user did not give. The user's own masks and landmarks always win."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..case.anatomy import Anatomy
from ..case.chambers import Chamber
from ..case.landmarks import INSIDE, OPENINGS, RV_INSERTION, points_by_key
from ..case.origin import FinderNote, Origin
from ..errors import NotAssessable
from ..image.grid import Grid
from ..image.volume import Volume, on_scan
from .finder import find_anatomy
from .finder.model import AnatomyModel

SEEN_IN_TRAINING = "The anatomy model was trained on this very scan, so the result says nothing of its accuracy."
_LANDMARKS: dict[str, set[str]] = {"la": set(OPENINGS), "lv": {RV_INSERTION}, "rv": set()}


class HeartNotFound(NotAssessable):
    def __init__(self, message: str, scan_grid: Grid) -> None:
        super().__init__(message)
        self.scan_grid = scan_grid


@dataclass(frozen=True)
class Finder:
    """`progress` is told what is being done, how many steps are done, and of how many."""

    model: AnatomyModel | None = None
    progress: Callable[[str, int, int], object] | None = None

    def completed(self, scan: Volume, chamber: Chamber, given: Anatomy, warnings: list[str]) -> Anatomy:
        """Without the blood pool, it raises `HeartNotFound`. With it, what cannot be found is derived as usual."""
        cavity = on_scan(scan.grid, given.parts("cavity")) if given.parts("cavity") else None
        try:
            found = self._found(scan, chamber, given, cavity)
        except NotAssessable as error:
            if cavity is None:
                raise HeartNotFound(scan.why_not_lge or str(error), scan.grid) from error
            warnings.append("Nothing more could be found in the scan around this blood pool.")
            return given
        if self.model and self.model.has_seen(scan):
            warnings.append(SEEN_IN_TRAINING)
        return given.joined_by(found)

    def _found(self, scan: Volume, chamber: Chamber, given: Anatomy, cavity: Volume | None) -> Anatomy:
        if self.model:
            self.model.check_fits(scan, chamber)
        found = find_anatomy(
            scan,
            chamber,
            inside_mm=points_by_key(given.landmarks).get(INSIDE),
            cavity=cavity,
            model=self.model.weights() if self.model else None,
            progress=self.progress,
        )
        masks = {"cavity": found.cavity, "wall": found.wall, "exclude": found.exclude, "septum": found.septum}
        return Anatomy(
            {role: [replace(mask, name="The anatomy that was found")] for role, mask in masks.items() if mask},
            [replace(one, origin=Origin.FOUND) for one in found.landmarks],
            dict.fromkeys(masks, Origin.FOUND),
            FinderNote(round(found.doubt, 3), self.model.sha256 if self.model else None),
        )


def for_chamber(anatomy: Anatomy, chamber: Chamber) -> Anatomy:
    """Without the landmarks that were found for another chamber, or for masks that are gone."""
    wanted = _LANDMARKS[chamber.key] if anatomy.parts("cavity", "wall") else set()
    return replace(
        anatomy, landmarks=[one for one in anatomy.landmarks if one.origin != Origin.FOUND or one.key in wanted]
    )


def lacks_something(anatomy: Anatomy, chamber: Chamber) -> bool:
    """Whoever gave a wall, or a thin wall's exclusions, has said what is to be measured. Nothing is found twice."""
    if not anatomy.parts("cavity", "wall"):
        return True
    found = anatomy.not_given()
    is_clipped = bool(anatomy.parts("exclude")) and chamber.key != "lv"
    was_completed = bool(found.masks) or any(one.key in _LANDMARKS[chamber.key] for one in found.landmarks)
    return not (anatomy.parts("wall") or is_clipped or was_completed)
