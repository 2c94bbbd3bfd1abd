"""All readers' work in a folder: as a table, as labelled cases, and as a consensus."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..case.mask_files import read_masks
from ..cohort.case_folder import folder_name
from ..cohort.case_list import ListedCase, read_case_list
from ..cohort.workers import Failure, Workers
from ..errors import InputError
from ..formats.results_table import ResultsTable
from ..measures.burden import MEASURES
from ..scar.segments import BLOOD, MANUAL, SCAR, WALL
from ..study.consensus import find_consensus
from ..study.consensus_files import save_consensus
from ..study.statistics import Row
from .reading_list import REVIEWS, ReadingList
from .review import ACCEPTED
from .review_file import SUFFIX, reading_name, review_record

EVALUATION = "evaluation"

Stored = tuple[Path, dict[str, Any]]  # a review's file and its record


def export_table(reading: ReadingList) -> Path:
    """A row for each reading of each case, and one with the automatic numbers for a case that nobody has read."""
    rows = []
    for case in reading.cases:
        own = [_row(case, one["status"], one["result"], _work(path, one)) for path, one in _reviews(reading, case)]
        unread = reading.automatic_progress(case)
        rows += own or [_row(case, unread.status, unread.result, {"comment": case.without_folders(unread.message)})]
    return ResultsTable(reading.folder, reading.cases[0].source, "reviews").save(rows)


def accepted_cases(reading: ReadingList) -> list[ListedCase]:
    """The accepted readings as a case list with a truth column for each. It is stored as accepted.csv."""
    rows = []
    for case in reading.cases:
        if accepted := _accepted(reading, case):
            files = {_rater(*found): f"./{found[0].relative_to(reading.folder).as_posix()}" for found in accepted}
            first, has_blood = next(iter(files.values())), accepted[0][1]["has_blood_pool"]
            rows.append(
                {
                    **{key: case.cells.get(key) for key in ("case", "patient", "series")},
                    "chamber": accepted[0][1]["chamber"],
                    "image": str(case.image),
                    "cavity": f"{first}:{BLOOD.name}" * has_blood,
                    "wall": f"{first}:{WALL.name}",
                    **{f"truth_{rater}": f"{file}:{SCAR.name}" for rater, file in files.items()},
                }
            )
    if not rows:
        raise InputError("No case has been accepted yet.")
    return read_case_list(ResultsTable(reading.folder, reading.cases[0].source, "accepted").save(rows))


def write_consensuses(reading: ReadingList, workers: Workers) -> int:
    """For each case that several readers accepted, into its folder. Returns how many."""
    shared = [case for case in accepted_cases(reading) if len(_first_readings(case)) > 1]
    if not shared:
        raise InputError("No case has been accepted by two readers yet.")
    for case, outcome in zip(
        shared, workers.map("Combining", _write_consensus, [(case,) for case in shared]), strict=True
    ):
        if isinstance(outcome, Failure):
            raise InputError(f"{case.name}: {outcome.message}")
    return len(shared)


def _write_consensus(case: ListedCase) -> None:
    files = [Path(case.mask(key)[0].rpartition(":")[0]) for key in _first_readings(case)]
    masks = [read_masks(f"{file}:{SCAR.name}") for file in files]
    searched = case.mask("wall") + case.mask("cavity") * (case.chamber == "rv")
    save_consensus(find_consensus(masks, read_masks(searched)), files[0].parents[2] / f"consensus{SUFFIX}")


def _first_readings(case: ListedCase) -> list[str]:
    """One for each reader, who would otherwise outvote the others: the first blinded one, if there is any."""
    by_reader: dict[str, str] = {}
    for key in sorted((key for key, cell in case.cells.items() if cell), key=lambda key: (".blinded_" not in key, key)):
        if match := re.fullmatch(r"truth_(.+?)(\.blinded_\d+)?", key):
            by_reader.setdefault(match[1], key)
    return sorted(by_reader.values())


def _reviews(reading: ReadingList, case: ListedCase) -> Iterator[Stored]:
    for path in sorted((reading.folder / folder_name(case.name) / REVIEWS).glob(f"*/*{SUFFIX}")):
        if re.fullmatch(r"review|blinded-\d+", reading_name(path)) and (record := review_record(path)):
            yield path, record


def _accepted(reading: ReadingList, case: ListedCase) -> list[Stored]:
    return [(path, record) for path, record in _reviews(reading, case) if record["status"] == ACCEPTED]


def _rater(path: Path, record: dict[str, Any]) -> str:
    """In a column's name, only a repeat may follow an underscore."""
    name = re.sub(r"[\s_-]", ".", record["notes"]["reader"].lower())
    return name + reading_name(path).replace("review", "").replace("blinded-", ".blinded_")


def _work(path: Path, record: dict[str, Any]) -> Row:
    notes, automatic = record["notes"], record["marking"]["automatic"] if record["marking"] else {}
    if automatic.get("method") == MANUAL:  # an empty start is no automatic finding of 0 %
        automatic = {}
    return {
        "reader": notes["reader"],
        "reading": reading_name(path),
        **{f"automatic_{key}": automatic.get(key) for key in ("scar_percent", "scar_ml")},
        **record["changes"],
        "sensitivity": record["marking"] and record["marking"]["sensitivity"],
        "seconds": round(notes["seconds"]),
        "comment": notes["comment"],
    }


def _row(case: ListedCase, status: str, result: dict[str, Any] | None, work: Row) -> Row:
    result = result or {}
    row = {
        "case": case.name,
        "chamber": result.get("chamber", case.chamber),
        "reader": None,
        "status": status,
        **{key: result.get(key) for key in (*MEASURES, "method", "message")},
        **work,
    }
    return case.with_carried(row)
