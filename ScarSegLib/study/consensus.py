"""One scar from several raters' masks, as the atrial paper made its truth."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..case import checks
from ..case.anatomy import Masks, as_list
from ..errors import InputError
from ..image.segment_style import SCAR_TISSUE, SegmentStyle
from ..image.volume import Volume, makers_of, union_on
from ..version import __version__
from .staple import CUT, Rater, staple

FORMAT_VERSION = 1
CONSENSUS = SegmentStyle("Consensus", (1.0, 0.4, 0.8), SCAR_TISSUE)
_FARTHEST_APART_MM = 400


@dataclass(frozen=True, eq=False)
class Consensus:
    scar: Volume
    cut: float
    raters: list[Rater]
    warnings: tuple[str, ...]

    def record(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "scarseg_version": __version__,
            "cut": self.cut,
            "scar_ml": int(np.count_nonzero(self.scar.voxels)) * self.scar.grid.voxel_ml,
            "raters": list(map(asdict, self.raters)),
            "warnings": list(self.warnings),
        }


def find_consensus(masks: Sequence[Masks], wall: Masks = None, cut: float = CUT) -> Consensus:
    """STAPLE inside the wall. It lies on the grid of the mask with the largest field of view."""
    if not 0 < cut < 1:
        raise InputError(f"The cut must be between 0 and 1, not {cut:g}.")
    ratings, walls = list(map(as_list, masks)), as_list(wall)
    given = [part for parts in [*ratings, walls] for part in parts]
    widest = max(given, key=lambda part: round(math.prod(part.whole_grid.shape) * part.grid.voxel_ml, 3))
    blank = Volume(np.broadcast_to(0, widest.whole_grid.shape), widest.whole_grid, widest.name)
    notes: list[str] = []
    walls = [checks.checked_mask(part, blank, notes) for part in walls]
    ratings = [checks.drawn_parts(parts, blank, notes) for parts in ratings]
    drawn = [part for parts in [*ratings, walls] for part in parts]
    _check_together(drawn)
    grid = blank.grid
    for part in drawn:
        grid = grid.extended_over(part.grid)

    box = grid.box_around([part.grid for part in drawn] or [grid])
    votes = [union_on(grid.cropped(box), parts) for parts in ratings]
    inside = union_on(grid.cropped(box), walls) if walls else None
    warnings = (*dict.fromkeys(notes), *_warnings(votes, inside))
    if inside is None:
        probability, raters = staple(votes, math.prod(grid.shape))
    else:
        probability, raters = staple([vote & inside for vote in votes], int(np.count_nonzero(inside)))
    scar = np.zeros(grid.shape, np.uint8)
    scar[box] = probability >= cut
    return Consensus(Volume(scar, grid, made_by=makers_of(given)), cut, raters, warnings)


def _check_together(masks: Sequence[Volume]) -> None:
    for mask in masks:
        if np.linalg.norm(mask.grid.affine[:, 3] - masks[0].grid.affine[:, 3]) > _FARTHEST_APART_MM:
            raise InputError(f"{mask.name}: it lies far from {masks[0].name}. Are they of the same scan?")


def _warnings(votes: Sequence[np.ndarray], wall: np.ndarray | None) -> tuple[str, ...]:
    warnings = []
    if wall is None:
        warnings.append("No wall was given, so the whole image counts as rated, which favours generous masks.")
    for number, vote in enumerate(votes, 1):
        if not vote.any():
            warnings.append(f"Mask {number} is empty, and counts as a rater who saw no scar.")
        elif wall is not None and not wall[vote].any():
            raise InputError(f"Mask {number} lies wholly outside the wall. Are they of the same scan?")
        elif wall is not None and (outside := 1 - wall[vote].mean()) >= 0.01:
            warnings.append(f"{outside:.0%} of mask {number} lies outside the wall and was left out.")
    if len(votes) == 2:
        warnings.append("Two masks cannot show which rater is right where they differ. STAPLE needs three.")
    return tuple(warnings)
