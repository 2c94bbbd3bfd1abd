"""Slicer's point lists: .mrk.json, and the older .fcsv."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from .safe_writing import write_file
from .text import read_text

# Slicer refuses a file that does not name its schema. Nothing is fetched from there.
_SCHEMA = (
    "https://raw.githubusercontent.com/slicer/slicer/master/Modules/Loadable/Markups/Resources/Schema/"
    "markups-schema-v1.0.3.json#"
)
_TO_LPS = {"lps": (1, 1, 1), "1": (1, 1, 1), "ras": (-1, -1, 1), "0": (-1, -1, 1)}
_TO_MM = {"mm": 1, "um": 0.001}
_IS_PLACED = {"defined": True, "2": True} | dict.fromkeys(["undefined", "preview", "missing", "0", "1", "3"], False)
_LABEL_COLUMN, _STATUS_COLUMN = 11, 14
_LONGEST_LABEL, _MOST_POINTS = 200, 1000

type Point = tuple[str, np.ndarray]  # a label, and a position in LPS


def read_points(path: str | Path) -> list[Point]:
    path = Path(path)
    text = read_text(path)
    try:
        points = list(_from_fcsv(text) if path.suffix.lower() == ".fcsv" else _from_json(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, csv.Error) as error:
        raise InputError(f"{path}: it is not a point list as Slicer saves it (.mrk.json or .fcsv).") from error
    if not points:
        raise InputError(f"{path}: it holds no point that has been placed.")
    if len(points) > _MOST_POINTS:
        raise InputError(f"{path}: it holds {len(points):,} points, and the limit is {_MOST_POINTS:,}.")
    return points


def write_points(points: Iterable[Point], path: str | Path) -> None:
    """As a .mrk.json point list."""
    entries = [
        {"label": label, "position": point_mm.tolist(), "positionStatus": "defined"} for label, point_mm in points
    ]
    markup = {"type": "Fiducial", "coordinateSystem": "LPS", "coordinateUnits": "mm", "controlPoints": entries}
    write_file(Path(path), json.dumps({"@schema": _SCHEMA, "markups": [markup]}, indent=2, allow_nan=False).encode())


def _from_json(text: str) -> Iterator[Point]:
    for markup in json.loads(text)["markups"]:
        units = markup.get("coordinateUnits", "mm")  # or a code's value, scheme and meaning
        to_mm = _meaning(units[0] if isinstance(units, list) else units, _TO_MM, "unit")
        to_lps = np.multiply(_meaning(markup.get("coordinateSystem", "LPS"), _TO_LPS, "coordinate system"), to_mm)
        for point in markup.get("controlPoints", []):
            if _meaning(point.get("positionStatus", "defined"), _IS_PLACED, "position status"):
                yield _point(point["label"], point["position"], to_lps)


def _from_fcsv(text: str) -> Iterator[Point]:
    system = re.search(r"CoordinateSystem *= *(\w+)", text, re.I)
    to_lps = _meaning(system[1] if system else "RAS", _TO_LPS, "coordinate system")
    for row in csv.reader(line for line in io.StringIO(text, None) if line.strip()[:1] not in ("", "#")):
        status = "".join(row[_STATUS_COLUMN : _STATUS_COLUMN + 1]).strip()
        if _meaning(status or "defined", _IS_PLACED, "position status"):
            yield _point(row[_LABEL_COLUMN], row[1:4], to_lps)


def _meaning(word: object, meanings: Mapping[str, Any], title: str) -> Any:
    if (plain := unicodedata.normalize("NFKC", str(word)).strip(" .").lower()) not in meanings:
        raise InputError(f"'{plain[:20]}' is no {title} that Slicer writes. Save the list again.")
    return meanings[plain]


def _point(label: str, position: Any, to_lps: Any) -> Point:
    point_mm = np.array(position, float).reshape(3) * to_lps
    if len(label) > _LONGEST_LABEL:
        raise InputError(f"a label has {len(label):,} characters, and the limit is {_LONGEST_LABEL}.")
    if not np.abs(point_mm).max() < 1e6:
        raise InputError("a point's position is not a number of millimetres. Place it again.")
    return "".join(filter(str.isprintable, " ".join(label.split()))), point_mm
