"""A case list, as people and spreadsheets save it."""

import csv
import io
import itertools
import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from ..case.anatomy import ROLES
from ..case.case import Case
from ..case.chambers import find_chamber
from ..case.mask_files import parts_of, split_part
from ..errors import InputError
from ..image.volume import Volume
from .loading import load_case

MASK_COLUMNS = (*ROLES, "right_ventricle")
_REQUIRED = ("case", "image")
_KNOWN = re.compile("|".join([*_REQUIRED, *MASK_COLUMNS, "chamber", "landmarks", "series", "patient", "truth(_.+)?"]))
_NAMES_FILES = re.compile("|".join(["image", *MASK_COLUMNS, "landmarks", "truth.*"]))
_SEPARATORS = ",;\t"
_LARGEST_BYTES = 100_000_000


@dataclass(frozen=True)
class ListedCase:
    """`cells` has the columns that ScarSeg knows, in lower case, and `other` the rest, as they were typed."""

    source: Path  # the list
    cells: dict[str, str]
    other: dict[str, str]

    @property
    def name(self) -> str:
        return self.cells["case"]

    @property
    def chamber(self) -> str:
        return self.cells["chamber"]

    @property
    def patient(self) -> str:
        return comparable(self.cells.get("patient") or self.name)

    def mask(self, column: str) -> list[str]:
        """The parts of its union, or none if the cell is empty."""
        return [self._path(part) for part in parts_of(self.cells.get(column, "")) if part]

    @property
    def masks(self) -> dict[str, list[str]]:
        return {role: self.mask(role) for role in MASK_COLUMNS if self.mask(role)}

    def with_carried(self, row: dict[str, Any]) -> dict[str, Any]:
        """A row of results, with the list's own columns after it."""
        carried = {**{key: self.cells[key] for key in ["patient"] if key in self.cells}, **self.other}
        return {**row, **{f"listed_{title}" if title.lower() in row else title: carried[title] for title in carried}}

    @property
    def image(self) -> Path:
        if not self.cells["image"]:
            raise InputError("It has no image, or none that can be told from its other files. Name one in a case list.")
        return Path(self._path(self.cells["image"]))

    @property
    def landmarks(self) -> Path | None:
        return Path(self._path(self.cells["landmarks"])) if self.cells.get("landmarks") else None

    def load(self, scan: Volume | None = None, **options: Any) -> Case:
        """`scan` is its image, if that has been read. The options are `load_case`'s."""
        own = {"series": self.cells.get("series"), "landmarks": self.landmarks, **self.masks}
        return load_case(scan or self.image, self.chamber, **{**own, **options})

    def without_folders(self, message: str) -> str:
        """For tables that are passed on: folders are often named after the patient."""
        paths = [
            Path(split_part(part)[0]) for key in self.cells if _NAMES_FILES.fullmatch(key) for part in self.mask(key)
        ]
        for path in sorted(paths, key=lambda path: -len(str(path))):
            if os.path.isdir(path):  # noqa: PTH112 (never raises)
                message = message.replace(str(path), "(image folder)")
            else:
                message = message.replace(f"{path.parent}{os.sep}", "")
        return message

    def _path(self, typed: str) -> str:
        return str(self.source.parent / typed.strip('"').replace("\\", "/"))


def read_case_list(path: str | Path, chamber: str | None = None) -> list[ListedCase]:
    """`chamber` is for the cases that name none."""
    path = Path(path)
    header, rows = _table(path)
    keys = [_key(title) for title in header]
    if repeated := [title for title, key in zip(header, keys, strict=True) if key and keys.count(key) > 1]:
        raise InputError(f"{path}: it has the column '{repeated[0]}' twice.")
    cases = []
    lines_by_name: dict[str, int] = {}
    for line, row in rows:
        where = f"{path}, line {line}"
        if any(cell for key, cell in itertools.zip_longest(keys, row) if not key):
            raise InputError(f'{where}: a cell has no column. Put quotes round a mask such as "labels.nii:2,3,4".')
        columns = list(zip(header, keys, itertools.chain(row, itertools.repeat("")), strict=False))
        cells = {key: cell for _, key, cell in columns if _KNOWN.fullmatch(key)}
        if not cells["case"]:
            raise InputError(f"{where}: the case has no name.")
        if (earlier := lines_by_name.setdefault(comparable(cells["case"]), line)) != line:
            raise InputError(f"{where}: the case '{cells['case']}' is also on line {earlier}. Names must differ.")
        cells["chamber"] = _chamber(cells.get("chamber") or chamber, where)
        other = {title: cell for title, key, cell in columns if key and key not in cells}
        cases.append(ListedCase(path.absolute(), cells, other))
    if not cases:
        raise InputError(f"{path}: it lists no case.")
    return cases


def comparable(name: str) -> str:
    """As a file system that ignores letter case sees it."""
    return unicodedata.normalize("NFC", name).casefold()


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header is the first row that names the required columns; the rows below it come with their line numbers."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > _LARGEST_BYTES:
        raise InputError(f"{path}: it is too large to be a case list.")
    text = str(from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best())
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        rows = (cells for row in reader if any(cells := [cell.strip() for cell in row]))
        try:
            if header := next((row for row in rows if set(_REQUIRED) <= set(map(_key, row))), None):
                return header, [(reader.line_num, row) for row in rows if row != header]
        except csv.Error:
            continue
    raise InputError(f"{path}: no row names the columns 'case' and 'image'. Save the list as CSV, with a header.")


def _key(title: str) -> str:
    return re.sub(r"[\s_-]+", "_", title.lower())


def _chamber(given: str | None, where: str) -> str:
    if not given:
        raise InputError(f"{where}: the case has no chamber. Add a column 'chamber', or give --chamber.")
    try:
        return find_chamber(given).key
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
