"""The MASK notation: `FILE`, `FILE:2,3,4`, `FILE:Segment name`, and unions of those joined by `|`."""

import os.path
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..formats.makers import makers_in
from ..formats.masks import read_mask_file
from ..formats.seg_nrrd import StoredSegment
from ..image.arrays import bounding_box
from ..image.volume import Volume
from . import checks
from .labels import check_no_label_forgotten

type Notation = str | Path | list[str]  # a list holds the parts of a union

_LABELS = re.compile(r"\d+(\s*,\s*\d+)*")
_MOST_LABELS_LISTED = 12
_MOST_LABELS = 130  # TotalSegmentator has 117


def read_masks(
    notation: Notation, warnings: list[str] | None = None, role: str = "", scan: Volume | None = None
) -> list[Volume]:
    """The parts of a union, each without the empty space around it. Contours and surfaces need their `scan`.

    One notation serves a whole cohort, so a part may be empty, as is the scar of a healthy heart.
    """
    parts = [_read_part(*part, [] if warnings is None else warnings, role, scan) for part in _choices(notation)]
    if role == "truth":
        return [mask for mask, _ in parts]
    drawn = [mask for mask, _ in parts if mask.voxels.any()]
    if not drawn and (absence := next(filter(None, (absence for _, absence in parts)), None)):
        raise InputError(absence)
    return drawn or [mask for mask, _ in parts]


def parts_of(notation: Notation) -> list[str]:
    return list(notation) if isinstance(notation, list) else [part.strip() for part in str(notation).split("|")]


def split_part(notation: str) -> tuple[str, str]:
    """The file and the choice. A colon can also be part of a drive or of either name, so the file system decides."""
    colons = [match.start() for match in re.finditer(r"(?<!^[A-Za-z]):", notation)]
    for end in [len(notation), *colons]:
        if os.path.isfile(notation[:end]):  # noqa: PTH113 (Path.is_file raises on names that cannot exist)
            return notation[:end], notation[end + 1 :].strip()
    return notation[: colons[-1]] if colons else notation, ""


def _choices(notation: Notation) -> list[tuple[str, str]]:
    """Labels of one file are chosen together."""
    joined: dict[tuple[str, str | None], list[str]] = {}
    for path, choice in map(split_part, parts_of(notation)):
        joined.setdefault((path, None if _LABELS.fullmatch(choice) else choice), []).append(choice)
    return [(path, ",".join(labels) if name is None else name) for (path, name), labels in joined.items()]


def _read_part(
    path: str, choice: str, warnings: list[str], role: str, scan: Volume | None
) -> tuple[Volume, str | None]:
    """And what to say if no part has any of the labels that were chosen."""
    stored, segments, notes = read_mask_file(Path(path), choice, scan)
    if stored.voxels.shape[3] > 1 and not segments:
        raise InputError(f"{path}: it holds {stored.voxels.shape[3]} volumes. Save the one that is the mask by itself.")
    box = bounding_box(stored.voxels)[:3]
    layers, absence = _whole_numbers(stored.voxels[box], path), None
    named = [segment for segment in segments if segment.name.casefold() == choice.casefold()]
    if not choice:
        mask = _every_label(layers, segments, path, role)
    elif len(named) > 1:
        raise InputError(f"{path}: {len(named)} segments are named '{choice}'. Rename them so that they differ.")
    elif named:
        mask = layers[..., named[0].layer] == named[0].label
    elif _LABELS.fullmatch(choice) and len({one.label for one in segments}) == len(segments):
        labels = [int(label) for label in choice.split(",")]
        if 0 in labels:
            raise InputError(f"{path}: label 0 is the background and cannot be chosen.")
        mask = np.logical_or.reduce([(layers == label).any(axis=3) for label in labels])
        absence = None if mask.any() else f"{path}: it has no label {choice}. {_contents(layers, segments)}"
        if role == "wall" and mask.any() and layers.shape[3] == 1:
            check_no_label_forgotten(layers[..., 0], mask, stored.grid.spacing_mm, warnings)
    else:
        raise InputError(f"{path}: it has no segment named '{choice}'. {_contents(layers, segments)}")
    made_by = makers_in([*notes, *(one.tags for one in named or segments)])
    name = f"{path}:{choice}" if choice else path
    return Volume(mask, stored.grid.cropped(box), name, stored.grid, made_by), absence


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


def _contents(voxels: np.ndarray, segments: Sequence[StoredSegment]) -> str:
    if segments:
        return f"Its segments are: {', '.join(segment.name for segment in segments)}."
    labels = [f"{label:g}" for label in np.unique(voxels[voxels != 0])[: _MOST_LABELS_LISTED + 1]]
    if len(labels) > _MOST_LABELS_LISTED:
        labels[-1] = "and more"
    return f"Its labels are: {', '.join(labels)}." if labels else "The mask is empty."
