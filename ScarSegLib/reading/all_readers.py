"""All readers' work in a folder: as a table, as labelled cases, and as a consensus."""

import re
from dataclasses import replace
from pathlib import Path

from ..case.anatomy import ROLES
from ..case.chambers import CHAMBERS
from ..case.mask_files import read_masks
from ..cohort.case_folder import CaseFolder
from ..cohort.case_list import ListedCase, read_case_list
from ..cohort.workers import Failure, Workers
from ..errors import InputError
from ..formats.results_table import ResultsTable
from ..formats.tables import Row
from ..measures.burden import BURDEN
from ..scar.record import Record, Stage
from ..scar.segments import BLOOD, SCAR, WALL
from ..study.consensus import find_consensus
from ..study.consensus_files import save_consensus
from .reading_list import ReadingList
from .review_file import SavedReview, review_name, saved_review

EVALUATION = "evaluation"


def export_table(reading_list: ReadingList) -> Path:
    """A row for each reading of each case, and one with the automatic numbers for a case that nobody has read."""
    rows = []
    for case in reading_list.cases:
        own = [_row(case, one.status, one.result, _work(one)) for one in _reviews(reading_list, case)]
        unread = reading_list.automatic_progress(case)
        rows += own or [_row(case, unread.status, unread.result, {"comment": case.without_paths(unread.message)})]
    return ResultsTable(reading_list.folder, reading_list.cases[0].source, "reviews").save(rows)


def accepted_cases(reading_list: ReadingList) -> list[ListedCase]:
    """The accepted readings as a case list with a truth column for each. It is stored as accepted.csv."""
    rows: list[Row] = []
    for case in reading_list.cases:
        if accepted := [one for one in _reviews(reading_list, case) if one.status == Stage.ACCEPTED]:
            files = {_rater(one): f"./{one.path.relative_to(reading_list.folder).as_posix()}" for one in accepted}
            first = next(iter(files.values()))
            rows.append(
                {
                    **{key: case.cells.get(key) for key in ("case", "patient", "series")},
                    "chamber": accepted[0].chamber,
                    "image": str(case.image),
                    "cavity": f"{first}:{BLOOD.name}" if accepted[0].has_blood_pool else "",
                    "wall": f"{first}:{WALL.name}",
                    **{f"truth_{rater}": f"{file}:{SCAR.name}" for rater, file in files.items()},
                }
            )
    if not rows:
        raise InputError("No case has been accepted yet.")
    return read_case_list(ResultsTable(reading_list.folder, reading_list.cases[0].source, "accepted").save(rows))


def accepted_anatomies(reading_list: ReadingList) -> list[ListedCase]:
    """With each blood pool whole, as it was before veins and valves were left out."""
    return [
        replace(case, cells={**case.cells, "cavity": case.cells["cavity"].replace(BLOOD.name, ROLES["cavity"].name)})
        for case in accepted_cases(reading_list)
    ]


def write_consensuses(reading_list: ReadingList, workers: Workers) -> int:
    """For each case that several readers accepted, into its folder. Returns how many."""
    shared = [case for case in accepted_cases(reading_list) if len(_first_readings(case)) > 1]
    if not shared:
        raise InputError("No case has been accepted by two readers yet.")
    for case, outcome in zip(
        shared,
        workers.map(
            "Combining", _write_consensus, [(case, CaseFolder.named(case.name, reading_list.folder)) for case in shared]
        ),
        strict=True,
    ):
        if isinstance(outcome, Failure):
            raise InputError(f"{case.name}: {outcome.message}")
    return len(shared)


def _write_consensus(case: ListedCase, folder: CaseFolder) -> None:
    masks = [read_masks(case.mask(key)) for key in _first_readings(case)]
    searched = case.mask("wall") + (case.mask("cavity") if CHAMBERS[case.chamber].has_trabecular_scar else [])
    save_consensus(find_consensus(masks, read_masks(searched)), folder.consensus)


def _first_readings(case: ListedCase) -> list[str]:
    """One for each reader, who would otherwise outvote the others: the first blinded one, if there is any."""
    by_reader: dict[str, str] = {}
    for key in sorted((key for key, cell in case.cells.items() if cell), key=lambda key: (".blinded_" not in key, key)):
        if match := re.fullmatch(r"truth_(.+?)(\.blinded_\d+)?", key):
            by_reader.setdefault(match[1], key)
    return sorted(by_reader.values())


def _reviews(reading_list: ReadingList, case: ListedCase) -> list[SavedReview]:
    return list(filter(None, map(saved_review, CaseFolder.named(case.name, reading_list.folder).reviews())))


def _rater(review: SavedReview) -> str:
    """In a column's name, only a repeat may follow an underscore."""
    name = re.sub(r"[\s_-]", ".", review.notes.reader.lower())
    return name + review_name(review.path).replace("review", "").replace("blinded-", ".blinded_")


def _work(review: SavedReview) -> Row:
    # An empty start is no automatic finding of 0 %.
    automatic = review.automatic.numbers if review.automatic and not review.automatic.is_manual else {}
    return {
        "reader": review.notes.reader,
        "reading": review_name(review.path),
        **{f"automatic_{key}": automatic.get(key) for key in ("scar_percent", "scar_ml")},
        **review.changes,
        "sensitivity": review.sensitivity,
        "seconds": round(review.notes.seconds),
        "comment": review.notes.comment,
    }


def _row(case: ListedCase, status: Stage, result: Record | None, work: Row) -> Row:
    row: Row = {"case": case.name, "chamber": case.chamber, "reader": None, "status": status}
    row |= dict.fromkeys([*BURDEN, "method", "message"])
    if result:
        row |= {"chamber": result.chamber, **result.numbers, "method": result.method, "message": result.message}
    return case.with_carried(row | work)
