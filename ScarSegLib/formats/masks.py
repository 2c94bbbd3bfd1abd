"""A file of masks in any format, as layers of labels."""

import os.path
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..image.volume import Volume
from .dicom.headers import is_dicom
from .dicom.structures import read_structures, structures_in
from .images import is_image_file, read_with_header, source_files
from .seg_nrrd import StoredSegment, stored_segments
from .surfaces import SURFACE_SUFFIXES, read_surface


class MaskFile(NamedTuple):
    layers: Volume  # along a last axis
    segments: list[StoredSegment]
    notes: list[str]  # the header's other fields


def read_mask_file(path: Path, choice: str, scan: Volume | None) -> MaskFile:
    """What `choice` does not name or number may be left out of the layers."""
    if is_image_file(path) or not os.path.isfile(path):  # noqa: PTH113 (never raises)
        layers, header = read_with_header(path)
        segments = stored_segments(header, path)
        if any(not 0 <= one.layer < layers.voxels.shape[3] for one in segments):
            raise InputError(f"{path}: its header names a layer that it lacks. Save it again.")
        return MaskFile(layers, segments, [text for field, text in header.items() if not field.startswith("Segment")])
    if path.suffix.lower() in SURFACE_SUFFIXES:
        inside = read_surface(path, scan)
        return MaskFile(Volume(inside.voxels[..., None], inside.grid), [], [])
    if is_dicom(path):
        return _from_dicom(path, choice, scan)
    raise InputError(f"{path}: it is not a NIfTI, NRRD, MetaImage, DICOM, STL, VTK or VTP file.")


def mask_source_files(path: Path) -> list[Path]:
    return source_files(path) if is_image_file(path) else [path]


def _from_dicom(path: Path, choice: str, scan: Volume | None) -> MaskFile:
    """Each chosen structure has a layer. Its label is its number, unless that is the background's."""
    structures, words = structures_in(path), {choice.casefold(), *map(str.strip, choice.split(","))}
    labels = {one.number: one.number or max(one.number for one in structures) + 1 for one in structures}
    chosen = [one.number for one in structures if not choice or {one.name.casefold(), str(labels[one.number])} & words]
    stored = read_structures(path, chosen, scan.whole_grid if scan else None)
    values = np.array([labels[number] for number in chosen], np.min_scalar_type(max(labels.values(), default=0)))
    segments = [
        StoredSegment(name, chosen.index(number) if number in chosen else 0, labels[number], _as_note(maker))
        for number, name, maker in structures
    ]
    return MaskFile(Volume(stored.voxels * values, stored.grid), segments, [])


def _as_note(algorithm: str) -> str:
    """So that a truth that started from a method's output is known as such."""
    return algorithm.replace("ScarSeg ", "ScarSeg:")
