"""A case from files."""

from __future__ import annotations

import dataclasses
from pathlib import Path

from ..case import Case, make_case
from .images import read_image
from .masks import read_masks


def load_case(
    image: str | Path,
    chamber: str,
    *,
    cavity: str | Path | None = None,
    wall: str | Path | None = None,
    exclude: str | Path | None = None,
    wall_mm: float | None = None,
) -> Case:
    """`make_case` on files. A mask is `FILE`, `FILE:2,3,4`, `FILE:Segment name`, or several joined by `|`."""
    warnings: list[str] = []
    # Masks first: each shrinks to the heart before the next whole volume is read.
    masks = {
        role: read_masks(notation, warnings)
        for role, notation in {"cavity": cavity, "wall": wall, "exclude": exclude}.items()
        if notation is not None
    }
    case = make_case(read_image(image), chamber, wall_mm=wall_mm, **masks)
    return dataclasses.replace(case, warnings=(*warnings, *case.warnings))
