"""A scan from DICOM files. Messages and notes name no patient."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...image.grid import Grid
from ...image.volume import Volume
from ..itk import check_size
from .choice import choose
from .contrast import Component
from .frames import Frame, frames_in
from .headers import is_dicom
from .pixels import stored_planes
from .scan import check_not_mosaic
from .scans import find_scans, grouped

_PHASE_NOTE = "The DICOM header marks this scan as phase. Unless it is a PSIR image, do not trust these numbers."


class Chosen(NamedTuple):
    frames: list[Frame]
    grid: Grid
    note: str | None


def read_dicom(path: Path, series: str, chamber: str | None) -> Volume:
    """`path` is a folder, with its subfolders, or one file of the scan."""
    frames, grid, note = chosen_frames(path, series, chamber)
    check_size(grid.shape, path)
    voxels, contrast = np.empty(grid.shape, np.float32), frames[0].contrast
    for in_file in grouped(enumerate(frames), lambda numbered: numbered[1].path):
        planes = stored_planes(in_file[0][1].path)
        for index, frame in in_file:
            with np.errstate(all="ignore"):  # what overflows is no number, and is treated as such
                voxels[index] = frame.rescaled(planes[frame.index], frames[0].gain)
    notes = filter(None, [note, _PHASE_NOTE if contrast.component == Component.PHASE else None])
    return Volume(voxels, grid, str(path), notes=tuple(notes), why_not_lge=contrast.why_not_lge)


def why_not_lge(file: Path, name: str) -> str | None:
    """For a scan that another program has read, from one of its files."""
    for frame in frames_in(file)[:1] if file.is_file() and is_dicom(file) else ():
        check_not_mosaic(frame.contrast, name)
        return frame.contrast.why_not_lge
    return None


def chosen_frames(path: Path, series: str, chamber: str | None) -> Chosen:
    if path.is_file() and not is_dicom(path):
        raise InputError(f"{path}: it is not a NIfTI, NRRD, MetaImage or DICOM file.")
    files = files_near(path)
    if path.is_file():
        # Last, so that it outlasts any copy, and as it is spelled on a disk that ignores letter case.
        files.sort(key=path.samefile)
    scans = find_scans([frame for file in files for frame in frames_in(file)])
    if path.is_file():
        scans = [scan for scan in scans if any(frame.path == files[-1] for frame in scan.frames)]
    scan, note = choose(scans, series, chamber, path)
    return Chosen(*scan.stacked(path), note)


def files_near(path: Path) -> list[Path]:
    found = path.rglob("*") if path.is_dir() else path.parent.iterdir()
    return sorted(file for file in found if file.is_file() and is_dicom(file))
