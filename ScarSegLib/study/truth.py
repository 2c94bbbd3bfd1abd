"""A case's true scar: one mask, or the consensus of several raters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..case import checks
from ..errors import InputError
from ..image.grid import Box, Grid
from ..image.volume import Volume, makers_of, union_on
from .agreement import Agreement, measure_agreement
from .staple import CUT, Rater, staple


class Rating(NamedTuple):
    """One mask of a rater. `repeat` is empty for the first."""

    rater: str
    repeat: str = ""


@dataclass(frozen=True, eq=False)
class Truth:
    """The masks lie on `grid`: the case's crop, which is at `crop` in it, and any true scar beyond that."""

    grid: Grid
    crop: Box
    wall: np.ndarray
    scar: np.ndarray
    ratings: dict[Rating, np.ndarray]
    raters: dict[Rating, Rater]
    made_by: frozenset[str]

    @classmethod
    def of(cls, prepared: PreparedCase, scar: Sequence[Volume], ratings: Mapping[Rating, Sequence[Volume]]) -> Truth:
        """Without `scar`, the truth is the consensus of the raters' first ratings. Exclusions apply to all."""
        case = prepared.case
        scan = Volume(np.broadcast_to(0, case.scan_grid.shape), case.scan_grid, "of this case")
        given, drawn = _checked(scar, scan), {rating: _checked(parts, scan) for rating, parts in ratings.items()}
        parts = [part for parts in [given, *drawn.values()] for part in parts]
        grid = case.scan_grid.cropped(case.scan_grid.box_around([case.grid, *(part.grid for part in parts)]))
        crop = grid.box_around([case.grid])

        def placed(cropped: np.ndarray) -> np.ndarray:
            mask = np.zeros(grid.shape, bool)
            mask[crop] = cropped
            return mask

        kept, region = ~placed(prepared.excluded), placed(prepared.region)
        masks = {rating: union_on(grid, parts) & kept for rating, parts in drawn.items()}
        firsts = {rating: mask for rating, mask in masks.items() if not rating.repeat}
        if len(firsts) > 1:
            probability, raters = staple([mask & region for mask in firsts.values()], int(region.sum()))
            agreed = probability >= CUT
        elif scar or firsts:
            agreed, raters = next(iter(firsts.values()), region), []
        else:
            raise InputError("It has no true scar in the case list. For a healthy heart, give an empty mask.")
        true = union_on(grid, given) & kept if scar else agreed
        blood = placed(prepared.cavity)
        if any(np.count_nonzero(mask & blood) > 0.5 * np.count_nonzero(blood) for mask in [true, *masks.values()]):
            raise InputError("A scar mask covers most of the blood pool. Choose only the scar's labels or segments.")
        sources = scar or [part for rating in firsts for part in ratings[rating]]
        return cls(
            grid, crop, placed(prepared.wall), true, masks, dict(zip(firsts, raters, strict=False)), makers_of(sources)
        )

    @property
    def cropped_scar(self) -> np.ndarray:
        return self.scar[self.crop]

    def agreement(self, cropped_scar: np.ndarray) -> Agreement:
        scar = np.zeros_like(self.scar)
        scar[self.crop] = cropped_scar
        return measure_agreement(scar, self.scar, self.wall, self.grid)


def _checked(parts: Sequence[Volume], scan: Volume) -> list[Volume]:
    drawn = checks.drawn_parts(parts, scan, [])
    checks.check_coverage({"truth": drawn}, scan)
    return drawn
