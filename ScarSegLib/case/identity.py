"""When two inputs are the same. A mask is known by the intensities under it, in any order, which names nobody."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from ..image.grid import Grid
from ..image.volume import Volume, on_scan
from .anatomy import Anatomy
from .landmarks import OPENINGS


def fingerprint(scan: Volume, anatomy: Anatomy) -> str:
    """It outlasts a new axis order, and a move of both together, as under a transform in Slicer."""
    return _fingerprint(scan, _masks(scan.grid, anatomy))


def fingerprint_in_place(scan: Volume, anatomy: Anatomy) -> str:
    """For work in files, which stays behind when the scan moves. It also covers the scan beyond the masks."""
    masks = {**_masks(scan.grid, anatomy), "scan": Volume(np.ones(scan.grid.shape, bool), scan.grid)}
    centres_mm = np.array([_centre_mm(masks[role]) for role in sorted(masks)]).round(2) + 0.0  # never -0.0
    return hashlib.sha256(_fingerprint(scan, masks).encode() + centres_mm.tobytes()).hexdigest()


def tissue_fingerprint(intensities: np.ndarray) -> str:
    """Of one mask, whatever its role."""
    return hashlib.sha256(_in_order(intensities)).hexdigest()


def _fingerprint(scan: Volume, masks: Mapping[str, Volume]) -> str:
    digest = hashlib.sha256(f"{scan.grid.voxel_ml:.4g}".encode())
    for role, mask in sorted(masks.items()):
        digest.update(role.encode() + _in_order(scan.voxels[scan.grid.box_around([mask.grid])][mask.voxels]))
    return digest.hexdigest()


def _in_order(intensities: np.ndarray) -> bytes:
    return np.sort(intensities.astype(np.float32)).tobytes()


def _masks(grid: Grid, anatomy: Anatomy) -> dict[str, Volume]:
    """Of the landmarks, only those count that cut the wall."""
    cuts = {one.key: [_cube_at(one.point_mm, grid)] for one in anatomy.landmarks if one.key and one.key in OPENINGS}
    parts: dict[str, Sequence[Volume]] = {**anatomy.masks, **cuts}
    return {role: mask for role in parts if (mask := on_scan(grid, parts[role])).voxels.size}


def _cube_at(point_mm: np.ndarray, grid: Grid) -> Volume:
    box = tuple(slice(index - 1, index + 2) for index in np.rint(grid.indices_at(point_mm)).astype(int).tolist())
    return Volume(np.ones((3, 3, 3), bool), grid.cropped(box))


def _centre_mm(mask: Volume) -> np.ndarray:
    areas = [np.count_nonzero(mask.voxels, axis=others) for others in ((1, 2), (0, 2), (0, 1))]
    return mask.grid.mm_at(np.array([np.average(np.arange(len(area)), weights=area) for area in areas]))
