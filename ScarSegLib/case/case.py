"""A scan and its masks on one grid, cropped to the heart."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..image.grid import Box, Grid
from ..image.volume import Volume
from .chambers import Chamber
from .landmarks import OPENINGS, Landmark, points_by_key

type Masks = Volume | Sequence[Volume] | None

ROLES = {"cavity": "Blood pool", "wall": "Wall", "exclude": "Leave out", "remote": "Remote"}


@dataclass(frozen=True, eq=False)
class Case:
    """`image` and the masks cover `box` of the scan's grid. A mask that was not given is None."""

    chamber: Chamber
    scan_grid: Grid
    box: Box
    image: np.ndarray
    cavity: np.ndarray | None
    wall: np.ndarray | None
    exclude: np.ndarray | None
    remote: np.ndarray | None
    landmarks: tuple[Landmark, ...]
    right_ventricle: Volume | None  # which orients a left ventricle's segments
    wall_mm: float
    unknown: np.ndarray | None  # voxels that were NaN or infinite, and have been filled in
    alignment: dict[str, float] | None  # how far the masks were moved to fit the scan
    warnings: tuple[str, ...]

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

    @cached_property
    def scan_checksum(self) -> str:
        """Recognises the scan and anatomy of a training case, in any axis order."""
        return self.checksum_within(
            np.logical_or.reduce([mask for mask in (self.cavity, self.wall) if mask is not None])
        )

    def checksum_within(self, mask: np.ndarray) -> str:
        return hashlib.sha256(np.sort(self.image[mask]).tobytes()).hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """Tells whether two results had the same input, without naming a file or a patient."""
        digest = hashlib.sha256(self.image.tobytes() + self.grid.spacing_mm.tobytes())
        for mask in self.cavity, self.wall, self.exclude, self.remote:
            digest.update(b"none" if mask is None else np.packbits(mask).tobytes())
        for key, point_mm in sorted(points_by_key(self.landmarks).items()):
            digest.update(key.encode() + point_mm.round(2).tobytes() if key in OPENINGS else b"")
        return digest.hexdigest()


def as_list(masks: Masks) -> list[Volume]:
    return [masks] if isinstance(masks, Volume) else list(masks or [])
