"""The numbers as people read them, for the command line and the panel alike."""

from collections.abc import Mapping
from typing import Any

from ..anatomy.prepare import WallOrigin
from ..measures.burden import MEASURES
from ..methods.parameters import as_text

NATIVE_FIBROSIS = ("iir", {"ratio": 1.2})  # the method and its parameters
_MOVE = "{shift_mm:.1f} mm and {rotation_degrees:.1f} degrees"


def summary_rows(record: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Titles and values for a `Result.record()`, with the chamber's headline first."""
    settings = "".join(f", {key}={as_text(value)}" for key, value in record["parameters"].items())
    if record["model"]:
        settings += f", trained on {record['model']['cases']} cases"
    reference = record["details"].get("reference")
    return [
        *(_numbers(record) if record["scar_ml"] is not None else [("Not assessable", record["message"])]),
        *[("Measured as scar", "native fibrosis too (intensity ratio 1.2)")] * is_native_fibrosis(record),
        ("Wall", str(WallOrigin(**record["wall"])) + _by_hand(record, "wall")),
        *([("Masks moved by", _MOVE.format(**record["alignment"]))] if record["alignment"] else []),
        ("Voxel size", " x ".join(f"{size:.3g}" for size in record["spacing_mm"]) + " mm"),
        ("Method", record["method"] + settings + _by_hand(record, "scar")),
        *([("Reference", reference)] if reference else []),
    ]


def is_native_fibrosis(record: Mapping[str, Any]) -> bool:
    return (record["chamber"], record["method"], record["parameters"]) == ("la", *NATIVE_FIBROSIS)


def _numbers(record: Mapping[str, Any]) -> list[tuple[str, str]]:
    headline = record["headline"]
    keys = sorted(MEASURES, key=lambda key: key != headline)
    if not record["scar_outside_wall_ml"]:
        keys.remove("scar_outside_wall_ml")
    rows = [(MEASURES[key].title, MEASURES[key].format(record[key])) for key in keys]
    ends = record["range"][headline] if record["range"] and not record.get("edited") else []
    if len(set(map(MEASURES[headline].number, ends))) > 1:  # "0.0 to 0.0" would claim a certainty that nobody has
        rows.append(("Likely range", MEASURES[headline].format(*ends)))
    if difficulty := record["difficulty"]:
        rows.append(("Difficulty", f"{difficulty['score']:.2f} of 1: {difficulty['reason']}"))
    return rows


def _by_hand(record: Mapping[str, Any], part: str) -> str:
    return ", then edited" if part in record.get("edited", ()) else ""
