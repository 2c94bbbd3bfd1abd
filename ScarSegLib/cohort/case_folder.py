"""One case's folder: its result, and where its readers' work lies."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..case import version_1
from ..case.anatomy import Anatomy
from ..case.mask_files import read_masks
from ..errors import InputError
from ..formats.images import Canvas, read_image, write_image
from ..formats.safe_writing import Writers, checksum_of, is_cut_short, write_folder
from ..formats.seg_nrrd import write_segment
from ..image.grid import Grid
from ..image.volume import Volume, on_scan
from ..measures.heart import Heart
from ..measures.registry import examine
from ..scar.record import Record, Verdict
from ..scar.scar import Scar
from ..scar.segments import AUTOMATIC_SCAR, BLOOD, REFERENCE, SCAR, WALL, tags_of
from .anatomy_files import anatomy_writers, read_found
from .case_list import comparable
from .extras import REPORT, THUMBNAIL, Extras, Source, extra_writers, report_writers

_RECORD, _MASK, _PROBABILITY = "result.json", "scar.nii.gz", "probability.nii.gz"
_SEGMENTS = {SCAR: "scar.seg.nrrd", WALL: "wall.seg.nrrd", REFERENCE: "reference.seg.nrrd"}
_REVIEWS, _REVIEW_NAME = "reviews", re.compile(r"(review|blinded-\d+)\.seg\.nrrd")
_JOB = "batch_sha256"
# What no folder's name may hold on Windows, dots and spaces at its ends, and names that are taken.
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"/\\|?*%]|^\.|[. ]$'
    r"|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)|(results|reviews|accepted).*\.csv$|cohort\.html$).",
    re.I,
)


@dataclass(frozen=True)
class StoredResult:
    """result.json. `checksums` are of the files as they were written, by name."""

    folder: Path
    record: Record
    checksums: Mapping[str, str]
    job: str | None

    def has(self, name: str) -> bool:
        return name in self.checksums and (self.folder / name).is_file()

    @property
    def is_whole(self) -> bool:
        return all(map(self.has, self.checksums))

    def edited_files(self) -> list[str]:
        return [
            name for name in filter(self.has, self.checksums) if checksum_of(self.folder / name) != self.checksums[name]
        ]


@dataclass(frozen=True)
class CaseFolder:
    path: Path

    @classmethod
    def named(cls, case: str, parent: Path) -> Self:
        return cls(parent / folder_name(case))

    @property
    def report(self) -> Path:
        return self.path / REPORT

    @property
    def thumbnail(self) -> Path:
        return self.path / THUMBNAIL

    @property
    def consensus(self) -> Path:
        return self.path / "consensus.seg.nrrd"

    def review(self, reader: str, name: str) -> Path:
        return self.path / _REVIEWS / folder_name(comparable(reader)) / f"{name}.seg.nrrd"

    def reviews(self) -> list[Path]:
        """Every reader's, without the work that was set aside."""
        return sorted(path for path in (self.path / _REVIEWS).glob("*/*") if _REVIEW_NAME.fullmatch(path.name))

    def has_result(self) -> bool:
        return (self.path / _RECORD).is_file() and not is_cut_short(self.path / _RECORD)

    def stored(self) -> StoredResult | None:
        if not self.has_result():
            return None
        try:
            content = json.loads((self.path / _RECORD).read_bytes())
            return StoredResult(self.path, Record.from_json(content), content["files"], content.get(_JOB))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(f"{self.path / _RECORD}: it was edited, or is not ScarSeg's. Move it away.") from error

    def found_anatomy(self) -> Anatomy | None:
        stored = self.stored()
        return read_found(self.path, stored.record) if stored and stored.record.finder else None

    def scar_of(self, prepared: PreparedCase) -> Scar | None:
        """The stored scar, with any correction to its files; None unless it is of this very case, in this place."""
        case, stored = prepared.case, self.stored()
        if stored is None or stored.record.chamber != case.chamber.key:
            return None
        edited = stored.edited_files()
        # Of the scar's two copies, the reader may have corrected or deleted either.
        copies = sorted(filter(stored.has, [_MASK, _SEGMENTS[SCAR]]), key=lambda name: name not in edited)
        if not copies:
            return None
        names = {**_SEGMENTS, SCAR: copies[0], AUTOMATIC_SCAR: copies[-1]}
        files = {part: read_masks([str(self.path / name)]) for part, name in names.items() if stored.has(name)}
        if not _is_of(prepared, stored.record, files[AUTOMATIC_SCAR][0]):
            return None
        masks = {
            part: Volume(mask, case.grid).trimmed()
            for part, mask in {WALL: prepared.wall, BLOOD: prepared.cavity}.items()
        }
        masks |= {part: on_scan(case.scan_grid, read) for part, read in files.items()}
        probability = read_image(self.path / _PROBABILITY) if stored.has(_PROBABILITY) else None
        record = replace(stored.record, findings=None)  # they would not follow the corrections
        return Scar(record, masks, probability, record.sensitivity, _SEGMENTS[WALL] in edited, found_in=prepared)

    def save(
        self,
        scar: Scar,
        heart: Heart,
        extras: Extras,
        source: Source,
        verdict: Verdict | None = None,
        job: str | None = None,
    ) -> Record:
        """The scar as it is now. The detailed measures are taken for a report, an export or landmarks."""
        record = replace(scar.now, review=verdict)
        is_examined = record.burden and (extras.report or extras.exports or heart.landmarks)
        examination = examine(heart, extras.cuts) if is_examined else None
        writers = {
            **_mask_writers(scar, heart, record),
            **anatomy_writers(scar.prepared),
            **extra_writers(scar, record, heart, examination, extras, source),
        }
        record = replace(record, findings=examination.record() if examination else None)
        return self._write(writers, record, job)

    def save_unfound(self, record: Record, scan_grid: Grid, extras: Extras, source: Source, job: str | None) -> Record:
        """An empty mask, and why the chamber was not found."""
        empty = Volume(np.zeros(scan_grid.shape, bool), scan_grid)
        writers = {
            _MASK: partial(write_image, empty),
            _SEGMENTS[SCAR]: partial(write_segment, empty, SCAR, tags_of(SCAR, record)),
        }
        return self._write({**writers, **report_writers(record, None, None, extras, source)}, record, job)

    def _write(self, writers: Writers, record: Record, job: str | None) -> Record:
        write_folder(self.path, writers, _RECORD, record.as_json() | ({_JOB: job} if job else {}))
        return record


