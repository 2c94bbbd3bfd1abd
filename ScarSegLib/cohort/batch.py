"""Segmenting every case of a list, and the table of their results."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..case.checks import check_thickness
from ..formats.results_table import ResultsTable
from ..formats.safe_writing import locked, write_file
from ..formats.tables import Row
from ..measures.burden import BURDEN
from ..measures.registry import as_columns
from ..methods.registry import find_method
from ..report.cohort import cohort_page
from ..report.summary import found_parts
from ..scar.pipeline import checked_parameters
from ..scar.record import Record, Status
from .analysis import Analysis, segment_into
from .batch_note import BatchNote, relative_path
from .case_folder import CaseFolder
from .case_list import ListedCase
from .workers import Failure, Workers

COHORT_PAGE = "cohort.html"
_SAVE_SECONDS = 10
_COLUMNS = (
    *("status", "message", *BURDEN, "scar_percent_low", "scar_percent_high", "scar_ml_low", "scar_ml_high"),
    *("difficulty", "difficulty_reason", "wall_source", "found", "method", "warnings"),
)


@dataclass(frozen=True)
class Batch:
    rows: list[Row]
    table: Path
    reused: int  # cases that an earlier run had finished
    notes: list[str]
    failures: dict[str, Failure]  # by case, with the paths that the rows leave out


def run_batch(
    cases: Sequence[ListedCase], folder: str | Path, analysis: Analysis | None = None, workers: Workers | None = None
) -> Batch:
    folder, analysis = Path(folder).absolute(), analysis or Analysis()
    chamber = analysis.model.chamber if analysis.model else cases[0].chamber
    checked_parameters(find_method(analysis.method), chamber, analysis.parameters, analysis.model)
    check_thickness(analysis.anatomy.get("wall_mm"), wall_is_given=False)
    rows, reused = [_row(case, None, Status.NOT_RUN) for case in cases], 0
    tasks = [(case, analysis, CaseFolder.named(case.name, folder)) for case in cases]
    failures = {}
    with locked(folder):
        table, saved = ResultsTable(folder, cases[0].source), time.monotonic()
        try:
            for index, outcome in (workers or Workers()).as_finished("Segmenting", segment_into, tasks):
                if isinstance(outcome, Failure):
                    message = cases[index].without_paths(outcome.message, tasks[index][2].path)
                    failures[cases[index].name] = outcome
                    rows[index] = _row(cases[index], None, Status.FAILED, message)
                else:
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
        return Batch(rows, table.save(rows), reused, table.notes, failures)


def _report_of(row: Row, folder: Path) -> tuple[str, bytes] | None:
    own = CaseFolder.named(row["case"], folder)
    return (
        None
        if row["status"] == Status.FAILED
        else (own.report.relative_to(folder).as_posix(), own.thumbnail.read_bytes() if own.thumbnail.exists() else b"")
    )


def _note(first: ListedCase, analysis: Analysis, rows: Sequence[Row], folder: Path) -> BatchNote:
    failures = {row["case"]: row["message"] for row in rows if row["status"] == Status.FAILED}
    return BatchNote(relative_path(first.source, folder), first.chamber, dict(analysis.anatomy), failures)


def _row(case: ListedCase, record: Record | None, status: Status | None = None, message: str | None = None) -> Row:
    """With a record, or else with a status of its own."""
    row: Row = {"case": case.name, "chamber": case.chamber, **dict.fromkeys(_COLUMNS)}
    row |= _cells(record) if record else {"status": status, "message": message, "warnings": ""}
    return case.with_carried(row)


def _cells(record: Record) -> Row:
    cells = {
        "status": record.status,
        "message": record.message,
        **record.numbers,
        "wall_source": record.wall and record.wall.source,
        "found": ", ".join(found_parts(record)),
        "method": record.method,
        "warnings": " ".join(record.warnings),
        **as_columns(record.findings or {}),
    }
    for key, (low, high) in (record.range or {}).items():
        cells |= {f"{key}_low": low, f"{key}_high": high}
    if record.difficulty:
        cells |= {"difficulty": record.difficulty.score, "difficulty_reason": record.difficulty.reason}
    return cells
