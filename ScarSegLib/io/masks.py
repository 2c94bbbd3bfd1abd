"""The MASK notation: `FILE`, `FILE:2,3,4`, `FILE:Segment name`, and unions of those joined by `|`."""

from __future__ import annotations

import os.path
import re
from pathlib import Path
from typing import Union

import numpy as np

from ..errors import InputError
from ..volume import Volume, bounding_box
from .images import read_with_header
from .seg_nrrd import StoredSegment, stored_segments

Notation = Union[str, Path, list[str]]  # a list holds the parts of a union

_LABELS = re.compile(r"\d+(\s*,\s*\d+)*")
_MOST_LABELS_LISTED = 12


def read_masks(notation: Notation, warnings: list[str] | None = None) -> list[Volume]:
    """The parts of a union, each without the empty space around it. Labels that a file lacks go to `warnings`."""
    return [_read_part(part, [] if warnings is None else warnings, is_scar=False) for part in parts_of(notation)]


def read_scar(notation: Notation) -> list[Volume]:
    """The parts of a union, each on its file's whole grid. A healthy heart may lack all of the labels."""
    return [_read_part(part, [], is_scar=True) for part in parts_of(notation)]


def parts_of(notation: Notation) -> list[str]:
    return list(notation) if isinstance(notation, list) else [part.strip() for part in str(notation).split("|")]


def _read_part(notation: str, warnings: list[str], is_scar: bool) -> Volume:
    path, choice = _split(notation)
    stored, header = read_with_header(Path(path))
    layers = stored.voxels.reshape(*stored.grid.shape, -1)
    box = tuple(slice(0, size) for size in stored.grid.shape) if is_scar else bounding_box(layers)[:3]
    layers, segments = layers[box], stored_segments(header)
    named = [segment for segment in segments if segment.name.casefold() == choice.casefold()]
    if not choice:
        mask = np.asarray(layers.any(axis=3))
    elif len(named) > 1:
        raise InputError(f"{path}: {len(named)} segments are named '{choice}'. Rename them so that they differ.")
    elif named:
        mask = layers[..., named[0].layer] == named[0].label
    elif _LABELS.fullmatch(choice) and layers.shape[3] == 1:
        mask = _choose_labels(layers[..., 0], [int(label) for label in choice.split(",")], path, warnings)
        if not (is_scar or mask.any()):
            raise InputError(f"{path}: it has no label {choice}. {_contents(layers, [])}")
    else:
        raise InputError(f"{path}: it has no segment named '{choice}'. {_contents(layers, segments)}")
    return Volume(mask, stored.grid.cropped(box), notation)


def _split(notation: str) -> tuple[str, str]:
    """A colon can also be part of a drive, a file's name or a segment's name, so the file system decides."""
    colons = [match.start() for match in re.finditer(r"(?<!^[A-Za-z]):", notation)]
    for end in [len(notation), *colons]:
        if os.path.isfile(notation[:end]):  # noqa: PTH113 (Path.is_file raises on names that cannot exist)
            return notation[:end], notation[end + 1 :].strip()
    return notation[: colons[-1]] if colons else notation, ""


def _choose_labels(voxels: np.ndarray, labels: list[int], path: str, warnings: list[str]) -> np.ndarray:
    if 0 in labels:
        raise InputError(f"{path}: label 0 is the background and cannot be chosen.")
    masks = {label: voxels == label for label in labels}
    absent = ", ".join(str(label) for label, mask in masks.items() if not mask.any())
    # One list of labels serves a whole cohort, in which a healthy heart lacks the scar's labels.
    if absent:
        warnings.append(f"Of the labels {', '.join(map(str, masks))}, the mask has no {absent}.")
    return np.logical_or.reduce(list(masks.values()))


def _contents(voxels: np.ndarray, segments: list[StoredSegment]) -> str:
    if segments:
        return f"Its segments are: {', '.join(segment.name for segment in segments)}."
    labels = [f"{label:g}" for label in np.unique(voxels[voxels != 0])[: _MOST_LABELS_LISTED + 1]]
    if len(labels) > _MOST_LABELS_LISTED:
        labels[-1] = "and more"
    return f"Its labels are: {', '.join(labels)}." if labels else "The mask is empty."
