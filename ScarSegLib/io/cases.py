"""A case from files."""

from __future__ import annotations

import dataclasses
from pathlib import Path

from ..assembly import make_case
from ..case import ROLES, Case
from ..volume import Volume
from .images import open_image
from .markups import read_landmarks
from .masks import Notation, read_masks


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
    warnings: list[str] = []
    # Masks first: each shrinks to the heart before the next whole volume is read.
    masks = {
        role: read_masks(notation, warnings, role)
        for role, notation in zip((*ROLES, "right_ventricle"), (cavity, wall, exclude, remote, right_ventricle))
        if notation is not None
    }
    scan = image if isinstance(image, Volume) else open_image(image, series)
    case = make_case(
        scan, chamber, landmarks=read_landmarks(landmarks) if landmarks else (), wall_mm=wall_mm, align=align, **masks
    )
    return dataclasses.replace(case, warnings=(*warnings, *case.warnings))
