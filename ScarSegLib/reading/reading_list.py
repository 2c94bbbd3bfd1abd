"""The cases that a reader works through, and how far each has come."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..cohort.batch_note import BatchNote
from ..cohort.case_folder import Analysis, folder_name, segment_into
from ..cohort.case_list import ListedCase, comparable, read_case_list
from ..cohort.results import RECORD
from ..cohort.workers import Failure, Workers
from ..errors import InputError
from ..scar.scar import FAILED
from .patients import cases_in
from .review import AUTOMATIC, NEW
from .review_file import SUFFIX, reading_name, review_record

REVIEWS = "reviews"


@dataclass(frozen=True, eq=False)
class Item:
    """One reading of a case. `title` is all that a blinded reader sees of it."""

    case: ListedCase
    title: str
    case_folder: Path
    path: Path  # of its review

    @property
    def stem(self) -> str:
        return reading_name(self.path)


@dataclass(frozen=True)
class Progress:
    """`result` is a record as in result.json, with the reader's numbers if there is a review."""

    status: str
    result: dict[str, Any] | None = None
    message: str = ""
    saved: str = ""


class ReadingList:
    """`source` is a case list, a folder of patients or a batch folder. `chamber` is for cases that name none.

    With `blinded` readings of each case, they come in random order, and nothing automatic is shown.
    """

    def __init__(
        self,
        source: str | Path,
        reader: str,
        folder: str | Path | None = None,
        chamber: str | None = None,
        blinded: int = 0,
    ) -> None:
        self.reader, self.blinded = " ".join(reader.split()), blinded
        if not self.reader:
            raise InputError("Type your name first: your work is stored under it.")
        self.cases, self.folder = _cases(Path(source).absolute(), Path(folder).absolute() if folder else None, chamber)
        self.batch = BatchNote.load(self.folder)
        self.items = (
            self._blinded_items() if blinded else [self._item(case, case.name, "review") for case in self.cases]
        )
        self.progress = {item: self.progress_of(item) for item in self.items}

    def progress_of(self, item: Item) -> Progress:
        try:
            if review := review_record(item.path):
                return Progress(review["status"], review["result"], review["notes"]["comment"], review["saved"])
            return Progress(NEW) if self.blinded else self.automatic_progress(item.case)
        except ValueError as error:
            return Progress(FAILED, message="" if self.blinded else str(error))  # its path names the case

    def automatic_progress(self, case: ListedCase) -> Progress:
        if case.name in self.batch.failures:
            return Progress(FAILED, message=self.batch.failures[case.name])
        result = self.folder / folder_name(case.name) / RECORD
        return Progress(AUTOMATIC, json.loads(result.read_bytes())) if result.is_file() else Progress(NEW)

    def statuses(self) -> list[str]:
        return [self.progress[item].status for item in self.items]

    def fail(self, item: Item, message: str) -> None:
        self.progress[item] = Progress(FAILED, message=message)

    def last_read(self) -> Item:
        """Where the reader stopped, or else the first case that has not failed."""
        return max(self.items, key=lambda item: (self.progress[item].saved, self.progress[item].status != FAILED))

    def segment_new(self, analysis: Callable[[Item], Analysis], workers: Workers) -> None:
        """Fill in the numbers of the cases that nobody has opened, so that the list can be sorted by them."""
        new = [item for item in self.items if self.progress[item].status == NEW and not item.path.exists()]
        tasks = [(item.case, analysis(item), item.case_folder) for item in new]
        for index, outcome in workers.as_finished("Segmenting", segment_into, tasks):
            failed = isinstance(outcome, Failure) and Progress(FAILED, message=outcome.message)
            self.progress[new[index]] = failed or self.progress_of(new[index])

    def _item(self, case: ListedCase, title: str, stem: str) -> Item:
        folder = self.folder / folder_name(case.name)
        return Item(case, title, folder, folder / REVIEWS / folder_name(comparable(self.reader)) / f"{stem}{SUFFIX}")

    def _blinded_items(self) -> list[Item]:
        """Round by round, so that a repeat comes late. A reader always gets the same order."""
        shuffle = random.Random(comparable(self.reader))
        items: list[tuple[ListedCase, str]] = []
        for turn in range(1, self.blinded + 1):
            cases = shuffle.sample(self.cases, len(self.cases))
            if items and cases[0] is items[-1][0]:
                cases.reverse()
            items += [(case, f"blinded-{turn}") for case in cases]
        return [self._item(case, f"Reading {number}", stem) for number, (case, stem) in enumerate(items, 1)]


def _cases(source: Path, folder: Path | None, chamber: str | None) -> tuple[list[ListedCase], Path]:
    if not source.is_dir():
        return read_case_list(source, chamber), folder or source.with_name(f"{source.stem}-scarseg")
    if (batch := BatchNote.load(source)).case_list:
        if not (source / batch.case_list).is_file():
            raise InputError(f"{source}: its case list has moved. Open the list, with this as the work folder.")
        return read_case_list(source / batch.case_list, batch.chamber), source
    if (source / "cases.csv").is_file():
        return _cases(source / "cases.csv", folder, chamber)
    if chamber is None:
        raise InputError("Choose the chamber first: a folder of patients does not say which it is.")
    folder = folder or source.with_name(f"{source.name}-scarseg")
    return cases_in(source, chamber, folder), folder
