"""A case from files."""

import dataclasses
from pathlib import Path

from ..anatomy.assembly import assemble
from ..anatomy.completion import Finder
from ..anatomy.finder.model import AnatomyModel
from ..case.anatomy import Anatomy
from ..case.case import Case
from ..case.landmarks import Landmark
from ..case.mask_files import Notation, read_masks
from ..formats.images import open_image
from ..formats.markups import read_points
from ..image.volume import Volume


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
    septum: Notation | None = None,
    wall_mm: float | None = None,
    align: bool = False,
    find: bool = True,
    anatomy_model: AnatomyModel | None = None,
    series: str | int | None = None,
    found: Anatomy | None = None,
) -> Case:
    """`make_case` on files. A mask is `FILE`, `FILE:2,3,4`, `FILE:Segment name`, or several joined by `|`.

    `found` is what an earlier run found in this scan.
    """
    notations = {
        "cavity": cavity,
        "wall": wall,
        "exclude": exclude,
        "remote": remote,
        "septum": septum,
        "right_ventricle": right_ventricle,
    }
    warnings: list[str] = []
    scan = image if isinstance(image, Volume) else open_image(image, series, chamber)
    masks = {role: read_masks(one, warnings, role, scan) for role, one in notations.items() if one is not None}
    anatomy = Anatomy(masks, read_landmarks(landmarks) if landmarks else ())
    finder = Finder(anatomy_model) if find else None
    case = assemble(
        scan, chamber, anatomy.joined_by(found) if found else anatomy, wall_mm=wall_mm, align=align, finder=finder
    )
    return dataclasses.replace(case, warnings=(*warnings, *case.warnings))


def read_landmarks(path: str | Path) -> list[Landmark]:
    return [Landmark(*point) for point in read_points(path)]
