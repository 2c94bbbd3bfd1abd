"""A review as one .seg.nrrd file, so that it is replaced whole or not at all, and opens in any Slicer."""

import datetime
import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..case.anatomy import ROLES, Anatomy
from ..case.landmarks import Landmark
from ..case.origin import FinderNote, Origin
from ..errors import InputError
from ..formats.images import read_header, read_image, read_with_header, write_image
from ..formats.safe_writing import write_file, write_whole
from ..formats.seg_nrrd import stored_segments, write_segments
from ..image.grid import Grid
from ..image.volume import Volume, grid_around
from ..scar.record import Record, Stage
from ..scar.scar import Scar
from ..scar.segments import BLOOD, PARTS, SCAR, WALL, tags_of
from ..version import __version__
from .review import Notes, Review

FORMAT_VERSION = 2
_SUFFIX = ".seg.nrrd"
_FIELD = "ScarSeg_Review"


@dataclass(frozen=True)
class SavedReview:
    """What the file's header tells without its voxels. `result` is None if there is none, or it is out of date."""

    path: Path
    saved: str
    status: Stage
    notes: Notes
    chamber: str
    result: Record | None
    has_blood_pool: bool
    changes: Mapping[str, float]
    automatic: Record | None = None
    sensitivity: float | None = None
    wall_is_edited: bool = False
    inputs: str = ""
    key: str = ""

    @property
    def holds_work(self) -> bool:
        return bool(self.key and (self.notes.accepted or self.wall_is_edited or any(self.changes.values())))


def review_name(path: Path) -> str:
    return path.name.removesuffix(_SUFFIX)


def saved_review(path: Path) -> SavedReview | None:
    return _saved(_content(read_header(path), path), path) if path.exists() else None


def load_review(path: Path) -> Review:
    stored, header = read_with_header(path)
    content = _content(header, path)
    saved = _saved(content, path)
    masks = {
        one.name: Volume(stored.voxels[..., one.layer] == one.label, stored.grid).trimmed()
        for one in stored_segments(header, path)
    }
    landmarks = [Landmark(label, np.array(point_mm)) for label, point_mm in content["landmarks"]]
    origins = {name: Origin(origin) for name, origin in content.get("anatomy", {}).items()}
    anatomy = Anatomy(
        {role: [masks[style.name]] for role, style in ROLES.items() if style.name in masks},
        [replace(one, origin=origins.get(one.key or "", Origin.GIVEN)) for one in landmarks],
        {role: origins[role] for role in ROLES if role in origins},
        FinderNote(**content["finder"]) if content.get("finder") else None,
    )
    if saved.automatic is None:
        return Review(saved.notes, saved.chamber, anatomy)
    probability = _probability_path(path, saved.key)
    scar = Scar(
        saved.automatic,
        {part: masks[part.name] for part in PARTS if part.name in masks},
        read_image(probability) if probability.exists() else None,
        saved.sensitivity,
        saved.wall_is_edited,
        saved.inputs,
        saved.key,
    )
    return Review(saved.notes, saved.chamber, anatomy, scar, saved.inputs if saved.result else "")


def save_review(review: Review, path: Path, expected: SavedReview | None) -> SavedReview:
    """`expected` is what this reader last saw in the file.

    What the file holds is set aside if it is someone else's save, or if it is work on an earlier result.
    """
    scar, present, text = review.scar, saved_review(path), json.dumps(_as_json(review), allow_nan=False)
    if present and (present != expected or (present.key != (scar.key if scar else "") and present.holds_work)):
        write_file(set_aside_path(path, present.key if present == expected else None), path.read_bytes())
    masks = {**(scar.masks if scar else {}), **{ROLES[role]: parts[0] for role, parts in review.anatomy.masks.items()}}
    drawn = [mask for mask in masks.values() if mask.voxels.size]
    grid = grid_around(drawn) if drawn else Grid.from_spacing((1, 1, 1), (1, 1, 1))
    layers = {style: mask.sampled_on(grid) for style, mask in masks.items()} or {SCAR: Volume.empty().sampled_on(grid)}
    tags = {style: tags_of(style, scar.now) for style in (SCAR, WALL)} if scar else {}
    if scar and scar.probability and not (stored := _probability_path(path, scar.key)).exists():
        write_whole(stored, partial(write_image, scar.probability))
    write_whole(path, lambda staged: write_segments(layers, grid, tags, staged, {_FIELD: text}))
    return _saved(json.loads(text), path)


def set_aside_path(path: Path, key: str | None) -> Path:
    return path.with_name(f"earlier-{key or uuid.uuid4().hex[:12]}{_SUFFIX}")


def _probability_path(path: Path, key: str) -> Path:
    return path.with_name(f"probability-{Path(key).name}.nrrd")


def _as_json(review: Review) -> dict[str, Any]:
    scar, kept = review.scar, ("sensitivity", "wall_is_edited", "inputs", "key")
    return {
        "format_version": FORMAT_VERSION,
        "scarseg_version": __version__,
        "saved": datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds"),
        "status": review.status,
        "notes": vars(review.notes),
        "chamber": review.chamber,
        "result": scar.record() if scar and not review.is_out_of_date else None,
        "has_blood_pool": bool(scar and scar.masks[BLOOD].voxels.size),
        "changes": dict(zip(("added_ml", "removed_ml"), scar.changes_ml, strict=True)) if scar else {},
        "landmarks": [[one.label, one.point_mm.tolist()] for one in review.anatomy.landmarks],
        "anatomy": review.anatomy.all_origins(),
        "finder": review.anatomy.finder and vars(review.anatomy.finder),
        "marking": scar and {"automatic": scar.automatic.as_json(), **{name: getattr(scar, name) for name in kept}},
    }


def _saved(content: Mapping[str, Any], path: Path) -> SavedReview:
    scar = content["marking"]
    return SavedReview(
        path,
        content["saved"],
        Stage(content["status"]),
        Notes(**content["notes"]),
        content["chamber"],
        content["result"] and Record.from_json(content["result"]),
        content["has_blood_pool"],
        content["changes"],
        **({**scar, "automatic": Record.from_json(scar["automatic"])} if scar else {}),
    )


def _content(header: Mapping[str, str], path: Path) -> dict[str, Any]:
    try:
        content = json.loads(header[_FIELD])
    except (KeyError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: it is not a ScarSeg review, or another program saved it. Move it away.") from error
    if content["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path}: it was written by a newer ScarSeg. Upgrade this one.")
    return content
