"""A table of results, which its user may have open in a spreadsheet, or have written notes into."""

import contextlib
import csv
import hashlib
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from .safe_writing import spare_path, write_file
from .tables import table_bytes

Rows = Sequence[Mapping[str, Any]]

_FINISHED = ("ok", "not assessable")


class ResultsTable:
    def __init__(self, folder: Path, case_list: Path, stem: str = "results") -> None:
        self._folder, self._stem, self._name = folder, stem, f"{stem}.csv"
        self.notes: list[str] = []
        if (folder / self._name).exists() and case_list.exists() and case_list.samefile(folder / self._name):
            raise InputError(f"{case_list}: the results would replace the case list. Write into another folder.")

    def save(self, rows: Rows) -> Path:
        try:
            return self._write(self._name, rows)
        except PermissionError:  # Excel on Windows locks what it has open
            self.notes.append(f"{self._name} was open in another program, so the results are in {self._stem}-new.csv.")
            return self._write(f"{self._stem}-new.csv", rows)

    def save_if_possible(self, rows: Rows) -> None:
        """The cases' own folders hold everything, so a table that cannot be written must not stop the work.

        Until the work has caught up with an earlier table, that one stays.
        """
        with contextlib.suppress(OSError):
            if not _loses_cases(self._folder / self._name, rows):
                self._write(self._name, rows)

    def _write(self, name: str, rows: Rows) -> Path:
        path, checksums, content = self._folder / name, self._folder / f".{name}.sha256", table_bytes(rows)
        ours = checksums.read_text().split() if checksums.exists() else []
        present = [_checksum(path.read_bytes())] if path.exists() else []
        if present and present[0] not in [*ours, _checksum(content)]:
            kept = path.rename(spare_path(path.with_stem(f"{self._stem}-edited")))
            self.notes.append(f"{name} had been edited, so it was kept as {kept.name}.")
        self.notes += keep_finished(path, rows)
        # Both are vouched for first, so that a run killed between the two steps knows either as its own.
        write_file(checksums, " ".join([*(set(present) & set(ours)), _checksum(content)]).encode())
        write_file(path, content)
        return path


def keep_finished(path: Path, rows: Rows) -> list[str]:
    """Copy the table aside if it has finished cases that these rows lack. Returns a note of that."""
    if not _loses_cases(path, rows):
        return []
    kept = spare_path(path.with_stem(f"{path.stem}-earlier"))
    write_file(kept, path.read_bytes())
    return [f"{path.name} had results for cases that now have none, so it was kept as {kept.name}."]


def _loses_cases(path: Path, rows: Rows) -> bool:
    return path.exists() and bool(_finished(path.read_bytes()) - _finished(table_bytes(rows)))


def _finished(table: bytes) -> set[str | None]:
    cases = set()
    with contextlib.suppress(csv.Error):  # its user may have saved anything under that name
        rows = csv.DictReader(io.StringIO(table.decode("utf-8-sig", "replace"), newline=""))
        cases = {row.get("case") for row in rows if row.get("status") in _FINISHED}
    return cases


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
