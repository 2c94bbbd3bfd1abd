"""The septum, found from the shape of the right ventricle alone."""

import numpy as np
import scipy

from .distance import distance_outside_mm
from .normals import facing_one_way, normals_at
from .shapes import largest_part

SMALLEST_SEPTUM_ML = 1.0
_CONES_DEGREES = (50, 40, 40)


def septum_beyond(
    wall: np.ndarray, cavity: np.ndarray, spacing_mm: np.ndarray, wall_mm: float, septum_mm: float
) -> np.ndarray:
    """The part of the septum that lies deeper than the wall, up to `septum_mm` from the cavity.

    The right ventricle is a crescent wrapped round the left, so the septum lines its largest hollow. That hollow runs
    on between the outflow tract and the tricuspid valve, where there is fat; so only what lies in front of the
    cavity, in the direction that most of the hollow faces, is kept. A flat septum makes no hollow and is not found.
    """
    body = largest_part(cavity)
    distance = distance_outside_mm(body, spacing_mm, septum_mm + spacing_mm.max())
    hollow = largest_part((distance <= septum_mm) & ~cavity & ~wall & _convex_hull(body, spacing_mm, wall_mm))
    normals = normals_at(distance, hollow, spacing_mm)
    towards_left_ventricle, _ = facing_one_way(normals, normals.sum(axis=0), _CONES_DEGREES)
    voxels = np.argwhere(hollow)
    in_front = np.zeros(len(voxels), bool)
    for length_mm in np.arange(wall_mm, 2 * septum_mm):
        behind = voxels - np.rint(length_mm * towards_left_ventricle / spacing_mm).astype(int)
        in_front |= body.ravel()[np.ravel_multi_index(tuple(behind.T), body.shape, mode="clip")]
    hollow[hollow] = in_front
    return hollow


def _convex_hull(mask: np.ndarray, spacing_mm: np.ndarray, margin_mm: float) -> np.ndarray:
    # Only the two ends of each row of voxels can be corners of the hull.
    planes, rows = np.nonzero(mask.any(axis=2))
    lines = mask[planes, rows]
    ends = np.concatenate([lines.argmax(axis=1), mask.shape[2] - 1 - lines[:, ::-1].argmax(axis=1)])
    points = np.column_stack([np.tile(planes, 2), np.tile(rows, 2), ends])
    if np.linalg.matrix_rank(points - points[0]) < 3:  # a single slice needs a sliver of thickness
        points = np.vstack([points, *(points + sliver for sliver in np.eye(3) * 1e-3)])
    faces = scipy.spatial.ConvexHull(points * spacing_mm).equations

    # Each face bounds each row of voxels on one side.
    hull = np.zeros(mask.shape, bool)
    row_mm, column_mm = (np.arange(size) * step for size, step in zip(mask.shape[1:], spacing_mm[1:], strict=True))
    slope = np.where(np.abs(faces[:, 2]) < 1e-9, 1e-9, faces[:, 2])
    for plane in range(mask.shape[0]):
        room = margin_mm + 1e-4 - faces[:, 3] - faces[:, 0] * plane * spacing_mm[0] - np.outer(row_mm, faces[:, 1])
        limits = room / slope
        first, last = limits[:, slope < 0].max(axis=1), limits[:, slope > 0].min(axis=1)
        hull[plane] = (first[:, None] <= column_mm) & (column_mm <= last[:, None])
    return hull
