"""A result as files."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..anatomy.prepare import prepare
from ..case import Case
from ..measures.findings import examine
from ..measures.heart import MarkedHeart
from ..report.overlay import draw_overlay
from ..result import OK, Result
from ..review.marking import Marking
from ..segments import AUTOMATIC, BLOOD, MANUAL, REFERENCE, SCAR, WALL
from ..volume import Volume, on_scan
from .extras import Extras, Source, extra_writers
from .folder import Writers, edited_files, write_folder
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
    del record["findings"]  # they would not follow the corrections
    if names[AUTOMATIC] in edited:  # the reader corrected this copy of the scar
        names[SCAR], names[AUTOMATIC] = names[AUTOMATIC], names[SCAR]
    masks = {
        style: on_scan(case.scan_grid, read_masks(folder / name)) for style, name in names.items() if name in files
    }
    probability = read_image(folder / _PROBABILITY) if _PROBABILITY in files else None
    masks[BLOOD] = Volume(prepare(case).cavity, case.grid).trimmed()
    return Marking(record, masks, probability, record["parameters"].get("sensitivity"), names[WALL] in edited)


def save_result(
    result: Result, folder: str | Path, extras: Extras | None = None, source: Source | None = None, **more: object
) -> dict[str, Any]:
    """Write the masks, result.json and the extras (docs/formats.md). Returns the record, which `more` joins."""
    extras, heart = extras or Extras(), result.heart
    writers: dict[str, Callable[[Path], object]] = {}
    record = result.record()
    if result.finding.reference is not None:
        reference = _part_of_scan(heart, result.finding.reference)
        writers["reference.seg.nrrd"] = partial(write_segment, reference, REFERENCE, REFERENCE.tags(record))
    if probability := result.probability:
        writers[_PROBABILITY] = partial(write_image, probability)
    if extras.overlay:
        writers["overlay.png"] = draw_overlay(result).save
    return save_heart(heart, {**record, **more}, Path(folder), extras, source or Source(), writers)


def save_heart(
    heart: MarkedHeart,
    record: Mapping[str, Any],
    folder: Path,
    extras: Extras,
    source: Source,
    more: Writers | None = None,
) -> dict[str, Any]:
    """A scar as it is now, with its record. The findings are measured for a report, an export or landmarks."""
    is_wanted = extras.report or extras.exports or heart.landmarks
    findings = examine(heart, extras.cuts) if is_wanted and record["status"] == OK else None
    made_by = frozenset({record["method"]} - {MANUAL})
    scar = replace(_part_of_scan(heart, heart.scar), made_by=made_by)
    writers: Writers = {
        "scar.nii.gz": partial(write_image, scar),
        "scar.seg.nrrd": partial(write_segment, scar, SCAR, SCAR.tags(record)),
        "wall.seg.nrrd": partial(write_segment, _part_of_scan(heart, heart.wall), WALL, WALL.tags(record)),
        **(more or {}),
        **extra_writers(record, heart, findings, extras, source),
    }
    whole = {**record, "findings": findings.record() if findings else None}
    write_folder(folder, writers, RECORD, whole)
    return whole


def _part_of_scan(heart: MarkedHeart, mask: np.ndarray) -> Volume:
    return Volume(mask.astype(np.uint8), heart.grid, cut_from=heart.scan_grid)
