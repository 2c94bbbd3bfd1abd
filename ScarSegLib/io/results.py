"""A result as files."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..report.overlay import draw_overlay
from ..result import Result
from ..segments import REFERENCE, SCAR, WALL
from .folder import write_folder
from .images import write_image
from .seg_nrrd import write_segment

RECORD = "result.json"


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
        writers["probability.nii.gz"] = partial(write_image, probability)
    if overlay:
        writers["overlay.png"] = draw_overlay(result).save
    write_folder(Path(folder), writers, RECORD, {**record, **more})
