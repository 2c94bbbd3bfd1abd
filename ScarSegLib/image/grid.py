"""Where an array's voxels lie in the patient."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

Box = tuple[slice, ...]
EVERYWHERE: Box = (slice(None),) * 3
LPS_TO_RAS = RAS_TO_LPS = np.diag([-1.0, -1.0, 1.0, 1.0])
# A voxel centre exactly between two voxels of another grid must fall the same way however either is stored.
_TIE_BREAK_MM = np.array([0.0007, 0.0011, 0.0017])
_MOST_SHEAR = 0.02  # between axes whose cosines were rounded to two decimals
# Slices this thick are acquired one breath-hold at a time and do not line up with their neighbours.
STACK_MM = 5.0


@dataclass(frozen=True, eq=False)
class Grid:
    """A 3D array's shape, and the 4 x 4 matrix from its indices, in array order, to LPS millimetres."""

    shape: tuple[int, ...]
    affine: np.ndarray
    readings: tuple[np.ndarray, ...] = ()  # of a NIfTI header: this matrix, and its qform or sform if they differ

    @classmethod
    def from_spacing(cls, shape: Sequence[int], spacing_mm: Sequence[float]) -> Grid:
        """An axial grid for an array indexed [slice, row, column], with the spacing in that order."""
        return cls.from_ijk(shape, np.diag([*spacing_mm[::-1], 1.0]))

    @classmethod
    def from_ijk(cls, shape: Sequence[int], ijk_to_lps: np.ndarray) -> Grid:
        """ITK and VTK count (i, j, k) where their arrays are indexed [k, j, i]."""
        return cls(tuple(shape), ijk_to_lps[:, [2, 1, 0, 3]])

    @property
    def ijk_to_lps(self) -> np.ndarray:
        return self.affine[:, [2, 1, 0, 3]]

    @property
    def spacing_mm(self) -> np.ndarray:
        """In array order. Rounded, so that the last digits of a file's header cannot change a result."""
        return np.linalg.norm(self.affine[:3, :3], axis=0).round(5)

    @property
    def voxel_ml(self) -> float:
        return float(self.spacing_mm.prod()) / 1000

    @property
    def is_sheared(self) -> bool:
        return not self._shear <= _MOST_SHEAR

    @property
    def centre_mm(self) -> np.ndarray:
        return self.mm_at(np.subtract(self.shape, 1) / 2)

    def points_mm(self, mask: np.ndarray) -> np.ndarray:
        """Where the mask's voxels are, one row each, in the order of `array[mask]`."""
        return self.mm_at(np.argwhere(mask))

    def mm_at(self, indices: np.ndarray) -> np.ndarray:
        return indices @ self.affine[:3, :3].T + self.affine[:3, 3]

    def indices_at(self, points_mm: np.ndarray) -> np.ndarray:
        """The inverse, in fractions of a voxel."""
        return (points_mm - self.affine[:3, 3]) @ np.linalg.inv(self.affine[:3, :3]).T

    def squared(self) -> Grid:
        """With its axes at exact right angles, if only the rounding of their cosines kept them from it."""
        lengths = np.linalg.norm(self.affine[:3, :3], axis=0)
        if not (np.isfinite(lengths).all() and lengths.all()) or not 1e-6 < self._shear <= _MOST_SHEAR:
            return self
        left, _, right = np.linalg.svd(self.affine[:3, :3] / lengths)
        affine = self.affine.astype(float)
        affine[:3, :3] = left @ right * lengths
        return Grid(self.shape, affine)

    @property
    def slice_axis(self) -> int:
        """Pixels are square, so slices lie along the axis whose spacing stands out; among equals, the array's first."""
        logs = np.log(self.spacing_mm)
        return int(np.abs(logs - np.median(logs)).round(2).argmax())

    def cropped(self, box: Box) -> Grid:
        affine = self.affine.copy()
        affine[:, 3] = self.affine @ [*(side.start for side in box), 1]
        return Grid(tuple(side.stop - side.start for side in box), affine)

    def box_around(self, others: Sequence[Grid], margin_mm: float = 0.0) -> Box:
        """The part of this grid that holds the others and a margin; empty where they miss it."""
        starts, stops = np.clip(self._span(others, margin_mm), 0, self.shape).tolist()
        return tuple(map(slice, starts, stops))

    def extended_over(self, other: Grid) -> Grid:
        """This grid, continued as far as the other reaches."""
        return self.cropped(self.box_over([self, other]))

    def box_over(self, others: Sequence[Grid]) -> Box:
        """`box_around`, but reaching beyond this grid where they do."""
        return tuple(map(slice, *self._span(others, 0).tolist()))

    def nearest_indices(self, other: Grid) -> list[np.ndarray]:
        """Per axis, the index here of each voxel centre of the other grid; -1 or the axis's size beyond its ends."""
        centres = other.affine.copy()
        centres[:3, 3] += _TIE_BREAK_MM
        steps = np.indices(other.shape, sparse=True)
        indices = []
        for row, size in zip(np.linalg.solve(self.affine, centres)[:3], self.shape, strict=True):
            # Leaving out the axes that play no part keeps the index arrays 1D between parallel grids.
            position = row[3] + sum(
                factor * step for factor, step in zip(row[:3], steps, strict=True) if abs(factor) > 1e-7
            )
            indices.append(np.rint(position).clip(-1, size).astype(np.int32))
        return indices

    def coincides_with(self, other: Grid) -> bool:
        """Whether each voxel lies within half a voxel of the other's with the same indices."""
        apart = np.linalg.solve(self.affine, other.corners() - self.corners())
        return self.shape == other.shape and bool(np.abs(apart).max() < 0.5)

    def covers(self, other: Grid) -> np.ndarray:
        """Which voxel centres of the other grid lie in this one."""
        covered = np.ones(other.shape, bool)
        for index, size in zip(self.nearest_indices(other), self.shape, strict=True):
            covered &= (index >= 0) & (index < size)
        return covered

    @property
    def _shear(self) -> float:
        axes = self.affine[:3, :3] / np.linalg.norm(self.affine[:3, :3], axis=0)
        return float(np.abs(axes.T @ axes - np.eye(3)).max())

    def _span(self, others: Sequence[Grid], margin_mm: float) -> np.ndarray:
        corners = np.hstack([np.linalg.solve(self.affine, other.corners())[:3] for other in others]).round(3)
        margin = np.ceil(margin_mm / self.spacing_mm)
        return np.array([np.ceil(corners.min(axis=1)) - margin, np.floor(corners.max(axis=1)) + 1 + margin], int)

    def corners(self) -> np.ndarray:
        """In millimetres, one homogeneous column each."""
        indices = itertools.product(*((-0.5, size - 0.5) for size in self.shape), [1])
        return self.affine @ np.array(list(indices)).T


def stack_axis(spacing_mm: np.ndarray) -> int | None:
    """The slice axis of a stack of thick slices, or None for a 3D scan."""
    return int(spacing_mm.argmax()) if spacing_mm.max() >= STACK_MM else None
