"""A wall of a given thickness around a cavity."""

import itertools

import numpy as np

from .distance import distance_outside_mm


def shell_around(cavity: np.ndarray, spacing_mm: np.ndarray, thickness_mm: float) -> np.ndarray:
    """The voxels nearest to the cavity, as many as make up the volume of a true shell.

    A plain cut at the thickness takes or leaves thousands of equally distant voxels together. So the volume is measured
    first, counting voxels on the outer surface in part, and then filled from the inside out.
    """
    voxel_mm = float(spacing_mm.min())
    distance = distance_outside_mm(cavity, spacing_mm, thickness_mm + voxel_mm)
    shell = ~cavity & (distance < thickness_mm + voxel_mm / 2)
    rim = np.unravel_index(np.flatnonzero(shell & (distance > thickness_mm - voxel_mm / 2)), shell.shape)
    if rim[0].size == 0:
        return shell
    shares = (thickness_mm - distance[rim].astype(float)) / voxel_mm + 0.5
    order = distance[rim] + 1e-6 * _sum_around(distance, rim)  # among equals, hollows fill before ridges
    last = np.sort(order)[max(round(shares.sum()) - 1, 0)]
    shell[rim] = order <= last
    return shell


def _sum_around(values: np.ndarray, where: tuple[np.ndarray, ...]) -> np.ndarray:
    padded = np.pad(values, 1, mode="edge")
    first = np.ravel_multi_index(where, padded.shape)
    total = np.zeros(len(first))
    for offset in itertools.product(range(3), repeat=3):
        total += padded.ravel()[first + np.ravel_multi_index(offset, padded.shape)]
    return total
