"""A scan and its masks on one grid, cropped to the heart."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..image.grid import Box, Grid
from ..image.volume import Volume
from .anatomy import ROLES, Anatomy
from .chambers import Chamber
from .identity import fingerprint_in_place
from .landmarks import Landmark
from .origin import FinderNote, Origin


@dataclass(frozen=True, eq=False)
class Case:
    """`image` and the masks cover `box` of the scan's grid. A mask that was not given is None."""

    chamber: Chamber
    scan_grid: Grid
    box: Box
    image: np.ndarray
    surroundings: Volume  # the scan in the box and, for a left ventricle, its neighbours too
    cavity: np.ndarray | None
    wall: np.ndarray | None
    exclude: np.ndarray | None
    remote: np.ndarray | None
    septum: np.ndarray | None
    landmarks: tuple[Landmark, ...]
    right_ventricle: Volume | None  # which orients a left ventricle's segments
    origins: Mapping[str, Origin]  # of the masks, by role
    finder: FinderNote | None
    wall_mm: float  # of a derived wall
    is_thickness_chosen: bool  # if not, a left ventricle's derived wall follows the image
    unknown: np.ndarray | None  # voxels that were NaN or infinite, and have been filled in
    alignment: dict[str, float] | None  # how far the masks were moved to fit the scan
    warnings: tuple[str, ...]
    why_not_lge: str | None = None  # by the scan's header

    @property
    def grid(self) -> Grid:
        return self.scan_grid.cropped(self.box)

    @property
    def slice_axis(self) -> int:
        """The axis along which the slices were acquired."""
        return self.scan_grid.slice_axis

    def on_scan_grid(self, mask: np.ndarray) -> Volume:
        """A cropped mask as 0/1 voxels on the whole scan."""
        voxels = np.zeros(self.scan_grid.shape, np.uint8)
        voxels[self.box] = mask
        return Volume(voxels, self.scan_grid)

    @property
    def crop(self) -> Volume:
        return Volume(self.image, self.grid, cut_from=self.scan_grid)

    @cached_property
    def anatomy(self) -> Anatomy:
        """One part for each role that has a mask."""
        masks = {
            role: [Volume(mask, self.grid).trimmed()] for role in ROLES if (mask := getattr(self, role)) is not None
        }
        return Anatomy(masks, self.landmarks, self.origins, self.finder)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_in_place(self.crop, self.anatomy)
