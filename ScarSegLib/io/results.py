"""A result as files."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..anatomy.prepare import prepare
from ..case import Case
from ..report.overlay import draw_overlay
from ..result import Result
from ..review.marking import Marking, on_scan
from ..segments import AUTOMATIC, BLOOD, REFERENCE, SCAR, WALL
from ..volume import Volume
from .folder import edited_files, write_folder
from .images import read_image, write_image
from .masks import read_masks
from .seg_nrrd import write_segment

RECORD = "result.json"
_PROBABILITY = "probability.nii.gz"


def load_marking(folder: Path, case: Case) -> Marking | None:
    """A stored result, with any correction made to its files; None unless it is of this very case."""
    record = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).is_file() else {}
    if record.get("input_sha256") != case.fingerprint or record["chamber"] != case.chamber.key:
        return None
    names = {SCAR: "scar.seg.nrrd", WALL: "wall.seg.nrrd", AUTOMATIC: "scar.nii.gz", REFERENCE: "reference.seg.nrrd"}
    edited, files = edited_files(folder, record), record.pop("files")
    if names[AUTOMATIC] in edited:  # the reader corrected this copy of the scar
        names[SCAR], names[AUTOMATIC] = names[AUTOMATIC], names[SCAR]
    masks = {
        style: on_scan(case.scan_grid, read_masks(folder / name)) for style, name in names.items() if name in files
    }
    probability = read_image(folder / _PROBABILITY) if _PROBABILITY in files else None
    masks[BLOOD] = Volume(prepare(case).cavity, case.grid).trimmed()
    return Marking(record, masks, probability, record["parameters"].get("sensitivity"), names[WALL] in edited)


def save_result(result: Result, folder: str | Path, overlay: bool = False, **more: object) -> None:
    """Write the masks, result.json and, if asked for, overlay.png (docs/formats.md). `more` joins the record."""
    scar, record = result.scar, result.record()
    writers: dict[str, Callable[[Path], None]] = {
        "scar.nii.gz": partial(write_image, scar),
        "scar.seg.nrrd": partial(write_segment, scar, SCAR, SCAR.tags(record)),
        "wall.seg.nrrd": lambda path: write_segment(result.wall, WALL, WALL.tags(record), path),
    }
    if reference := result.reference:
        writers["reference.seg.nrrd"] = partial(write_segment, reference, REFERENCE, REFERENCE.tags(record))
    if probability := result.probability:
        writers[_PROBABILITY] = partial(write_image, probability)
    if overlay:
        writers["overlay.png"] = draw_overlay(result).save
    write_folder(Path(folder), writers, RECORD, {**record, **more})
