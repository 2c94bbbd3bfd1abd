"""The two-label energy of a graph, minimised exactly by a cut."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

# scipy's maximum flow counts in 32 bits and overflows silently. An edge can carry twice its capacity, hence not 2**31.
LARGEST_FLOW = 2**30 - 1
_BAND_STEPS = 5  # a narrower band is seldom enough, and a second cut costs as much as the first


@dataclass(frozen=True, eq=False)
class Edges:
    """Undirected, each listed once. Giving the two ends different labels costs `weights`."""

    first: np.ndarray
    second: np.ndarray
    weights: np.ndarray

    @classmethod
    def between_faces(cls, mask: np.ndarray, weight_by_axis: np.ndarray) -> Edges:
        """Between the mask's voxels that share a face. Voxels are numbered as in `array[mask]`."""
        numbers = np.full(mask.shape, -1, np.int32)
        numbers[mask] = np.arange(np.count_nonzero(mask))
        ends = []
        for axis in range(mask.ndim):
            lines = np.moveaxis(numbers, axis, 0)
            both = (lines[:-1] >= 0) & (lines[1:] >= 0)
            ends.append([lines[:-1][both], lines[1:][both]])
        first, second = np.hstack(ends)
        return cls(first, second, np.repeat(weight_by_axis, [len(pair[0]) for pair in ends]))

    def cost(self, chosen: np.ndarray) -> float:
        return float(self.weights[chosen[self.first] != chosen[self.second]].sum())

    def grown(self, nodes: np.ndarray) -> np.ndarray:
        """The nodes and their neighbours."""
        grown = nodes.copy()
        grown[self.first[nodes[self.second]]] = grown[self.second[nodes[self.first]]] = True
        return grown


def best_choice(gains: np.ndarray, edges: Edges) -> np.ndarray:
    """The smallest set of nodes that maximises their gains less the weights of the edges that leave them.

    The energy is rounded to the finest power of two that fits the solver's range.
    """
    # A node whose gain outweighs all its edges is decided, however large that gain is.
    pull = sum(np.bincount(ends, edges.weights, len(gains)) for ends in (edges.first, edges.second))
    enough = pull + (np.max(pull) / 16 or 1)
    gains = gains.clip(-enough, enough)
    largest = max(gains.clip(0).sum(), np.max(enough))
    scale = 2 ** np.floor(np.log2((LARGEST_FLOW - len(gains)) / largest))
    return exact_choice(np.rint(gains * scale), Edges(edges.first, edges.second, np.rint(edges.weights * scale)))


def exact_choice(gains: np.ndarray, edges: Edges) -> np.ndarray:
    """`best_choice` for whole numbers.

    Flow only has to drain the nodes that gain, so it is sought in a band around them. If the cut stays clear of the
    band's border, the flow and the cut are equal in the whole graph too, which proves the cut minimal.
    """
    if max(gains.clip(0).sum(), -gains.min(), edges.weights.max(initial=0)) > LARGEST_FLOW:
        raise OverflowError("The energy does not fit in 32-bit flows.")
    band, needed, steps = np.zeros(len(gains), bool), gains > 0, _BAND_STEPS
    while True:
        for _ in range(steps):
            needed = edges.grown(needed)
        band, steps = band | needed, 2 * steps
        band |= band.mean() > 0.5  # the rest costs little more, and spares a second cut
        chosen = _cut_within(band, gains, edges)
        needed = edges.grown(chosen)
        if not (needed & ~band).any():
            return chosen


def _cut_within(band: np.ndarray, gains: np.ndarray, edges: Edges) -> np.ndarray:
    numbers, inside = np.cumsum(band) - 1, band[edges.first] & band[edges.second]
    first, second, weights = numbers[edges.first[inside]], numbers[edges.second[inside]], edges.weights[inside]
    gains = gains[band]
    nodes, source, sink = np.arange(len(gains)), len(gains), len(gains) + 1
    tails = np.concatenate([first, second, np.where(gains > 0, source, nodes)])
    heads = np.concatenate([second, first, np.where(gains > 0, nodes, sink)])
    capacities = np.concatenate([weights, weights, np.abs(gains)]).astype(np.int32)
    graph = scipy.sparse.csr_matrix((capacities, (tails, heads)), shape=(sink + 1, sink + 1))
    unsaturated = (graph - scipy.sparse.csgraph.maximum_flow(graph, source, sink).flow) > 0
    reached = scipy.sparse.csgraph.breadth_first_order(unsaturated, source, return_predecessors=False)
    chosen = np.zeros(len(band), bool)
    chosen[np.flatnonzero(band)[reached[1:]]] = True
    return chosen
