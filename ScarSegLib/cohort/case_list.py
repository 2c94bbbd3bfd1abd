"""A case list, as people and spreadsheets save it."""

import csv
import io
import itertools
import os
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..case.anatomy import ROLES
from ..case.case import Case
from ..case.chambers import find_chamber
from ..case.checks import check_thickness
from ..case.mask_files import parts_of, split_part
from ..errors import InputError
from ..formats.images import read_image
from ..formats.text import read_text
from ..image.volume import Volume
from .loading import load_case

MASK_COLUMNS = (*ROLES, "right_ventricle")
_REQUIRED = ("case", "image")
_CARRIED = ("patient", "wall_mm")
_KNOWN = re.compile("|".join([*_REQUIRED, *_CARRIED, *MASK_COLUMNS, "chamber", "landmarks", "series", "truth(_.+)?"]))
_NAMES_FILES = re.compile("|".join(["image", *MASK_COLUMNS, "landmarks", "truth.*"]))
_SEPARATORS = ",;\t"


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

    @property
    def wall_mm(self) -> float | None:
        return _thickness_mm(self.cells.get("wall_mm", ""))

    def mask(self, column: str) -> list[str]:
        """The parts of its union, or none if the cell is empty."""
        return [self._path(part) for part in parts_of(self.cells.get(column, "")) if part]

    @property
    def masks(self) -> dict[str, list[str]]:
        return {role: self.mask(role) for role in MASK_COLUMNS if self.mask(role)}

    def with_carried(self, row: dict[str, Any]) -> dict[str, Any]:
        """A row of results, with the list's own columns after it."""
        carried = {**{key: self.cells[key] for key in _CARRIED if key in self.cells}, **self.other}
        return {**row, **{f"listed_{title}" if title.lower() in row else title: carried[title] for title in carried}}

    @property
    def image(self) -> Path:
        if not self.cells["image"]:
            raise InputError("It has no image, or none that can be told from its other files. Name one in a case list.")
        return Path(self._path(self.cells["image"]))

    @property
    def landmarks(self) -> Path | None:
        return Path(self._path(self.cells["landmarks"])) if self.cells.get("landmarks") else None

    def read_scan(self) -> Volume:
        return read_image(self.image, self.cells.get("series"), self.chamber)

    def load(self, scan: Volume | None = None, **options: Any) -> Case:
        """`scan` is its image, if that has been read. The options are `load_case`'s; its own `wall_mm` wins."""
        own = {"series": self.cells.get("series"), "landmarks": self.landmarks, **self.masks}
        thickness = {"wall_mm": self.wall_mm or options.get("wall_mm")}
        return load_case(scan or self.image, self.chamber, **{**own, **options, **thickness})

    def without_paths(self, message: str, output: Path | None = None) -> str:
        """With [column] for each path, since files and folders are often named after the patient."""
        columns: dict[str, dict[str, None]] = {}
        folders = set()
        for key in filter(_NAMES_FILES.fullmatch, self.cells):
            for part in self.mask(key):
                file = Path(split_part(part)[0])
                folders.add((str(file if os.path.isdir(file) else file.parent), key))  # noqa: PTH112 (never raises)
                for spelling in part, str(file):
                    columns.setdefault(spelling, {})[key] = None
        for path in sorted(columns, key=len, reverse=True):
            message = re.sub(rf"{re.escape(path)}(?![\w\\/]|\.\w)", f"[{', '.join(columns[path])}]", message)
        if output:
            message = message.replace(f"{output}{os.sep}", "")
        # What is left is a file in or beside those, such as a slice.
        for folder, key in sorted(folders, key=lambda pair: (-len(pair[0]), pair[1] != "image", pair[1])):
            message = re.sub(rf"{re.escape(folder)}.*?(?=: |$)", f"[a file of {key}]", message, flags=re.S)
        return " ".join(message.split())

    def _path(self, typed: str) -> str:
        return str(self.source.parent / typed.strip('"').replace("\\", "/"))


def read_case_list(path: str | Path, chamber: str | None = None) -> list[ListedCase]:
    """`chamber` is for the cases that name none."""
    path = Path(path)
    header, rows = _table(path)
    keys = [_key(title) for title in header]
    counts = Counter(filter(None, keys))
    if repeated := [title for title, key in zip(header, keys, strict=True) if counts[key] > 1]:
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
        try:
            cells["chamber"] = _chamber(cells.get("chamber") or chamber)
            check_thickness(_thickness_mm(cells.get("wall_mm", "")), wall_is_given=False)
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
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
    text = read_text(path)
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
    return re.sub(r"[\s_(-]+", "_", title.lower().removesuffix(")"))


def _chamber(given: str | None) -> str:
    if not given:
        raise InputError("the case has no chamber. Add a column 'chamber', or give --chamber.")
    return find_chamber(given).key


def _thickness_mm(cell: str) -> float | None:
    if cell.lower() in ("", "na", "n/a", "nan", "-"):
        return None
    if not (number := re.fullmatch(r"(\d+([.,]\d*)?|[.,]\d+)\s*(mm)?", cell, re.I)):
        raise InputError(f"wall_mm must be a number of millimetres, not '{cell[:20]}'.")
    return float(number[1].replace(",", "."))
