"""Segmenting every case of a list, and the table of their results."""

import contextlib
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..case.checks import check_thickness
from ..formats.results_table import ResultsTable
from ..formats.safe_writing import locked, write_file
from ..measures.burden import MEASURES
from ..measures.findings import as_columns
from ..methods.registry import find_method
from ..report.cohort import cohort_page
from ..scar.pipeline import settings_for
from ..scar.scar import FAILED
from ..study.statistics import Row
from .batch_note import BatchNote, relative_path
from .case_folder import Analysis, folder_name, segment_into
from .case_list import ListedCase
from .extras import REPORT, THUMBNAIL
from .workers import Failure, Workers

NOT_RUN = "not run"
COHORT_PAGE = "cohort.html"
_SAVE_SECONDS = 10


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


def _report_of(row: Row, folder: Path) -> tuple[str, bytes] | None:
    own = folder_name(row["case"])
    return None if row["status"] == FAILED else (f"{own}/{REPORT}", (folder / own / THUMBNAIL).read_bytes())


def _note(first: ListedCase, analysis: Analysis, rows: Sequence[Row], folder: Path) -> BatchNote:
    failures = {row["case"]: row["message"] for row in rows if row["status"] == FAILED}
    return BatchNote(relative_path(first.source, folder), first.chamber, dict(analysis.anatomy), failures)


def _row(case: ListedCase, record: Mapping[str, Any]) -> Row:
    ranges, difficulty = record.get("range") or {}, record.get("difficulty") or {}
    row = {
        "case": case.name,
        "chamber": case.chamber,
        **{key: record.get(key) for key in ("status", "message", *MEASURES)},
        **{
            f"{key}_{end}": value
            for key in ("scar_percent", "scar_ml")
            for end, value in zip(("low", "high"), ranges.get(key, [None, None]), strict=True)
        },
        "difficulty": difficulty.get("score"),
        "difficulty_reason": difficulty.get("reason"),
        "wall_source": record.get("wall", {}).get("source"),
        "method": record.get("method"),
        "warnings": " ".join(record.get("warnings", ())),
        **(as_columns(record["findings"]) if record.get("findings") else {}),
    }
    return case.with_carried(row)
