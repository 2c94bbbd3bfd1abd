"""A review as one .seg.nrrd file, so that it is replaced whole or not at all, and opens in any Slicer."""

import json
import uuid
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..case.landmarks import Landmark
from ..errors import InputError
from ..formats.images import read_header, read_image, read_with_header, write_image
from ..formats.safe_writing import write_file, write_whole
from ..formats.seg_nrrd import stored_segments, write_segments
from ..image.grid import Grid
from ..image.volume import Volume, grid_around
from ..scar.marking import Marking
from ..scar.segments import ANATOMY, MARKING, SCAR, WALL
from .review import FORMAT_VERSION, Notes, Review

SUFFIX = ".seg.nrrd"
_RECORD_FIELD = "ScarSeg_Review"


def reading_name(path: Path) -> str:
    return path.name.removesuffix(SUFFIX)


def review_record(path: Path) -> dict[str, Any] | None:
    """From the header alone; None if there is no review yet."""
    return _record(read_header(path), path) if path.exists() else None


def load_review(path: Path) -> Review:
    stored, header = read_with_header(path)
    record = _record(header, path)
    masks = {
        one.name: Volume(stored.voxels[..., one.layer] == one.label, stored.grid).trimmed()
        for one in stored_segments(header)
    }
    anatomy = {role: masks[style.name] for role, style in ANATOMY.items() if style.name in masks}
    marking, landmarks = None, [Landmark(label, np.array(point_mm)) for label, point_mm in record["landmarks"]]
    if kept := record["marking"]:
        probability_file = _probability_path(path, kept["key"])
        own = {style: masks[style.name] for style in MARKING if style.name in masks}
        marking = Marking(
            masks=own, probability=read_image(probability_file) if probability_file.exists() else None, **kept
        )
    return Review(Notes(**record["notes"]), record["chamber"], anatomy, marking, landmarks=landmarks)


def save_review(review: Review, path: Path, expected: dict[str, Any] | None) -> dict[str, Any]:
    """Returns its record. `expected` is the record that this reader last saw in the file.

    What the file holds is set aside if it is someone else's save, or if it is work on an earlier result.
    """
    record, marking, present = review.record(), review.marking, review_record(path)
    if present and (present != expected or (_key(present) != _key(record) and _holds_work(present))):
        write_file(set_aside_path(path, _key(present) if present == expected else None), path.read_bytes())
    masks = {**(marking.masks if marking else {}), **{ANATOMY[role]: mask for role, mask in review.anatomy.items()}}
    drawn = [mask for mask in masks.values() if mask.voxels.size]
    grid = grid_around(drawn) if drawn else Grid.from_spacing((1, 1, 1), (1, 1, 1))
    layers = {style: mask.sampled_on(grid) for style, mask in masks.items()} or {SCAR: Volume.empty().sampled_on(grid)}
    tags = {style: style.tags(review.measured) for style in (SCAR, WALL)} if review.measured else {}
    if marking and marking.probability and not (stored := _probability_path(path, marking.key)).exists():
        write_whole(stored, partial(write_image, marking.probability))
    text = json.dumps(record, allow_nan=False)
    write_whole(path, lambda staged: write_segments(layers, grid, tags, staged, {_RECORD_FIELD: text}))
    return json.loads(text)


def set_aside_path(path: Path, key: str | None) -> Path:
    return path.with_name(f"earlier-{key or uuid.uuid4().hex[:12]}{SUFFIX}")


def _key(record: dict[str, Any]) -> str | None:
    return record["marking"] and record["marking"]["key"]


def _holds_work(record: dict[str, Any]) -> bool:
    marking = record["marking"]
    return bool(
        marking and (record["notes"]["accepted"] or marking["wall_is_edited"] or any(record["changes"].values()))
    )


def _probability_path(path: Path, key: str) -> Path:
    return path.with_name(f"probability-{Path(key).name}.nrrd")


def _record(header: dict[str, str], path: Path) -> dict[str, Any]:
    try:
        record = json.loads(header[_RECORD_FIELD])
    except (KeyError, ValueError) as error:
        raise InputError(f"{path}: it is not a ScarSeg review, or another program saved it. Move it away.") from error
    if record["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path}: it was written by a newer ScarSeg. Upgrade this one.")
    return record
