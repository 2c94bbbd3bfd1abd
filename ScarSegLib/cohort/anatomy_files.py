"""The anatomy that was found, as files beside the result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..case.anatomy import ROLES, Anatomy
from ..case.landmarks import Landmark
from ..case.mask_files import read_masks
from ..case.origin import Origin
from ..formats.images import write_image
from ..formats.markups import read_points, write_points
from ..formats.safe_writing import Writers
from ..formats.seg_nrrd import write_segments
from ..image.volume import Volume
from ..scar.record import Record

_LABELS, _SEGMENTS, _POINTS = "anatomy.nii.gz", "anatomy.seg.nrrd", "anatomy.mrk.json"


def anatomy_writers(prepared: PreparedCase) -> Writers:
    """None if all of it was given."""
    case = prepared.case
    if all(origin == Origin.GIVEN for origin in case.anatomy.all_origins().values()):
        return {}
    labels = np.where(prepared.wall, 2, False if case.cavity is None else case.cavity).astype(np.uint8)
    layers = {ROLES[role]: mask.sampled_on(case.grid) for role, (mask,) in case.anatomy.masks.items()}
    writers: dict[str, Callable[[Path], object]] = {
        _LABELS: partial(write_image, Volume(labels, case.grid, cut_from=case.scan_grid)),
        _SEGMENTS: partial(write_segments, layers, case.grid, {}),
    }
    if case.landmarks:
        writers[_POINTS] = partial(write_points, [(one.label, one.point_mm) for one in case.landmarks])
    return writers


def read_found(folder: Path, record: Record) -> Anatomy:
    """Only what the record says was found."""
    names = [name for name, origin in record.anatomy.items() if origin == Origin.FOUND]
    masks = {role: read_masks([f"{folder / _SEGMENTS}:{ROLES[role].name}"]) for role in ROLES if role in names}
    points = read_points(folder / _POINTS) if set(names) - set(ROLES) else []
    landmarks = [Landmark(label, point_mm, Origin.FOUND) for label, point_mm in points if label in names]
    return Anatomy(masks, landmarks, dict.fromkeys(masks, Origin.FOUND), record.finder)
