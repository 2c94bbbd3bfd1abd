"""All of a scar but its voxels, as stored in result.json, in a review and in a Slicer scene. It names no file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum
from typing import Any, Self

from ..anatomy.prepare import WallOrigin
from ..case.chambers import CHAMBERS
from ..case.origin import FinderNote
from ..errors import InputError
from ..measures.burden import BURDEN, DENSITY_G_PER_ML, Burden
from ..methods.model import ModelSummary
from ..methods.parameters import Value
from ..version import __version__

FORMAT_VERSION = 2
MANUAL = "manual"  # in place of a method


class Status(StrEnum):
    OK = "ok"
    NOT_ASSESSABLE = "not assessable"
    FAILED = "failed"
    NOT_RUN = "not run"


class Stage(StrEnum):
    """How far a reader has come with a case."""

    NEW = "new"
    UNTOUCHED = "automatic"
    CORRECTED = "corrected"
    ACCEPTED = "accepted"
    FLAGGED = "flagged"
    FAILED = "failed"


@dataclass(frozen=True)
class Difficulty:
    score: float
    reason: str


@dataclass(frozen=True)
class Verdict:
    """Who changed what, for a report."""

    status: Stage
    reader: str
    comment: str
    added_ml: float
    removed_ml: float


@dataclass(frozen=True, kw_only=True)
class Record:
    """If the scan is not assessable, `message` says why, and there is no burden."""

    chamber: str
    method: str
    parameters: Mapping[str, Value]
    model: ModelSummary | None = None
    message: str | None
    burden: Burden | None = None
    range: Mapping[str, list[float]] | None = None  # the likely ends of scar_percent and scar_ml
    difficulty: Difficulty | None = None
    anatomy: Mapping[str, str] = field(default_factory=dict)  # the `Origin` of each mask and landmark
    finder: FinderNote | None = None
    wall: WallOrigin | None = None  # None if the chamber was not found
    alignment: Mapping[str, float] | None = None
    spacing_mm: list[float]  # in a file's axis order, as is `slice_axis`
    slice_axis: int
    details: Mapping[str, Any] = field(default_factory=dict)
    input_sha256: str | None = None
    doubt: str | None = None  # why these numbers are not to be trusted
    notes: tuple[str, ...] = ()
    why_empty: str | None = None  # the warning for as long as the method's scar is empty
    edited: tuple[str, ...] = ()  # "scar" and "wall"
    review: Verdict | None = None
    findings: Mapping[str, Any] | None = None  # by measure
    scarseg_version: str = __version__

    @property
    def status(self) -> Status:
        return Status.NOT_ASSESSABLE if self.message else Status.OK

    @property
    def is_manual(self) -> bool:
        return self.method == MANUAL

    @property
    def sensitivity(self) -> float | None:
        return float(self.parameters["sensitivity"]) if "sensitivity" in self.parameters else None

    @property
    def headline(self) -> str:
        return CHAMBERS[self.chamber].headline

    @property
    def numbers(self) -> dict[str, Any]:
        """The burden by its keys, each None if there is none."""
        return asdict(self.burden) if self.burden else dict.fromkeys(BURDEN)

    @property
    def warnings(self) -> tuple[str, ...]:
        is_empty = self.burden is not None and not self.burden.scar_ml and "scar" not in self.edited
        return tuple(filter(None, [self.doubt, *self.notes, self.why_empty if is_empty else None]))

    def as_json(self) -> dict[str, Any]:
        rest = {key: value for key, value in asdict(self).items() if key not in ("burden", "notes")}
        return {
            "format_version": FORMAT_VERSION,
            "status": self.status.value,
            "headline": self.headline,
            **self.numbers,
            "density_g_per_ml": DENSITY_G_PER_ML,
            "warnings": list(self.warnings),
            **rest,
            "edited": list(self.edited),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError("The result was written by a newer ScarSeg. Upgrade this one.")
        stored = _from_version_1(stored) if stored["format_version"] == 1 else stored
        review, passing = stored["review"], (stored["doubt"], stored["why_empty"])
        typed: dict[str, Any] = {
            "model": stored["model"] and ModelSummary(**stored["model"]),
            "burden": None if stored["message"] else Burden(**{key: stored[key] for key in BURDEN}),
            "difficulty": stored["difficulty"] and Difficulty(**stored["difficulty"]),
            "finder": stored["finder"] and FinderNote(**stored["finder"]),
            "wall": stored["wall"] and WallOrigin(**stored["wall"]),
            "notes": tuple(warning for warning in stored["warnings"] if warning not in passing),
            "edited": tuple(stored["edited"]),
            "review": review and Verdict(**{**review, "status": Stage(review["status"])}),
        }
        return cls(**{one.name: stored[one.name] for one in fields(cls) if one.name not in typed}, **typed)


def _from_version_1(stored: Mapping[str, Any]) -> dict[str, Any]:
    """It told its warnings apart by their words."""
    starts = {"doubt": "Do not trust these numbers: the method", "why_empty": "No scar found"}
    passing = {key: next((one for one in stored["warnings"] if one.startswith(starts[key])), None) for key in starts}
    return {"anatomy": {}, "finder": None, "edited": [], "review": None, "findings": None, **passing, **stored}
