"""Segmenting every case of a list into a folder of its own, so that a stopped run can continue."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..checks import check_thickness
from ..io.batches import BatchNote, relative_path
from ..io.case_list import MASK_COLUMNS, ListedCase, comparable
from ..io.findings import REPORT, THUMBNAIL, Extras, Source
from ..io.folder import edited_files, locked, write_file
from ..io.images import source_files
from ..io.masks import split_part
from ..io.results import RECORD, save_result
from ..io.results_table import ResultsTable
from ..measures.burden import MEASURES
from ..measures.findings import as_columns
from ..methods.model import Model
from ..methods.registry import DEFAULT_METHOD, find_method
from ..pipeline import segment, settings_for
from ..report.cohort import cohort_page
from ..result import FAILED
from ..study.statistics import Row
from ..version import __version__
from .workers import Failure, Workers

NOT_RUN = "not run"
COHORT_PAGE = "cohort.html"
_STAMP = "batch_sha256"
_SAVE_SECONDS = 10
# What no folder's name may hold on Windows, dots and spaces at its ends, and names that are taken.
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"/\\|?*%]|^\.|[. ]$'
    r"|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)|(results|reviews|accepted).*\.csv$|cohort\.html$).",
    re.I,
)


@dataclass(frozen=True)
class Analysis:
    """What is done to each case. `anatomy` holds keywords of `load_case`, such as `wall_mm`."""

    method: str = DEFAULT_METHOD
    parameters: Mapping[str, Any] = field(default_factory=dict)
    model: Model | None = None
    anatomy: Mapping[str, Any] = field(default_factory=dict)
    extras: Extras = field(default_factory=Extras)


@dataclass(frozen=True)
class Batch:
    rows: list[Row]
    table: Path
    reused: int  # cases that an earlier run had finished
    notes: list[str]


def run_batch(
    cases: Sequence[ListedCase], folder: str | Path, analysis: Analysis | None = None, workers: Workers | None = None
) -> Batch:
    folder, analysis = Path(folder).absolute(), analysis or Analysis()
    chamber = analysis.model.chamber if analysis.model else cases[0].chamber
    settings_for(find_method(analysis.method), chamber, analysis.parameters, analysis.model)
    check_thickness(analysis.anatomy.get("wall_mm"), wall_is_given=False)
    rows, reused = [_row(case, {"status": NOT_RUN}) for case in cases], 0
    tasks = [(case, analysis, folder / folder_name(case.name)) for case in cases]
    with locked(folder):
        table, saved = ResultsTable(folder, cases[0].source), time.monotonic()
        try:
            for index, outcome in (workers or Workers()).as_finished("Segmenting", segment_into, tasks):
                if isinstance(outcome, Failure):
                    message = cases[index].without_folders(outcome.message.replace(f"{tasks[index][2]}{os.sep}", ""))
                    outcome = {"status": FAILED, "message": message}, False
                rows[index], reused = _row(cases[index], outcome[0]), reused + outcome[1]
                if time.monotonic() - saved > _SAVE_SECONDS + len(rows) / 1000:
                    table.save_if_possible(rows)
                    saved = time.monotonic()
        except BaseException:
            table.save_if_possible(rows)
            raise
        finally:
            with contextlib.suppress(OSError):
                _note(cases[0], analysis, rows, folder).save(folder)
        if analysis.extras.report:
            write_file(
                folder / COHORT_PAGE,
                cohort_page(rows, (_report_of(row, folder) for row in rows)).encode(errors="replace"),
            )
        return Batch(rows, table.save(rows), reused, table.notes)


def folder_name(case: str) -> str:
    """The case's name, with each character that is unsafe in a folder's name written as %XX."""
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", case)


def segment_into(listed: ListedCase, analysis: Analysis, folder: Path) -> tuple[dict[str, Any], bool]:
    """The case's record, and whether it was there already."""
    stamp = _stamp(listed, analysis)
    record = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).is_file() else {}
    if record.get(_STAMP) == stamp and all((folder / name).exists() for name in record["files"]):
        notes = [f"{name} was edited; these numbers are the automatic ones." for name in edited_files(folder, record)]
        return {**record, "warnings": [*record["warnings"], *notes]}, True
    result = segment(listed.load(**analysis.anatomy), analysis.method, analysis.model, **analysis.parameters)
    source = Source(listed.name, listed.image, listed.cells.get("series"))
    return save_result(result, folder, analysis.extras, source, **{_STAMP: stamp}), False


def _report_of(row: Row, folder: Path) -> tuple[str, bytes] | None:
    own = folder_name(row["case"])
    return None if row["status"] == FAILED else (f"{own}/{REPORT}", (folder / own / THUMBNAIL).read_bytes())


def _note(first: ListedCase, analysis: Analysis, rows: Sequence[Row], folder: Path) -> BatchNote:
    failures = {row["case"]: row["message"] for row in rows if row["status"] == FAILED}
    return BatchNote(relative_path(first.source, folder), first.chamber, dict(analysis.anatomy), failures)


def _stamp(listed: ListedCase, analysis: Analysis) -> str:
    """Changes with the inputs' content, the settings and the version, but not when files are moved or touched."""
    parts = {role: list(map(split_part, listed.mask(role))) for role in MASK_COLUMNS}
    method = find_method(analysis.method)
    settings = [
        __version__,
        [listed.chamber, listed.cells.get("series") or ""],
        {role: [choice for _, choice in own] for role, own in parts.items()},
        [method.name, settings_for(method, listed.chamber, analysis.parameters, analysis.model).values()],
        [analysis.model and analysis.model.summary(), vars(analysis.extras), analysis.extras.report and listed.name],
        {key: value for key, value in analysis.anatomy.items() if value},
    ]
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for path in [listed.image, *(Path(file) for own in parts.values() for file, _ in own)]:
        if path.is_file() and len(source_files(path)) > 2:  # which DICOM file is named decides the series
            digest.update(comparable(path.name).encode(errors="replace"))
        for file in source_files(path) if path.exists() else ():
            with file.open("rb") as stream:
                while chunk := stream.read(2**20):
                    digest.update(chunk)
    digest.update(listed.landmarks.read_bytes() if listed.landmarks and listed.landmarks.is_file() else b"")
    return digest.hexdigest()


def _row(case: ListedCase, record: Mapping[str, Any]) -> Row:
    ranges, difficulty = record.get("range") or {}, record.get("difficulty") or {}
    row = {
        "case": case.name,
        "chamber": case.chamber,
        **{key: record.get(key) for key in ("status", "message", *MEASURES)},
        **{
            f"{key}_{end}": value
            for key in ("scar_percent", "scar_ml")
            for end, value in zip(("low", "high"), ranges.get(key, [None, None]))
        },
        "difficulty": difficulty.get("score"),
        "difficulty_reason": difficulty.get("reason"),
        "wall_source": record.get("wall", {}).get("source"),
        "method": record.get("method"),
        "warnings": " ".join(record.get("warnings", ())),
        **(as_columns(record["findings"]) if record.get("findings") else {}),
    }
    return case.with_carried(row)
