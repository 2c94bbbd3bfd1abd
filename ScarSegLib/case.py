"""A scan and its masks on one grid, cropped to the heart."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Optional, Union

import numpy as np

from . import checks
from .chambers import Chamber, find_chamber
from .errors import InputError
from .volume import Box, Grid, Volume, union_on

Masks = Optional[Union[Volume, Sequence[Volume]]]

ROLES = {"cavity": "Blood pool", "wall": "Wall", "exclude": "Leave out", "remote": "Remote"}

_CONTEXT_MM = 3.0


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
    wall_mm: float
    unknown: np.ndarray | None  # voxels that were NaN or infinite, and have been filled in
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
        heart = np.logical_or.reduce([mask for mask in (self.cavity, self.wall) if mask is not None])
        return hashlib.sha256(np.sort(self.image[heart]).tobytes()).hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """Tells whether two results had the same input, without naming a file or a patient."""
        digest = hashlib.sha256(self.image.tobytes() + self.grid.spacing_mm.tobytes())
        for mask in self.cavity, self.wall, self.exclude, self.remote:
            digest.update(b"none" if mask is None else np.packbits(mask).tobytes())
        return digest.hexdigest()


def make_case(
    image: Volume,
    chamber: str,
    *,
    cavity: Masks = None,
    wall: Masks = None,
    exclude: Masks = None,
    remote: Masks = None,
    wall_mm: float | None = None,
) -> Case:
    """Put the masks on the scan's grid by physical position, and crop to them.

    Each mask is a volume's non-zero voxels, or the union of several. Without `wall`, a wall of `wall_mm` (by default
    the chamber's usual thickness) is derived from `cavity`. `remote` is reference tissue, for methods that use one.
    """
    kind = find_chamber(chamber)
    checks.check_scan(image)
    warnings: list[str] = []
    parts = {
        role: [checks.checked_mask(mask, image, warnings) for mask in as_list(masks)]
        for role, masks in zip(ROLES, (cavity, wall, exclude, remote))
    }
    heart = parts["cavity"] + parts["wall"]
    if not heart:
        raise InputError("ScarSeg needs the chamber's anatomy: give its blood pool (cavity), its wall, or both.")
    checks.check_thickness(wall_mm, wall_is_given=bool(parts["wall"]))
    warnings += checks.check_coverage(parts, image)
    checks.check_size(heart, image, warnings)

    wall_mm = wall_mm or kind.wall_mm
    margin_mm = _CONTEXT_MM + (0 if parts["wall"] else max(wall_mm, kind.septum_mm))
    box = image.grid.box_around([mask.grid for mask in heart + parts["remote"]], margin_mm)
    crop = image.cropped(box)
    checks.check_intensities(crop)
    masks = {role: union_on(crop.grid, parts[role]) if parts[role] else None for role in parts}
    _check_anatomy(parts, masks, crop.grid, warnings)
    voxels, unknown = _without_unknown(crop)
    notes = tuple(dict.fromkeys(warnings))
    return Case(kind, image.grid, box, voxels, wall_mm=wall_mm, unknown=unknown, warnings=notes, **masks)


def as_list(masks: Masks) -> list[Volume]:
    return [masks] if isinstance(masks, Volume) else list(masks or [])


def _check_anatomy(
    parts: Mapping[str, Sequence[Volume]], masks: Mapping[str, np.ndarray | None], grid: Grid, warnings: list[str]
) -> None:
    names = {role: ", ".join(mask.name for mask in parts[role]) for role in parts}
    cavity, wall = masks["cavity"], masks["wall"]
    for role, mask in ("cavity", cavity), ("wall", wall):
        if mask is not None:
            checks.check_every_slice_drawn(mask, grid.slice_axis, names[role])
        if len(parts[role]) > 1:
            checks.check_one_structure([part.sampled_on(grid) for part in parts[role]], names[role])
    if cavity is not None and wall is not None:
        checks.check_wall_around_cavity(wall, cavity, names["wall"])
    elif cavity is not None:
        checks.check_solid(cavity, grid.slice_axis, names["cavity"])
    elif wall is not None:
        checks.check_hollow(wall, warnings)


def _without_unknown(crop: Volume) -> tuple[np.ndarray, np.ndarray | None]:
    """Voxels that are not numbers take the mean of their neighbours or, far from any, the image's lowest value."""
    image = crop.voxels.astype(np.float32)
    unknown = ~np.isfinite(image)
    if not unknown.any():
        return image, None
    from scipy import ndimage

    window = np.where(np.arange(3) == crop.grid.slice_axis, 1, 3)
    total, count = (ndimage.convolve(part, np.ones(window), float) for part in (np.where(unknown, 0, image), ~unknown))
    return np.where(unknown, np.where(count, total / count.clip(1), image[~unknown].min()), image).astype("f4"), unknown