def save_result(
    result: Scar, folder: str | Path, extras: Extras | None = None, source: Source | None = None
) -> dict[str, Any]:
    """Write the masks, result.json and the extras (docs/formats.md). Returns the record."""
    return CaseFolder(Path(folder)).save(result, result.heart, extras or Extras(), source or Source()).as_json()


def folder_name(case: str) -> str:
    """The case's name, with each character that is unsafe in a folder's name written as %XX."""
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", case)


def _is_of(prepared: PreparedCase, record: Record, mask: Volume) -> bool:
    """For version 1, the grid of the stored mask tells where the scan lay."""
    case = prepared.case
    return record.input_sha256 == case.fingerprint or (
        record.input_sha256 == version_1.result_checksum(case)
        and np.allclose(mask.whole_grid.affine, case.scan_grid.affine, atol=0.01)
    )


def _mask_writers(scar: Scar, heart: Heart, record: Record) -> Writers:
    canvas = Canvas(heart.scan_grid)
    masks = {
        part: Volume(scar.masks[part].sampled_on(heart.grid), heart.grid, cut_from=heart.scan_grid)
        for part in _SEGMENTS
        if part in scar.masks
    }
    masks[SCAR] = replace(masks[SCAR], made_by=frozenset([] if record.is_manual else [record.method]))
    writers = {_MASK: partial(write_image, masks[SCAR], canvas=canvas)}
    for part, mask in masks.items():
        writers[_SEGMENTS[part]] = partial(write_segment, mask, part, tags_of(part, record), canvas=canvas)
    if scar.probability:
        writers[_PROBABILITY] = partial(write_image, scar.probability)
    return writers
