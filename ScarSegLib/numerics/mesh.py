"""A triangle mesh, and what follows from its points and triangles alone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy


@dataclass(frozen=True, eq=False)
class Mesh:
    """Each row of `triangles` numbers three points, anticlockwise as seen from outside."""

    points_mm: np.ndarray
    triangles: np.ndarray

    @cached_property
    def normals(self) -> np.ndarray:
        """Outward, at each point."""
        sums = np.column_stack([self._sum_at_points(part) for part in self._area_vectors.T])
        return sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12)

    @cached_property
    def point_areas_mm2(self) -> np.ndarray:
        """A third of every triangle at each point."""
        return self._sum_at_points(np.linalg.norm(self._area_vectors, axis=1)) / 3

    @property
    def edges(self) -> np.ndarray:
        """Each once, as a pair of points."""
        return self._edges_and_sides[0]

    @property
    def sides(self) -> np.ndarray:
        """Each triangle's three rows in `edges`."""
        return self._edges_and_sides[1]

    @cached_property
    def on_border(self) -> np.ndarray:
        """Which edges have a triangle on one side only."""
        return np.bincount(self.sides.ravel(), minlength=len(self.edges)) == 1

    def rims(self) -> list[np.ndarray]:
        """The points around each hole."""
        border = self.edges[self.on_border]
        points = np.unique(border)
        labels = connected_parts(border, len(self.points_mm))[points]
        return [points[labels == label] for label in np.unique(labels)]

    def lengths_mm(self, pairs: np.ndarray) -> np.ndarray:
        return np.linalg.norm(self.points_mm[pairs[:, 0]] - self.points_mm[pairs[:, 1]], axis=1)

    def within(self, kept: np.ndarray) -> tuple[Mesh, np.ndarray]:
        """The triangles whose points are all kept, and the numbers that their points have here."""
        used, triangles = np.unique(self.triangles[kept[self.triangles].all(axis=1)].ravel(), return_inverse=True)
        return Mesh(self.points_mm[used], triangles.reshape(-1, 3)), used

    @cached_property
    def _edges_and_sides(self) -> tuple[np.ndarray, np.ndarray]:
        size = max(len(self.points_mm), 1)
        first, second = self.triangles.astype(np.int64), np.roll(self.triangles, -1, axis=1)
        codes = np.minimum(first, second) * size + np.maximum(first, second)
        codes, sides = np.unique(codes.ravel(), return_inverse=True)
        return np.column_stack(np.divmod(codes, size)), sides.reshape(-1, 3)

    @cached_property
    def _area_vectors(self) -> np.ndarray:
        first, second, third = self.points_mm[self.triangles.T]
        return np.cross(second - first, third - first) / 2

    def _sum_at_points(self, per_triangle: np.ndarray) -> np.ndarray:
        return np.bincount(self.triangles.ravel(), per_triangle.repeat(3), len(self.points_mm))


def graph_of(pairs: np.ndarray, size: int, weights: np.ndarray | None = None) -> Any:
    """A sparse matrix with each pair in both directions. A pair must not be given twice."""
    weights = np.ones(len(pairs)) if weights is None else weights
    ends = pairs.T.astype(np.int32)
    return scipy.sparse.csr_matrix((np.tile(weights, 2), (ends.ravel(), ends[::-1].ravel())), (size, size))


def connected_parts(pairs: np.ndarray, size: int) -> np.ndarray:
    return scipy.sparse.csgraph.connected_components(graph_of(pairs, size), directed=False)[1]
