"""Rows as CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

type Row = dict[str, Any]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def write_table(rows: Sequence[Mapping[str, Any]], path: Path) -> None:
    path.write_bytes(table_bytes(rows))


def table_bytes(rows: Sequence[Mapping[str, Any]]) -> bytes:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO(newline="")
    csv.writer(text).writerows([map(_cell, columns), *([_cell(row.get(key)) for key in columns] for row in rows)])
    # Excel needs the byte-order mark to read accents. Without them it is left out, since it trips simple readers.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")


def _cell(value: object) -> str:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)
