"""A drawing surface finer than the scan, so that the scan's voxels mix tissues as real ones do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..case.landmarks import Landmark
from ..image.grid import Grid

type Point = Sequence[float] | np.ndarray


@dataclass(frozen=True)
class Protocol:
    """How a chamber is scanned. Triples are in array order: slice, row, column."""

    shape: tuple[int, int, int]
    spacing_mm: tuple[float, float, float]
    samples: tuple[int, int, int]  # canvas points per voxel; odd, so that no voxel is exactly half and half
    blur_mm: float  # in-plane point spread (SD)
    noise: tuple[float, float]  # range of the noise's SD, as a share of blood's signal
    slice_gain: float = 0.0  # SD of the gain from one breath-hold to the next

    @property
    def grid(self) -> Grid:
        """Axial, with the origin at its centre."""
        grid = Grid.from_spacing(self.shape, self.spacing_mm)
        grid.affine[:3, 3] = -grid.affine[:3, :3] @ (np.array(self.shape) - 1) / 2
        return grid


@dataclass(frozen=True, eq=False)
class Drawing:
    """The signal, with blood as 1, and the true masks, all at the canvas's resolution."""

    signal: np.ndarray
    cavity: np.ndarray
    wall: np.ndarray
    scar: np.ndarray
    exclude: np.ndarray | None = None
    landmarks: tuple[Landmark, ...] = ()


class Canvas:
    """Shapes are signed distances in mm, negative inside. x runs to the patient's left, y back and z up.

    The coordinates are bent and scaled at random, so no two hearts are alike and none is a perfect ellipsoid.
    """

    def __init__(self, protocol: Protocol, rng: np.random.Generator) -> None:
        self.rng = rng
        self.shape = tuple(np.multiply(protocol.shape, protocol.samples))
        self.step_mm = np.divide(protocol.spacing_mm, protocol.samples)
        indices = np.indices(self.shape, dtype=np.float32, sparse=True)
        z, y, x = ((index - index.mean()) * float(step) for index, step in zip(indices, self.step_mm, strict=True))
        self.x = x * self.uniform(0.95, 1.08) + self._bend(y)
        self.y = y * self.uniform(0.95, 1.08) + self._bend(z)
        self.z = z + self._bend(x)

    def uniform(self, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high))

    def ellipsoid(self, centre: Point, radii: Point) -> np.ndarray:
        """Exact on the surface and close to it nearby, which is where walls are drawn."""
        scaled = [(offset / float(radius)) ** 2 for offset, radius in zip(self._offsets(centre), radii, strict=True)]
        level = np.sqrt(scaled[0] + scaled[1] + scaled[2]) + 1e-6
        slope = np.sqrt(
            sum(part / float(radius) ** 2 for part, radius in zip(scaled, radii, strict=True))
        ) + 1e-6 / min(radii)
        return (level - 1) * level / slope

    def ball(self, centre: Point, radius: float) -> np.ndarray:
        x, y, z = self._offsets(centre)
        return np.sqrt(x**2 + y**2 + z**2) - radius

    def tube(self, start: Point, end: Point, radius: float) -> np.ndarray:
        direction = np.subtract(end, start)
        along = self.height(start, direction)
        nearest = along.clip(0, float(np.linalg.norm(direction)))
        squared = sum(offset**2 for offset in self._offsets(start)) - nearest * (2 * along - nearest)
        return np.sqrt(squared.clip(0)) - radius

    def height(self, origin: Point, direction: Point) -> np.ndarray:
        """The distance above a plane."""
        unit = np.divide(direction, np.linalg.norm(direction)).tolist()
        x, y, z = (offset * share for offset, share in zip(self._offsets(origin), unit, strict=True))
        return x + y + z

    def position_mm(self, point: Point) -> np.ndarray:
        """Where in the scan, in LPS, a point of the drawing ends up."""
        index = np.unravel_index(self.ball(point, 0).argmin(), self.shape)
        return ((index - (np.array(self.shape) - 1) / 2) * self.step_mm)[::-1]

    def texture(self, size_mm: float) -> np.ndarray:
        """Blotches of about that size, with mean 0 and SD 1."""
        knots = np.ceil(self.step_mm * self.shape / size_mm).astype(int) + 1
        field = self.rng.standard_normal(tuple(knots), np.float32)
        for axis, size in enumerate(self.shape):
            position = np.arange(size, dtype=np.float32) * float(self.step_mm[axis] / size_mm)
            weights = np.exp(-2 * np.subtract.outer(position, np.arange(field.shape[axis], dtype=np.float32)) ** 2)
            weights[weights < 1e-6] = 0  # numbers near underflow are very slow to multiply
            field = np.moveaxis(np.tensordot(weights, field, (1, axis)), 0, axis)
        return np.ascontiguousarray(field / field.std())

    def _offsets(self, point: Point) -> list[np.ndarray]:
        return [coordinate - float(value) for coordinate, value in zip((self.x, self.y, self.z), point, strict=True)]

    def _bend(self, coordinate: np.ndarray) -> np.ndarray:
        return self.uniform(0.5, 2.0) * np.sin(coordinate / self.uniform(10, 18) + self.uniform(0, 2 * np.pi))


def blend(first: np.ndarray, second: np.ndarray, fillet_mm: float) -> np.ndarray:
    """The union of two shapes, with a rounded joint."""
    closeness = (fillet_mm - np.abs(first - second)).clip(0)
    return np.minimum(first, second) - closeness**2 / (4 * fillet_mm)


def paint(signal: np.ndarray, where: np.ndarray, value: float | np.ndarray) -> None:
    np.copyto(signal, value, where=where, casting="unsafe")
