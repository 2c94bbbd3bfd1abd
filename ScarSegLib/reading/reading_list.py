"""The cases that a reader works through, and how far each has come."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..cohort.analysis import Analysis, segment_into
from ..cohort.batch_note import BatchNote
from ..cohort.case_folder import CaseFolder
from ..cohort.case_list import ListedCase, comparable, read_case_list
from ..cohort.workers import Failure, Workers
from ..errors import InputError
from ..scar.record import Record, Stage
from .patients import cases_in
from .review_file import saved_review


@dataclass(frozen=True, eq=False)
class Assignment:
    """One reading of a case. `title` is all that a blinded reader sees of it."""

    case: ListedCase
    title: str
    folder: CaseFolder
    path: Path  # of its review
    is_blinded: bool


@dataclass(frozen=True)
class Progress:
    """`result` has the reader's numbers if there is a review."""

    status: Stage
    result: Record | None = None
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

    def progress_of(self, item: Assignment) -> Progress:
        try:
            if review := saved_review(item.path):
                return Progress(review.status, review.result, review.notes.comment, review.saved)
            return Progress(Stage.NEW) if self.blinded else self.automatic_progress(item.case)
        except ValueError as error:
            return Progress(Stage.FAILED, message="" if self.blinded else str(error))  # its path names the case

    def automatic_progress(self, case: ListedCase) -> Progress:
        if case.name in self.batch.failures:
            return Progress(Stage.FAILED, message=self.batch.failures[case.name])
        stored = CaseFolder.named(case.name, self.folder).stored()
        return Progress(Stage.UNTOUCHED, stored.record) if stored else Progress(Stage.NEW)

    def statuses(self) -> list[Stage]:
        return [self.progress[item].status for item in self.items]

    def fail(self, item: Assignment, message: str) -> None:
        self.progress[item] = Progress(Stage.FAILED, message=message)

    def last_read(self) -> Assignment:
        """Where the reader stopped, or else the first case that has not failed."""
        return max(self.items, key=lambda item: (self.progress[item].saved, self.progress[item].status != Stage.FAILED))

    def segment_new(self, analysis: Callable[[Assignment], Analysis], workers: Workers) -> None:
        """Fill in the numbers of the cases that nobody has opened, so that the list can be sorted by them."""
        new = [item for item in self.items if self.progress[item].status == Stage.NEW and not item.path.exists()]
        tasks = [(item.case, analysis(item), item.folder) for item in new]
        for index, outcome in workers.as_finished("Segmenting", segment_into, tasks):
            failed = isinstance(outcome, Failure) and Progress(Stage.FAILED, message=outcome.message)
            self.progress[new[index]] = failed or self.progress_of(new[index])

    def _item(self, case: ListedCase, title: str, stem: str) -> Assignment:
        folder = CaseFolder.named(case.name, self.folder)
        return Assignment(case, title, folder, folder.review(self.reader, stem), bool(self.blinded))

    def _blinded_items(self) -> list[Assignment]:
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
