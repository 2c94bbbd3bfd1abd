"""A cavity's surface, and how well it follows the edge of the blood in a scan."""

from collections.abc import Callable

import numpy as np

from ..image.grid import stack_axis
from .coarse import CoarseGrid

FEWEST_POINTS = 20  # a smaller outline says nothing about its fit
DENOISING_MM = 1.0  # of a scan whose edges are probed
_BLUR_MM = 2.0
_TOLERANCE = 0.4  # of the span; blood is uneven
_PROBES_MM = np.array([1.0, 2.5, 4.0])


class Outline:
    """Points on the surface with their outward normals, in mm along the array's axes from its first voxel.

    In a stack the normals lie in the slices, because the mask's ends there are only the last slices that were drawn.
    """

    def __init__(self, cavity: np.ndarray, spacing_mm: np.ndarray) -> None:
        grid = CoarseGrid(cavity.shape, spacing_mm, _BLUR_MM)
        share = grid.to_cells(cavity)
        outward = -grid.slopes(share)
        if (axis := stack_axis(spacing_mm)) is not None:
            outward[axis] = 0
        steepness = np.sqrt(np.sum(outward**2, axis=0))
        near = np.abs(share - 0.5) < steepness * _BLUR_MM / 2
        self.normals = (outward[:, near] / steepness[near]).T
        to_surface_mm = (share[near] - 0.5) / steepness[near]
        self.points_mm = grid.first_mm + np.argwhere(near) * grid.step_mm + to_surface_mm[:, None] * self.normals

    def at_depth(self, depth_mm: float | np.ndarray) -> np.ndarray:
        """The points, moved that far outward."""
        return self.points_mm + np.multiply.outer(depth_mm, self.normals)

    def probes_mm(self, most_points: int | None = None) -> np.ndarray:
        """Points just inside the surface and points just outside it, with shape (2, depths, points, 3)."""
        every = slice(None, None, 1 + len(self.normals) // most_points if most_points else 1)
        return self.points_mm[every] + np.multiply.outer([-_PROBES_MM, _PROBES_MM], self.normals[every])


def blood_likeness(above_blood: np.ndarray, span: float) -> np.ndarray:
    """1 at blood's level, which is `span` above the darkest tissue. It falls towards both muscle and scar."""
    return 1 / (1 + (above_blood / (_TOLERANCE * span)) ** 2)


def edge_fit(likeness_at_probes: np.ndarray, spacing_mm: np.ndarray) -> float:
    """1 where there is only blood inside the surface and none outside, and 0 where the two sides are alike.

    A thin wall may show at one depth only, so the least likeness counts. Thick slices blur it over all the depths.
    """
    inside, outside = likeness_at_probes.min(axis=1) if stack_axis(spacing_mm) is None else likeness_at_probes
    return float(np.mean(inside - outside, dtype=float))


def climb(score: Callable[[np.ndarray], float], start: np.ndarray, steps: tuple[float, ...]) -> np.ndarray:
    """The top of the nearest hill, by always taking the best step along one axis. The axes' order plays no part."""
    position, best = start, score(start)
    directions = np.vstack([np.eye(len(start)), -np.eye(len(start))])
    for step in steps:
        while max(scores := [score(position + step * direction) for direction in directions]) > best + 1e-5:
            position, best = position + step * directions[np.argmax(scores)], max(scores)
    return position
