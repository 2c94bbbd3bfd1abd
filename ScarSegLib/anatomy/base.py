"""The left ventricle is open at its base: a shell drawn there would be blood, not wall."""

import numpy as np
import scipy

from ..image.arrays import ramp
from .normals import facing_one_way, normals_at
from .shapes import axis_of_slices

_NORMAL_SMOOTHING_MM = 2.0
_CONES_DEGREES = (45, 30, 20, 15, 15)


def within_ventricle(cavity: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """Where a wall can lie: in a stack, the slices that show the cavity; in a 3D scan, below the base."""
    if (axis := axis_of_slices(cavity, spacing_mm)) is not None:
        return np.broadcast_to(cavity.any(axis=tuple({0, 1, 2} - {axis}), keepdims=True), cavity.shape)
    normal, level_mm = _base_plane(cavity, spacing_mm)
    return ramp(cavity.shape, normal * spacing_mm) <= level_mm


def _base_plane(cavity: np.ndarray, spacing_mm: np.ndarray) -> tuple[np.ndarray, float]:
    """The outward normal and the level of the cavity's largest flat face: the valve plane at which it was cut."""
    # Padding gives a face to a base that the edge of the scan cuts off.
    padded = np.pad(cavity, 4)
    smooth = scipy.ndimage.gaussian_filter(padded.astype(np.float32), _NORMAL_SMOOTHING_MM / spacing_mm)
    surface = (smooth > 0.3) & (smooth < 0.7)
    normals = -normals_at(smooth, surface, spacing_mm)
    axes = np.linalg.eigh(np.cov((np.argwhere(cavity) * spacing_mm).T, bias=True))[1].T
    faces = [facing_one_way(normals, end, _CONES_DEGREES) for end in [*axes, *-axes]]
    normal, face = max(faces, key=lambda end: end[1].sum())
    if not face.any():
        return normal, np.inf
    heights_mm = (np.argwhere(surface)[face] - 4) * spacing_mm @ normal
    # The slack keeps a layer of voxels that lies exactly in the plane together.
    return normal, float(heights_mm.mean()) + 0.1
