"""What the detailed measures are taken from."""

from dataclasses import dataclass, field

import numpy as np

from ..anatomy.prepare import WallOrigin
from ..case.chambers import Chamber
from ..case.landmarks import Landmark
from ..image.grid import Grid


@dataclass(frozen=True, eq=False)
class Heart:
    """A view of the scan with its scar as it is now. All arrays lie on `grid`, a crop of the scan's.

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

    def volume_ml(self, mask: np.ndarray) -> float:
        return int(np.count_nonzero(mask)) * self.grid.voxel_ml
