"""What sticks out from a cavity's body, which is the part that a large ball can reach inside it."""

import itertools

import numpy as np
import scipy

from ..numerics.mesh import connected_parts, graph_of
from .shapes import largest_part

_BALL = 0.65  # of the largest ball that fits
_SLEEVE_MM = 7.0  # stays with the body, since ablation lines run there
_SHORTEST_MM = 3.0
_BUMP_MM = 1.5  # a tip that stands out less is part of the next
_FARTHEST_FROM_BRANCH_MM = 6.0


class Branches:
    """The blood outside the body, as numbered voxels of an isotropic grid, each with its way from the body in mm.

    That way runs through the blood, so it keeps growing along a vein that bends back.
    """

    def __init__(self, depth_mm: np.ndarray, step_mm: float) -> None:
        radius_mm = _BALL * depth_mm.max()
        straight_mm = scipy.ndimage.distance_transform_edt(~largest_part(depth_mm > radius_mm)) * step_mm - radius_mm
        where = (depth_mm > 0) & (straight_mm > -2 * step_mm)
        self.step_mm, self.places = step_mm, np.argwhere(where)
        self._pairs = _neighbours(where)
        # The way starts at one more node, which stands for the body.
        size, starts = len(self.places), np.flatnonzero(straight_mm[where] <= 0)
        first, second = self.places[self._pairs.T]
        lengths_mm = np.linalg.norm(first - second, axis=1) * step_mm
        pairs = np.vstack([self._pairs, np.column_stack([starts, np.full_like(starts, size)])])
        self._graph = graph_of(pairs, size + 1, np.r_[lengths_mm, straight_mm[where][starts] + radius_mm + 1])
        way_mm = scipy.sparse.csgraph.dijkstra(self._graph, indices=size)[:size] - radius_mm - 1
        self.way_mm = np.where(np.isfinite(way_mm), way_mm, 0).round(6)

    def tip_from(self, point: np.ndarray, blood_away_mm: float) -> int | None:
        """Where walking away from the body ends, if the point, an index, is at a branch."""
        away_mm = np.where(self.way_mm > self.step_mm, self.away_mm(point), np.inf)
        if away_mm.min() > blood_away_mm + _FARTHEST_FROM_BRANCH_MM:
            return None
        here = int(away_mm.argmin())
        while True:
            near = self._graph[here].indices
            near = near[near < len(self.places)]
            if not (self.way_mm[near] > self.way_mm[here]).any():
                near = np.flatnonzero(self._beyond(self.way_mm[here] - _BUMP_MM, here))
            if self.way_mm[near].max() <= self.way_mm[here]:
                return here if self.way_mm[here] >= _SHORTEST_MM else None
            best = near[self.way_mm[near] == self.way_mm[near].max()]
            here = int(best[away_mm[best].argmin()])

    def branch(self, tip: int, other_tips: list[int], widest_mm: float) -> np.ndarray | None:
        """Which voxels lie beyond the cut, or None if no cut parts the tip from the others.

        The cut moves outward from the sleeve until it is as narrow as a vein, since a wider one runs through the body.
        """
        length_mm = self.way_mm[tip]
        first_mm = min(_SLEEVE_MM, max(length_mm - _SHORTEST_MM, length_mm / 2))
        for level_mm in np.arange(first_mm, length_mm - self.step_mm, self.step_mm):
            part = self._beyond(level_mm, tip)
            face = self.places[part & (self.way_mm < level_mm + 1.5 * self.step_mm)]
            if (
                not part[other_tips].any()
                and scipy.spatial.distance.pdist(face).max(initial=0) * self.step_mm <= widest_mm
            ):
                return part
        return None

    def is_stump(self, tip: int) -> bool:
        """Whether a cut would have to take some of the sleeve."""
        return bool(self.way_mm[tip] < _SLEEVE_MM + _SHORTEST_MM)

    def away_mm(self, point: np.ndarray) -> np.ndarray:
        return np.linalg.norm(self.places - point, axis=1) * self.step_mm

    def _beyond(self, level_mm: float, voxel: int) -> np.ndarray:
        beyond = self.way_mm > level_mm
        parts = connected_parts(self._pairs[beyond[self._pairs[:, 0]] & beyond[self._pairs[:, 1]]], len(beyond))
        return parts == parts[voxel]


def _neighbours(mask: np.ndarray) -> np.ndarray:
    """The pairs of voxels that touch, by their order in the mask."""
    numbers = np.full(np.add(mask.shape, 2), -1)
    places = np.argwhere(mask) + 1
    numbers[tuple(places.T)] = own = np.arange(len(places))
    steps = [step for step in itertools.product((-1, 0, 1), repeat=3) if step > (0, 0, 0)]
    pairs = np.vstack([np.column_stack([own, numbers[tuple((places + step).T)]]) for step in steps])
    return pairs[pairs[:, 1] >= 0]
