"""What the detailed measures are taken from."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..anatomy.prepare import PreparedCase, WallOrigin
from ..case.chambers import Chamber
from ..case.landmarks import Landmark
from ..image.grid import Grid


@dataclass(frozen=True, eq=False)
class MarkedHeart:
    """A scan with its scar as it is now, automatic or corrected. All arrays lie on `grid`, a crop of the scan's.

    `wall` and `cavity` do not overlap and have the exclusions taken out. `cavity` has no voxels if none was given.
    Scar may lie outside the wall. `scan_grid` is the whole scan's.
    """

    chamber: Chamber
    scan_grid: Grid
    grid: Grid
    image: np.ndarray
    scar: np.ndarray
    wall: np.ndarray
    cavity: np.ndarray
    wall_origin: WallOrigin
    landmarks: tuple[Landmark, ...] = ()
    remote: np.ndarray | None = None  # the reader's remote segment
    mouths_mm: dict[str, np.ndarray] = field(default_factory=dict)  # where each landmark's opening was cut

    @classmethod
    def of(cls, prepared: PreparedCase, scar: np.ndarray) -> MarkedHeart:
        case = prepared.case
        masks = scar, prepared.wall, prepared.cavity
        scan = case.chamber, case.scan_grid, case.grid, case.image
        return cls(*scan, *masks, prepared.wall_origin, case.landmarks, case.remote, prepared.mouths_mm)

    def volume_ml(self, mask: np.ndarray) -> float:
        return int(np.count_nonzero(mask)) * self.grid.voxel_ml
