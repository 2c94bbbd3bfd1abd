"""A result as files."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..anatomy.prepare import prepare
from ..case.case import Case
from ..case.mask_files import read_masks
from ..formats.images import Canvas, read_image, write_image
from ..formats.safe_writing import Writers, edited_files, write_folder
from ..formats.seg_nrrd import write_segment
from ..image.volume import Volume, on_scan
from ..measures.heart import MarkedHeart
from ..report.overlay import draw_overlay
from ..scar.marking import Marking
from ..scar.scar import OK, Result
from ..scar.segments import AUTOMATIC, BLOOD, MANUAL, REFERENCE, SCAR, WALL
from .extras import Extras, Source, extra_writers

RECORD = "result.json"
_NAMES = {SCAR: "scar.seg.nrrd", WALL: "wall.seg.nrrd", AUTOMATIC: "scar.nii.gz", REFERENCE: "reference.seg.nrrd"}
_PROBABILITY = "probability.nii.gz"


def load_marking(folder: Path, case: Case) -> Marking | None:
    """A stored result, with any correction made to its files; None unless it is of this very case."""
    record = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).is_file() else {}
    if record.get("input_sha256") != case.fingerprint or record["chamber"] != case.chamber.key:
        return None
    names, edited, files = dict(_NAMES), edited_files(folder, record), record.pop("files")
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
    extras = extras or Extras()
    writers: dict[str, Callable[[Path], object]] = {}
    if probability := result.probability:
        writers[_PROBABILITY] = partial(write_image, probability)
    if extras.overlay:
        writers["overlay.png"] = draw_overlay(result).save
    record, reference = {**result.record(), **more}, result.finding.reference
    return save_heart(result.heart, record, Path(folder), extras, source or Source(), reference, writers)


def save_heart(
    heart: MarkedHeart,
    record: Mapping[str, Any],
    folder: Path,
    extras: Extras,
    source: Source,
    reference: np.ndarray | None = None,
    more: Writers | None = None,
) -> dict[str, Any]:
    """A scar as it is now, with its record. The findings are measured for a report, an export or landmarks."""
    findings = None
    if (extras.report or extras.exports or heart.landmarks) and record["status"] == OK:
        from ..measures.findings import examine

        findings = examine(heart, extras.cuts)
    writers = {
        **_mask_writers(heart, record, reference),
        **(more or {}),
        **extra_writers(record, heart, findings, extras, source),
    }
    whole = {**record, "findings": findings.record() if findings else None}
    write_folder(folder, writers, RECORD, whole)
    return whole


def _mask_writers(heart: MarkedHeart, record: Mapping[str, Any], reference: np.ndarray | None) -> Writers:
    canvas, made_by = Canvas(heart.scan_grid), frozenset({record["method"]} - {MANUAL})
    scar = Volume(heart.scar, heart.grid, cut_from=heart.scan_grid, made_by=made_by)
    parts = {SCAR: scar, WALL: replace(scar, voxels=heart.wall, made_by=frozenset())}
    if reference is not None:
        parts[REFERENCE] = replace(parts[WALL], voxels=reference)
    return {
        _NAMES[AUTOMATIC]: partial(write_image, scar, canvas=canvas),
        **{
            _NAMES[style]: partial(write_segment, parts[style], style, style.tags(record), canvas=canvas)
            for style in parts
        },
    }
