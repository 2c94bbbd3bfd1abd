"""Which way a surface faces."""

from collections.abc import Sequence

import numpy as np


def normals_at(field: np.ndarray, where: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """The unit direction in which the field rises, one row for each voxel of `where`."""
    padded = np.pad(field, 1, mode="edge")
    voxels = np.flatnonzero(np.pad(where, 1))
    strides = np.ravel_multi_index(tuple(np.eye(3, dtype=int)), padded.shape)
    values = padded.ravel()
    slopes = (values[voxels[:, None] + strides] - values[voxels[:, None] - strides]) / spacing_mm
    return slopes / np.linalg.norm(slopes, axis=1, keepdims=True).clip(1e-9)


def facing_one_way(
    normals: np.ndarray, direction: np.ndarray, cones_degrees: Sequence[float]
) -> tuple[np.ndarray, np.ndarray]:
    """The commonest normal near a direction, by mean shift through the cones, and which normals lie in the last."""
    for degrees in cones_degrees:
        within = normals @ direction > np.linalg.norm(direction) * np.cos(np.radians(degrees))
        if within.any():
            total = normals[within].sum(axis=0)
            direction = total / np.linalg.norm(total)
    return direction, within
