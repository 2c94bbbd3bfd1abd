"""A scan from DICOM files. Of their headers only geometry travels on, and messages name no patient."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...image.grid import Grid
from ...image.volume import Volume
from ..itk import check_size
from .frames import Frame, frames_in, is_dicom
from .pixels import stored_planes
from .scans import Scan, find_scans


def read_dicom(path: Path, series: str) -> Volume:
    """`path` is a folder, with its subfolders, or one file of the scan."""
    with discreetly():
        frames, grid = chosen_frames(path, series)
        check_size(grid.shape, path)
        voxels = np.empty(grid.shape, np.float32)
        for file in dict.fromkeys(frame.path for frame in frames):
            planes = stored_planes(file)
            for index, frame in enumerate(frames):
                if frame.path == file:
                    voxels[index] = frame.rescaled(planes[frame.index])
    return Volume(voxels, grid, str(path))


@contextlib.contextmanager
def discreetly() -> Iterator[None]:
    """pydicom's complaints about a header quote its values."""
    from pydicom import config

    with warnings.catch_warnings(), config.disable_value_validation():
        warnings.simplefilter("ignore")
        yield


def chosen_frames(path: Path, series: str) -> tuple[list[Frame], Grid]:
    if path.is_file() and not is_dicom(path):
        raise InputError(f"{path}: it is not a NIfTI, NRRD, MetaImage or DICOM file.")
    scans = find_scans([frame for file in files_near(path) for frame in frames_in(file)])
    if path.is_file():
        scans = [scan for scan in scans if any(frame.path == path for frame in scan.frames)]
    return _chosen(scans, series, path).stacked(path)


def files_near(path: Path) -> list[Path]:
    found = path.rglob("*") if path.is_dir() else path.parent.iterdir()
    return sorted(file for file in found if file.is_file() and is_dicom(file))


def _chosen(scans: list[Scan], series: str, path: Path) -> Scan:
    if not scans:
        raise InputError(f"{path}: it holds no DICOM image with a position and a pixel size.")
    matching = [scan for scan in scans if not series or scan.answers_to(series)]
    if len(matching) == 1:
        return matching[0]
    problem = f"it holds {len(matching)} scans" if matching else f"it has no series '{series}'"
    listed = "; ".join(map(str, matching or scans))
    raise InputError(f"{path}: {problem}. Choose one with --series, or the case list's column 'series': {listed}.")
