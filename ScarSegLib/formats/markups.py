"""Slicer's point lists: .mrk.json, and the older .fcsv."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..errors import InputError
from .safe_writing import write_file

# Slicer refuses a file that does not name its schema. Nothing is fetched from there.
_SCHEMA = (
    "https://raw.githubusercontent.com/slicer/slicer/master/Modules/Loadable/Markups/Resources/Schema/"
    "markups-schema-v1.0.3.json#"
)
_TO_LPS = {"LPS": (1, 1, 1), "1": (1, 1, 1), "RAS": (-1, -1, 1), "0": (-1, -1, 1)}


type Point = tuple[str, np.ndarray]  # a label, and a position in LPS


def read_points(path: str | Path) -> list[Point]:
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        text = path.read_text(encoding="utf-8-sig")
        points = list(_from_fcsv(text) if path.suffix.lower() == ".fcsv" else _from_json(text))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: it is not a point list as Slicer saves it (.mrk.json or .fcsv).") from error
    if not points:
        raise InputError(f"{path}: it holds no point.")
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
        signs = _TO_LPS[markup.get("coordinateSystem", "LPS")]
        for point in markup.get("controlPoints", []):
            if point.get("positionStatus", "defined") == "defined":
                yield (point["label"].strip(), np.array(point["position"], float) * signs)


def _from_fcsv(text: str) -> Iterator[Point]:
    system = re.search(r"^# CoordinateSystem = (\w+)", text, re.M)
    for row in csv.reader(line for line in text.splitlines() if line.strip() and line[0] != "#"):
        yield (row[11].strip(), np.array(row[1:4], float) * _TO_LPS[system[1] if system else "RAS"])
