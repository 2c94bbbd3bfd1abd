"""What a model knows of a voxel: its brightness and `auto`'s opinion, there and across, round and along the wall.

Directions come from the anatomy, and opposite ways along the wall are treated alike, so the order and the sense of the
scan's axes do not matter. No feature describes a whole scan: from a few dozen cases, a model would learn them by heart.
"""

import itertools
from collections.abc import Iterator

import numpy as np
import scipy

from ...anatomy.hollow import long_axis_of
from ...anatomy.slices import in_plane
from ...case.chambers import LEFT_VENTRICLE
from ...image.grid import stack_axis
from .first_look import FirstLook

# Users' models depend on these features. Others need a new version, beside this one.
FEATURES_VERSION = 1
FEATURE_COUNT = 58

# The lengths are for the left ventricle, and shrink for thin walls.
_THIN_SCALE = 0.5
_NEAR_MM = 1.5
_POOLS_MM = (_NEAR_MM, 3.0, 6.0, 12.0)
_BORDERS_MM = (_NEAR_MM, 4.0)
_PEAKS_MM = (4.0, 10.0)
_RAY_MM = np.arange(1, 8) * 1.5
_ROUND_MM = (4.0, 9.0)
_ALONG_MM = 8.0  # in a stack, one slice


def context_features(look: FirstLook, voxels: np.ndarray) -> np.ndarray:
    """A row for each of `voxels`, which lie in the region."""
    context = _Context(look, voxels)
    groups = context.nearby(), context.extremes(), context.beside(), context.across(), context.around(), context.along()
    return np.array(list(itertools.chain(*groups)), np.float32).T


