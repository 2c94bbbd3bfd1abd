"""What one reader made of one case."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..case import version_1
from ..case.anatomy import Anatomy
from ..case.identity import fingerprint, fingerprint_in_place
from ..errors import InputError
from ..image.volume import Volume
from ..scar.record import Stage, Verdict
from ..scar.scar import Scar
from ..scar.segments import SCAR, WALL

_LONGEST_PAUSE_SECONDS = 120


@dataclass
class Notes:
    """`accepted` is the `checksum` of what the reader accepted, so that any later change withdraws it."""

    reader: str
    comment: str = ""
    flagged: bool = False
    accepted: str | None = None
    seconds: float = 0.0
    scan: str = ""  # the fingerprint of its middle slice

    def count_time(self, since_last_action_seconds: float) -> None:
        """A coffee break is not reading time."""
        self.seconds += min(since_last_action_seconds, _LONGEST_PAUSE_SECONDS)


@dataclass(frozen=True, eq=False)
class Review:
    """`anatomy` has one part for each role, on the scan's grid. `inputs` is its `fingerprint` with the scan."""

    notes: Notes
    chamber: str
    anatomy: Anatomy = field(default_factory=Anatomy)
    scar: Scar | None = None
    inputs: str = ""

    @cached_property
    def checksum(self) -> str:
        masks = [self.scar.masks[style].voxels for style in (SCAR, WALL)] if self.scar else []
        content = b"".join(repr(mask.shape).encode() + np.packbits(mask).tobytes() for mask in masks)
        return hashlib.sha256(self.inputs.encode() + content).hexdigest()

    @property
    def is_out_of_date(self) -> bool:
        return self.scar is not None and self.scar.inputs != self.inputs

    @property
    def status(self) -> Stage:
        if self.notes.flagged:
            return Stage.FLAGGED
        if self.scar is None or self.is_out_of_date:
            return Stage.NEW
        if self.notes.accepted == self.checksum:
            return Stage.ACCEPTED
        return Stage.CORRECTED if self.scar.wall_is_edited or any(self.scar.changes_ml) else Stage.UNTOUCHED

    @property
    def verdict(self) -> Verdict:
        return Verdict(
            self.status, self.notes.reader, self.notes.comment, *(self.scar.changes_ml if self.scar else (0, 0))
        )

    def accept(self) -> None:
        if self.scar is None:
            raise InputError("There is no scar to accept yet. Click Apply.")
        if self.is_out_of_date:
            raise InputError("The scan or the anatomy has changed since this scar was found. Click Apply.")
        if self.scar.burden is None:
            raise InputError("The method could not judge this scan. Draw the scar yourself, or flag the case.")
        self.notes.flagged, self.notes.accepted = False, self.checksum

    def tie_to(self, scan: Volume) -> None:
        """Work is filed by the case's name, which another patient may have in another list, and by position."""
        middle = len(scan.voxels) // 2
        own = fingerprint_in_place(scan.cropped((slice(middle, middle + 1), *scan.box[1:])), Anatomy())
        if self.notes.scan not in ("", own) and not self._is_version_1_of(scan):
            raise InputError(
                "The review under this case's name is of another scan, or the scan has moved. Choose another work "
                "folder, or move the review away."
            )
        self.notes.scan = own

    def _is_version_1_of(self, scan: Volume) -> bool:
        is_in_place = self.inputs in ("", fingerprint(scan, self.anatomy))
        return is_in_place and self.notes.scan == version_1.review_checksum(scan)
