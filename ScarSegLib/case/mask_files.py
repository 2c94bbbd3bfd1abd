"""The MASK notation: `FILE`, `FILE:2,3,4`, `FILE:Segment name`, and unions of those joined by `|`."""

import os.path
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..formats.images import read_with_header
from ..formats.makers import makers_in
from ..formats.seg_nrrd import StoredSegment, stored_segments
from ..image.arrays import bounding_box
from ..image.volume import Volume
from . import checks

type Notation = str | Path | list[str]  # a list holds the parts of a union

_LABELS = re.compile(r"\d+(\s*,\s*\d+)*")
_MOST_LABELS_LISTED = 12
_MOST_LABELS = 130  # TotalSegmentator has 117


def read_masks(notation: Notation, warnings: list[str] | None = None, role: str = "") -> list[Volume]:
    """The parts of a union, each without the empty space around it. Labels that a file lacks go to `warnings`.

    With the role "truth" a part may lack all of its labels, as in a healthy heart.
    """
    return [_read_part(part, [] if warnings is None else warnings, role) for part in parts_of(notation)]


def parts_of(notation: Notation) -> list[str]:
    return list(notation) if isinstance(notation, list) else [part.strip() for part in str(notation).split("|")]


def split_part(notation: str) -> tuple[str, str]:
    """The file and the choice. A colon can also be part of a drive or of either name, so the file system decides."""
    colons = [match.start() for match in re.finditer(r"(?<!^[A-Za-z]):", notation)]
    for end in [len(notation), *colons]:
        if os.path.isfile(notation[:end]):  # noqa: PTH113 (Path.is_file raises on names that cannot exist)
            return notation[:end], notation[end + 1 :].strip()
    return notation[: colons[-1]] if colons else notation, ""


def _read_part(notation: str, warnings: list[str], role: str) -> Volume:
    path, choice = split_part(notation)
    stored, header = read_with_header(Path(path))
    segments, voxels = stored_segments(header), stored.voxels
    if voxels.shape[3] > 1 and not segments:
        raise InputError(f"{path}: it holds {voxels.shape[3]} volumes. Save the one that is the mask by itself.")
    box = bounding_box(voxels)[:3]
    layers = _whole_numbers(voxels[box], path)
    named = [segment for segment in segments if segment.name.casefold() == choice.casefold()]
    if not choice:
        mask = _every_label(layers, segments, path, role)
    elif len(named) > 1:
        raise InputError(f"{path}: {len(named)} segments are named '{choice}'. Rename them so that they differ.")
    elif named:
        mask = layers[..., named[0].layer] == named[0].label
    elif _LABELS.fullmatch(choice) and layers.shape[3] == 1:
        mask = _choose_labels(layers[..., 0], [int(label) for label in choice.split(",")], path, warnings)
        if role != "truth" and not mask.any():
            raise InputError(f"{path}: it has no label {choice}. {_contents(layers, [])}")
        if role == "wall":
            checks.check_no_label_forgotten(layers[..., 0], mask, warnings)
    else:
        raise InputError(f"{path}: it has no segment named '{choice}'. {_contents(layers, segments)}")
    notes = [text for field, text in header.items() if not field.startswith("Segment")]
    made_by = makers_in([*notes, *(one.tags for one in named or segments)])
    return Volume(mask, stored.grid.cropped(box), notation, stored.grid, made_by)


def _whole_numbers(voxels: np.ndarray, path: str) -> np.ndarray:
    """Shares from 0 to 1, as resampling or a network leaves them, are cut at a half."""
    if voxels.dtype.kind != "f":
        return voxels
    values = np.nan_to_num(voxels)
    labels = np.rint(values)
    if labels.max(initial=0) > 1 and np.abs(values - labels).max() > 0.01:
        raise InputError(f"{path}: its values are not whole labels. Resample a mask by nearest neighbour.")
    return labels


def _every_label(layers: np.ndarray, segments: Sequence[StoredSegment], path: str, role: str) -> np.ndarray:
    labels = np.unique(layers[layers != 0])
    if len(labels) > _MOST_LABELS:
        raise InputError(f"{path}: it has {len(labels)} different values, so it is an image and not a mask.")
    if role in ("cavity", "wall") and max(len(labels), len(segments)) > 1:
        parts = [layers[..., one.layer] == one.label for one in segments] or [layers[..., 0] == one for one in labels]
        checks.check_one_structure(parts, path, _contents(layers, segments))
    return np.asarray(layers.any(axis=3))


def _choose_labels(voxels: np.ndarray, labels: list[int], path: str, warnings: list[str]) -> np.ndarray:
    if 0 in labels:
        raise InputError(f"{path}: label 0 is the background and cannot be chosen.")
    masks = {label: voxels == label for label in labels}
    # One list of labels serves a whole cohort, in which a healthy heart lacks the scar's labels.
    if absent := ", ".join(str(label) for label, mask in masks.items() if not mask.any()):
        warnings.append(f"Of the labels {', '.join(map(str, masks))}, the mask has no {absent}.")
    return np.logical_or.reduce(list(masks.values()))


def _contents(voxels: np.ndarray, segments: Sequence[StoredSegment]) -> str:
    if segments:
        return f"Its segments are: {', '.join(segment.name for segment in segments)}."
    labels = [f"{label:g}" for label in np.unique(voxels[voxels != 0])[: _MOST_LABELS_LISTED + 1]]
    if len(labels) > _MOST_LABELS_LISTED:
        labels[-1] = "and more"
    return f"Its labels are: {', '.join(labels)}." if labels else "The mask is empty."
