"""A result as files."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..report.overlay import draw_overlay
from ..result import Result
from ..segments import SCAR, WALL
from .folder import write_folder
from .images import write_image
from .seg_nrrd import write_segment


def save_result(result: Result, folder: str | Path, overlay: bool = False) -> None:
    """Write scar.nii.gz, scar.seg.nrrd, wall.seg.nrrd, result.json and, if asked for, overlay.png."""
    scar = result.scar
    writers: dict[str, Callable[[Path], None]] = {
        "scar.nii.gz": partial(write_image, scar),
        "scar.seg.nrrd": partial(write_segment, scar, SCAR, SCAR.tags(result)),
        "wall.seg.nrrd": lambda path: write_segment(result.wall, WALL, WALL.tags(result), path),
    }
    if overlay:
        writers["overlay.png"] = draw_overlay(result).save
    write_folder(Path(folder), writers, "result.json", result.record())
