"""A case from files."""

import dataclasses
import itertools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..anatomy.assembly import make_case
from ..case.case import ROLES, Case
from ..case.mask_files import Notation, read_masks
from ..formats.images import open_image
from ..formats.markups import read_landmarks
from ..image.volume import Volume

_MASKS_AT_ONCE = 2  # unpacking needs no Python, so it can use a second core


def load_case(
    image: str | Path | Volume,
    chamber: str,
    *,
    cavity: Notation | None = None,
    wall: Notation | None = None,
    exclude: Notation | None = None,
    remote: Notation | None = None,
    landmarks: str | Path | None = None,
    right_ventricle: Notation | None = None,
    wall_mm: float | None = None,
    align: bool = False,
    series: str | int | None = None,
) -> Case:
    """`make_case` on files. A mask is `FILE`, `FILE:2,3,4`, `FILE:Segment name`, or several joined by `|`."""
    notations = dict(zip((*ROLES, "right_ventricle"), (cavity, wall, exclude, remote, right_ventricle), strict=True))
    warnings: dict[str, list[str]] = {role: [] for role in notations}
    # Masks first: they say which part of the scan to keep.
    with ThreadPoolExecutor(_MASKS_AT_ONCE) as pool:
        reading = {
            role: pool.submit(read_masks, notation, warnings[role], role)
            for role, notation in notations.items()
            if notation is not None
        }
    masks = {role: future.result() for role, future in reading.items()}
    scan = image if isinstance(image, Volume) else open_image(image, series)
    case = make_case(
        scan, chamber, landmarks=read_landmarks(landmarks) if landmarks else (), wall_mm=wall_mm, align=align, **masks
    )
    return dataclasses.replace(case, warnings=(*itertools.chain(*warnings.values()), *case.warnings))
