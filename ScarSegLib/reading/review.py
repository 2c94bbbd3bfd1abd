"""What one reader made of one case."""

import datetime
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..case.landmarks import Landmark
from ..errors import InputError
from ..image.volume import Volume
from ..scar.marking import Marking
from ..scar.scar import OK
from ..scar.segments import BLOOD, SCAR, WALL
from ..version import __version__

FORMAT_VERSION = 1

NEW, AUTOMATIC, CORRECTED, ACCEPTED, FLAGGED = "new", "automatic", "corrected", "accepted", "flagged"

_LONGEST_PAUSE_SECONDS = 120


@dataclass
class Notes:
    """`accepted` is the `checksum` of what the reader accepted, so that any later change withdraws it."""

    reader: str
    comment: str = ""
    flagged: bool = False
    accepted: str | None = None
    seconds: float = 0.0
    scan: str = ""  # a checksum of its intensities

    def tie_to(self, scan: Volume) -> None:
        """Work is filed by the case's name, which another patient may have in another list."""
        checksum = hashlib.sha256(scan.voxels[:, ::3, ::3].astype(np.float32).tobytes()).hexdigest()
        if self.scan not in ("", checksum):
            raise InputError(
                "The review under this case's name is of another scan. Choose another work folder, or move it away."
            )
        self.scan = checksum

    def count_time(self, since_last_action_seconds: float) -> None:
        """A coffee break is not reading time."""
        self.seconds += min(since_last_action_seconds, _LONGEST_PAUSE_SECONDS)


@dataclass(frozen=True, eq=False)
class Review:
    """`anatomy` is by role, on the scan's grid. `measured` is the marking's record with its present numbers.

    `inputs` is the `inputs_checksum` of the scan and the anatomy as they are now.
    """

    notes: Notes
    chamber: str
    anatomy: Mapping[str, Volume] = field(default_factory=dict)
    marking: Marking | None = None
    measured: dict[str, Any] | None = None
    inputs: str = ""
    landmarks: Sequence[Landmark] = ()

    @cached_property
    def checksum(self) -> str:
        masks = [self.marking.masks[style].voxels for style in (SCAR, WALL)] if self.marking else []
        content = b"".join(repr(mask.shape).encode() + np.packbits(mask).tobytes() for mask in masks)
        return hashlib.sha256(self.inputs.encode() + content).hexdigest()

    @cached_property
    def changes(self) -> dict[str, float]:
        return self.marking.changes() if self.marking else {}

    @property
    def is_out_of_date(self) -> bool:
        return self.marking is not None and self.marking.inputs != self.inputs

    @property
    def status(self) -> str:
        if self.notes.flagged:
            return FLAGGED
        if self.marking is None or self.is_out_of_date:
            return NEW
        if self.notes.accepted == self.checksum:
            return ACCEPTED
        return CORRECTED if self.marking.wall_is_edited or any(self.changes.values()) else AUTOMATIC

    def accept(self) -> None:
        if self.measured is None:
            raise InputError("There is no scar to accept yet. Click Apply.")
        if self.is_out_of_date:
            raise InputError("The scan or the anatomy has changed since this scar was found. Click Apply.")
        if self.measured["status"] != OK:
            raise InputError("The method could not judge this scan. Draw the scar yourself, or flag the case.")
        self.notes.flagged, self.notes.accepted = False, self.checksum

    def summary(self) -> dict[str, Any]:
        """Who changed what, for a report."""
        return {"status": self.status, "reader": self.notes.reader, "comment": self.notes.comment, **self.changes}

    def record(self) -> dict[str, Any]:
        """Everything but the voxels."""
        kept = ("automatic", "sensitivity", "wall_is_edited", "inputs", "key")
        return {
            "format_version": FORMAT_VERSION,
            "scarseg_version": __version__,
            "saved": datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds"),
            "status": self.status,
            "notes": vars(self.notes).copy(),
            "chamber": self.chamber,
            "result": None if self.is_out_of_date else self.measured,
            "has_blood_pool": bool(self.marking and self.marking.masks[BLOOD].voxels.size),
            "changes": self.changes,
            "landmarks": [[label, point_mm.tolist()] for label, point_mm in self.landmarks],
            "marking": self.marking and {name: getattr(self.marking, name) for name in kept},
        }
