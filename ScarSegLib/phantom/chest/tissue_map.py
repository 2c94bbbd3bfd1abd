"""A canvas that remembers which tissue, and which part of the heart, lies at each point."""

import copy
import itertools
from collections.abc import Sequence
from typing import Self

import numpy as np

from ...anatomy.finder.parts import Part
from ..canvas import Canvas, Point, Protocol, paint
from .tissues import Tissue

FAR_MM = 16.0  # distances are true up to this
PROTOCOL = Protocol((180, 190, 240), (1.5, 1.5, 1.5), samples=(1, 1, 1), blur_mm=0, noise=(0, 0))
ATRIUM_MM = np.array([5.0, 8.0, 30.0])  # the left atrium's centre, which is the origin of the drawing, in LPS


class TissueMap(Canvas):
    """`variety` scales every random range about its middle: less than 1 for typical hearts, more for rare ones."""

    def __init__(self, rng: np.random.Generator, variety: float) -> None:
        self.variety = variety
        super().__init__(PROTOCOL, rng)
        self.x, self.y, self.z = self._offsets(ATRIUM_MM)
        self.tissues, self.parts = np.zeros((2, *self.shape), np.uint8)
        self.outline = np.full(self.shape, FAR_MM, np.float32)  # the distance from the heart and great vessels
        self.box: tuple[slice, ...] = (slice(None),) * 3

    def uniform(self, low: float, high: float) -> float:
        return (low + high) / 2 + self.variety * (high - low) * float(self.rng.uniform(-0.5, 0.5))

    def chance(self, probability: float) -> bool:
        return self.uniform(0, 1) < probability

    def about(self, point: Point, within_mm: float) -> np.ndarray:
        return np.add(point, [self.uniform(-within_mm, within_mm) for _ in range(3)])

    def near(self, points: Sequence[Point] | np.ndarray, margin_mm: float) -> Self:
        """A window on the same map, since drawing on all of it is slow. `box` is its place in this one."""
        places = np.array(points)
        ends = np.array([places.min(axis=0) - margin_mm, places.max(axis=0) + margin_mm]).T
        lines = self.x.mean(axis=(0, 1)), self.y.mean(axis=(0, 2)), self.z.mean(axis=(1, 2))
        spans = [np.searchsorted(line, end) for line, end in zip(lines, ends, strict=True)]
        window = copy.copy(self)
        window.box = planes, rows, columns = tuple(slice(max(start - 2, 0), stop + 2) for start, stop in spans[::-1])
        window.x, window.y, window.z = self.x[:, rows, columns], self.y[planes, rows], self.z[planes, :, columns]
        window.tissues, window.parts = self.tissues[window.box], self.parts[window.box]
        window.outline = self.outline[window.box]
        window.shape = window.tissues.shape
        return window

    def turned(self, origin: Point, axes: np.ndarray) -> Self:
        """The same window, with x, y and z measured along other axes."""
        turned = copy.copy(self)
        turned.x, turned.y, turned.z = (self.height(origin, axis) for axis in axes)
        return turned

    def vessel(self, path: Sequence[Point] | np.ndarray, radii_mm: Sequence[float] | np.ndarray) -> np.ndarray:
        """A tube through the points, with a radius at each."""
        distance = np.full(self.shape, FAR_MM, np.float32)
        for (start, first), (end, last) in itertools.pairwise(zip(path, map(float, radii_mm), strict=True)):
            window, way = self.near([start, end], max(first, last) + FAR_MM / 2), np.subtract(end, start)
            share = (window.height(start, way) / float(np.linalg.norm(way))).clip(0, 1)
            piece = window.tube(start, end, first) - share * (last - first)
            np.minimum(distance[window.box], piece, out=distance[window.box])
        return distance

    def paint(self, where: np.ndarray, tissue: Tissue, part: Part | None = None) -> None:
        paint(self.tissues, where, tissue.value)
        if part is not None:
            paint(self.parts, where, part.value)

    def fill(self, where: np.ndarray, tissue: Tissue) -> None:
        """Paints behind what is there."""
        self.paint(where & (self.tissues == Tissue.AIR.value), tissue)

    def include(self, distance: np.ndarray) -> None:
        """Makes a shape part of the heart's outline."""
        np.minimum(self.outline, distance, out=self.outline)


def unit(direction: Point) -> np.ndarray:
    return np.divide(direction, np.linalg.norm(direction))
