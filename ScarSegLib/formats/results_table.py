"""A table of results, which its user may have open in a spreadsheet, or have written notes into."""

import contextlib
import hashlib
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from .safe_writing import write_file
from .tables import table_bytes

Rows = Sequence[Mapping[str, Any]]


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
        """The cases' own folders hold everything, so a table that cannot be written must not stop the work."""
        with contextlib.suppress(OSError):
            self._write(self._name, rows)

    def _write(self, name: str, rows: Rows) -> Path:
        path, checksums, content = self._folder / name, self._folder / f".{name}.sha256", table_bytes(rows)
        ours = checksums.read_text().split() if checksums.exists() else []
        present = [_checksum(path.read_bytes())] if path.exists() else []
        if present and present[0] not in [*ours, _checksum(content)]:
            spare = (path.with_name(f"{self._stem}-edited-{number}.csv") for number in itertools.count(1))
            kept = path.rename(next(candidate for candidate in spare if not candidate.exists()))
            self.notes.append(f"{name} had been edited, so it was kept as {kept.name}.")
        # Both are vouched for first, so that a run killed between the two steps knows either as its own.
        write_file(checksums, " ".join([*(set(present) & set(ours)), _checksum(content)]).encode())
        write_file(path, content)
        return path


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