class _Context:
    def __init__(self, look: FirstLook, voxels: np.ndarray) -> None:
        prepared = look.prepared
        self.spacing_mm = prepared.spacing_mm
        self.scale = 1.0 if prepared.case.chamber == LEFT_VENTRICLE else _THIN_SCALE
        self.voxels = np.nonzero(voxels)
        self.image, self.enhancement, self.chance = look.image, look.enhancement, look.assessment.probability
        self.region = prepared.region.astype(np.float32)
        self.inside, self.outside = look.inside, ~look.inside & ~prepared.wall

        # Voxels on the border are mixed with other tissue, so they count less in a mean.
        self.weights = self.region * (2 * self.blurred(self.region, _NEAR_MM) - 1).clip(0.01)
        layers = self.weights, self.weights * self.chance, self.weights * self.enhancement
        self.pools = {mm: [self.blurred(layer, mm) for layer in layers] for mm in _POOLS_MM}
        self.outward, self.sideways, self.next_slice_mm = self._directions(prepared.wall)

    def nearby(self) -> Iterator[np.ndarray]:
        yield from (values[self.voxels] for values in (self.chance, self.image, self.enhancement))
        for mm, pool in self.pools.items():
            weight, chance, enhancement = (layer[self.voxels] for layer in pool)
            yield from (chance / weight, enhancement / weight)
            if mm in _POOLS_MM[1:3]:
                square = self.blurred(self.weights * self.enhancement**2, mm)[self.voxels]
                yield np.sqrt(square / weight - (enhancement / weight) ** 2 + 1e-3)
                yield self.blurred(self.weights * self.image, mm)[self.voxels] / weight

    def extremes(self) -> Iterator[np.ndarray]:
        """The darkest and the brightest wall nearby. A reader draws the edge about halfway between them."""

        def mean(weights: np.ndarray, mm: float) -> np.ndarray:
            total, weight = (self.blurred(each, mm)[self.voxels] for each in (weights * self.enhancement, weights))
            return total / (weight + 1e-3)

        floor = mean(self.weights * np.exp(-4 * self.enhancement.clip(-0.3)), _PEAKS_MM[-1])
        yield floor
        for mm in _PEAKS_MM:
            peak = mean(self.weights * np.square(np.square(self.enhancement.clip(0))), mm)
            yield from (peak, np.tanh((self.enhancement[self.voxels] - floor) / (peak - floor).clip(0.3)))

    def beside(self) -> Iterator[np.ndarray]:
        """How near the blood and the outside are, and how bright: they spill into the wall."""
        for mm, side in itertools.product(_BORDERS_MM, (self.inside, self.outside)):
            share = self.blurred(side, mm)[self.voxels]
            yield from (share, self.blurred(side * self.image, mm)[self.voxels] / (share + 0.02))

    def across(self) -> Iterator[np.ndarray]:
        """Rays to both surfaces. Dark wall with scar beyond it is no-reflow; bright wall with none within is fat."""
        smooth = self.blurred(self.enhancement, _NEAR_MM / 2)
        for way in -self.outward, self.outward:
            steps_mm = self.scale * _RAY_MM[:, None, None] * way
            within, chance, enhancement = (self.at(each, steps_mm) for each in (self.region, self.chance, smooth))
            yield from (within.mean(axis=0), enhancement[0], enhancement[1])
            for values in chance, enhancement * within:
                yield from (values.max(axis=0), values.sum(axis=0) / (within.sum(axis=0) + 0.5))

    def around(self) -> Iterator[np.ndarray]:
        for mm in _ROUND_MM:
            yield from self._on_both_sides(self.scale * mm * self.sideways, _NEAR_MM)

    def along(self) -> Iterator[np.ndarray]:
        """Lesions run on into the next slice; most artefacts do not."""
        for mm in _POOLS_MM[1:3]:
            yield from self._on_both_sides(self.next_slice_mm, mm)

    def blurred(self, values: np.ndarray, sd_mm: float) -> np.ndarray:
        """Within the slice, for a stack. As a product of matrices, since a wide filter on a 3D scan is slow."""
        values = values.astype(np.float32, copy=False)
        for size, step_mm, joined in zip(values.shape, self.spacing_mm, in_plane(self.spacing_mm), strict=True):
            offsets = np.arange(-size + 1, size) * step_mm / (self.scale * sd_mm)
            bell = np.exp(-0.5 * offsets.clip(-5, 5) ** 2) * (np.abs(offsets) < 4.9) if joined else offsets == 0
            matrix = (bell / bell.sum())[np.subtract.outer(np.arange(size), np.arange(size)) + size - 1]
            values = (values.reshape(size, -1).T @ matrix.astype(np.float32)).reshape(*values.shape[1:], size)
        return values

    def at(self, values: np.ndarray, steps_mm: np.ndarray) -> np.ndarray:
        """The values at steps, with shape (..., voxels, 3), from the voxels. Beyond the crop they are 0."""
        indices = np.transpose(self.voxels) + steps_mm / self.spacing_mm
        return scipy.ndimage.map_coordinates(values, np.moveaxis(indices, -1, 0), order=1, mode="grid-constant")

    def _on_both_sides(self, step_mm: np.ndarray, pool_mm: float) -> Iterator[np.ndarray]:
        """The lesser and the greater of the two means. Where the wall ends, the voxel's own stands in."""
        steps_mm = np.array([step_mm, -step_mm])
        weight, *totals = (self.at(layer, steps_mm) + 0.02 * layer[self.voxels] for layer in self.pools[pool_mm])
        for total in totals:
            yield from np.sort(total / weight, axis=0)

    def _directions(self, wall: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        height = self.blurred(self.outside.astype(np.float32) - self.inside, _BORDERS_MM[-1])
        slopes = np.zeros((3, *height.shape), np.float32)
        for axis in np.flatnonzero(in_plane(self.spacing_mm) & np.greater(height.shape, 1)).tolist():
            slopes[axis] = np.gradient(height, self.spacing_mm[axis], axis=axis)
        outward = _unit(np.moveaxis(slopes, 0, -1)[self.voxels], 1e-3)
        slice_axis = stack_axis(self.spacing_mm)
        long_axis = long_axis_of(slopes[:, wall]) if slice_axis is None else np.eye(3)[slice_axis]
        sideways = _unit(np.cross(outward, long_axis), 0.02)
        if slice_axis is None:
            return outward, sideways, self.scale * _ALONG_MM * np.cross(sideways, outward)
        return outward, sideways, np.broadcast_to(long_axis * self.spacing_mm, outward.shape)


def _unit(vectors: np.ndarray, faint: float) -> np.ndarray:
    """Those that are too faint to have a direction stay short."""
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + faint)
