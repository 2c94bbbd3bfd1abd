"""The numbers as people read them, for the command line and the panel alike."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..anatomy.prepare import WallOrigin
from ..measures.burden import MEASURES


def summary_rows(record: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Titles and values for a `Result.record()`, with the chamber's headline first."""
    keys = sorted(MEASURES, key=lambda key: key != record["headline"])
    if not record["scar_outside_wall_ml"]:
        keys.remove("scar_outside_wall_ml")
    settings = "".join(f", {key}={str(value).lower()}" for key, value in record["parameters"].items())
    return [
        *((MEASURES[key].title, MEASURES[key].format(record[key])) for key in keys),
        ("Wall", str(WallOrigin(**record["wall"])) + _by_hand(record, "wall")),
        ("Voxel size", " x ".join(f"{size:.3g}" for size in record["spacing_mm"]) + " mm"),
        ("Method", record["method"] + settings + _by_hand(record, "scar")),
    ]


def _by_hand(record: Mapping[str, Any], part: str) -> str:
    return ", then edited" if part in record.get("edited", ()) else ""
