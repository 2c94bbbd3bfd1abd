"""The loop on a mesh, around some of its holes, that runs over the least unmarked surface.

A seam is laid from the hole to the outside. A closed path goes round the hole if it crosses the seam an odd number of
times. So the mesh is taken twice, with the edges across the seam leading from one copy into the other, and the loop is
the cheapest path from a point to its own copy.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from .mesh import Mesh, connected_parts, graph_of

_MARKED_COST = 0.01  # of a marked mm against an unmarked one: among equal loops the shortest wins


def best_loop(
    mesh: Mesh, marked: np.ndarray, around: Sequence[np.ndarray], others: Sequence[np.ndarray], reach_mm: float
) -> np.ndarray | None:
    """The loop's points, in order, or None if none is found.

    `around` and `others` are rims of holes. The loop has all of the first on one side and all of the second on the
    other, and stays within `reach_mm` of the first, along the surface.
    """
    size = len(marked)
    lengths_mm = mesh.lengths_mm(mesh.edges)
    graph = graph_of(mesh.edges, size, lengths_mm)
    # No loop may cross the links that make one island of `around`, and one shore of `others` and the outside.
    links = np.zeros(size, bool)
    pinches = np.bincount(mesh.edges[mesh.on_border].ravel(), minlength=size) > 2  # where a rim touches itself
    for rim in around[1:]:
        if not len(link := _shortest_path(graph, around[0], rim)):
            return None
        links[link] = True
    island = np.concatenate([*around, np.flatnonzero(links)])
    distance_mm = scipy.sparse.csgraph.dijkstra(graph, indices=island, min_only=True)
    outside = _largest_part(mesh, (distance_mm > reach_mm) & np.isfinite(distance_mm))
    if not outside.any():
        return None
    far = np.flatnonzero(outside)
    off_island = ~np.isin(mesh.edges, island).any(axis=1)
    graph = graph_of(mesh.edges[off_island], size, lengths_mm[off_island])
    for rim in others:
        if np.isfinite(distance_mm[rim]).any() and not outside[rim].any():
            if not len(link := _shortest_path(graph, rim, far)):
                return None
            outside[link] = True

    seam = _seam(mesh, np.concatenate(list(around)), outside, others)
    usable = ~(outside | links | pinches)[mesh.edges].any(axis=1)
    loop = _cheapest_odd_loop(mesh, marked, mesh.edges[usable], seam[usable])
    return loop if loop is not None and _separates(mesh, loop, island, outside) else None


def _separates(mesh: Mesh, loop: np.ndarray, island: np.ndarray, outside: np.ndarray) -> bool:
    """Where two tubes are fused, the mesh has a handle, and a loop round that crosses the seam but encloses nothing."""
    kept = np.ones(len(outside), bool)
    kept[mesh.edges[np.isin(mesh.edges, loop).any(axis=1)]] = False
    parts = connected_parts(mesh.edges[kept[mesh.edges].all(axis=1)], len(kept))
    return not np.isin(parts[island], parts[outside & kept]).any()


def _shortest_path(graph: Any, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Empty if there is none."""
    distances, before, _ = scipy.sparse.csgraph.dijkstra(graph, indices=starts, min_only=True, return_predecessors=True)
    if not np.isfinite(distances[ends]).any():
        return np.zeros(0, int)
    return _traced(before, ends[distances[ends].argmin()])


def _traced(before: np.ndarray, end: int) -> np.ndarray:
    path = [end]
    while before[path[-1]] >= 0:
        path.append(before[path[-1]])
    return np.array(path)


def _largest_part(mesh: Mesh, points: np.ndarray) -> np.ndarray:
    parts = connected_parts(mesh.edges[points[mesh.edges].all(axis=1)], len(points))
    return points & (parts == np.bincount(parts, mesh.point_areas_mm2 * points).argmax())


def _seam(mesh: Mesh, rim: np.ndarray, outside: np.ndarray, others: Sequence[np.ndarray]) -> np.ndarray:
    """Which edges a line crosses that runs from the rim, through the triangles, to the outside or another hole."""

    def along(points: np.ndarray) -> np.ndarray:
        return mesh.on_border & np.isin(mesh.edges[:, 0], points)

    ends = np.logical_or.reduce([outside[mesh.edges].any(axis=1), *map(along, others)])
    sides = mesh.sides[~outside[mesh.triangles].all(axis=1)]
    steps = np.column_stack([sides.ravel(), np.roll(sides, 1, axis=1).ravel()])
    seam = np.zeros(len(mesh.edges), bool)
    seam[_shortest_path(graph_of(steps, len(seam)), np.flatnonzero(along(rim)), np.flatnonzero(ends))] = True
    return seam


def _cheapest_odd_loop(mesh: Mesh, marked: np.ndarray, edges: np.ndarray, crosses: np.ndarray) -> np.ndarray | None:
    points, numbers = np.unique(edges.ravel(), return_inverse=True)
    edges, size, marked = numbers.reshape(-1, 2), len(points), marked[points]
    doubled = np.vstack([edges + np.outer(crosses, [0, size]), edges + size - np.outer(crosses, [0, size])])
    # Along edges alone a path zigzags and is too long, so it may also skip a point within a marked or unmarked area.
    alike = graph_of(doubled[marked[doubled[:, 0] % size] == marked[doubled[:, 1] % size]], 2 * size)
    steps = np.column_stack(scipy.sparse.triu(graph_of(doubled, 2 * size) + alike @ alike, 1).nonzero())
    costs = np.where(marked[steps % size].all(axis=1), _MARKED_COST, 1) * mesh.lengths_mm(points[steps % size])
    graph = graph_of(steps, 2 * size, costs + 1e-9)

    best, least = None, np.inf
    for start in np.unique(edges[crosses]):
        totals, before = scipy.sparse.csgraph.dijkstra(
            graph, indices=start, return_predecessors=True, limit=least / 2 + costs.max()
        )
        # The way to the copy is symmetric, so its two halves meet at a point whose two copies are both near.
        both = totals[:size] + totals[size:]
        if both.min() < least:
            middle, least = int(both.argmin()), both.min()
            best = points[np.r_[_traced(before, middle)[::-1], _traced(before, middle + size)[1:-1]] % size]
    return best
