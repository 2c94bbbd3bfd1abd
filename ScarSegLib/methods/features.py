"""The voxels and features that the atrial paper clusters, shared by `kmeans`, `mixture` and the search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..errors import InputError
from ..image.arrays import filled
from ..numerics.haralick import GREY_LEVELS, TEXTURES, texture_maps
from ..numerics.histogram import z_scores
from .parameters import Parameters, parameter

INTENSITY = "intensity"
FEATURES = (INTENSITY, "sobel", *TEXTURES)


@dataclass(frozen=True)
class ClusterParameters(Parameters):
    clusters: int = parameter(4, "Clusters", "Number of tissue classes; the brightest is scar.", 3, 10)
    include_blood: bool = parameter(True, "Include blood pool", "Cluster the blood pool with the wall, as published.")
    features: str = parameter(INTENSITY, "Features", "What is clustered.", choices=FEATURES, several=True)
    window: int = parameter(11, "Texture window", "Side of a texture's square window, in pixels.", 3, 21, odd=True)


@dataclass(frozen=True, eq=False)
class ClusteredVoxels:
    prepared: PreparedCase
    mask: np.ndarray
    intensities: np.ndarray
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, prepared: PreparedCase, include_blood: bool) -> ClusteredVoxels:
        mask = prepared.region | prepared.cavity if include_blood else prepared.region
        intensities = prepared.image[mask]
        if intensities.min() == intensities.max():
            raise InputError("The wall has a single intensity, so there is nothing to cluster.")
        warnings = ["Clustering calls the brightest tissue scar even in a healthy heart."]
        if include_blood and not prepared.cavity.any():
            warnings.append("No blood pool was given, so only the wall was clustered; the published method uses both.")
        return cls(prepared, mask, intensities, tuple(warnings))

    def features(self, names: Sequence[str], window: int) -> dict[str, np.ndarray]:
        """Each as z-scores. Edges and textures are taken within the acquired slices."""
        axis, image = self.prepared.case.slice_axis, self.prepared.image
        maps = {INTENSITY: image}
        if "sobel" in names:
            maps["sobel"] = np.moveaxis(_sobel(np.moveaxis(image, axis, 0)), 0, axis)
        if textures := [name for name in names if name in TEXTURES]:
            lowest, highest = float(self.intensities.min()), float(self.intensities.max())
            grey = ((image.astype(float) - lowest) * GREY_LEVELS / (highest - lowest)).clip(0, GREY_LEVELS - 1)
            grey, mask = (np.moveaxis(array, axis, 0) for array in (grey.astype(np.int8), self.mask))
            maps.update(
                zip(textures, np.moveaxis(texture_maps(grey, mask, window, textures), 1, axis + 1), strict=True)
            )
        return {name: z_scores(maps[name][self.mask]) for name in names}

    def brightest_cluster(self, labels: np.ndarray) -> np.ndarray:
        """Which voxels are in the cluster with the highest mean raw intensity."""
        sizes = np.bincount(labels)
        if np.count_nonzero(sizes) < 2:
            raise InputError("The chosen features are alike all over the wall, so they form no clusters.")
        means = np.where(sizes > 0, np.bincount(labels, self.intensities) / sizes.clip(1), -np.inf)
        return labels == means.argmax()

    def scar(self, chosen: np.ndarray) -> np.ndarray:
        """The chosen voxels that lie where scar is sought, as a mask."""
        return self.prepared.region & filled(self.mask, chosen)


def _sobel(slices: np.ndarray) -> np.ndarray:
    padded = np.pad(slices.astype(float), [(0, 0), (1, 1), (1, 1)], mode="edge")
    down, right = padded[:, 2:] - padded[:, :-2], padded[:, :, 2:] - padded[:, :, :-2]
    down = down[:, :, :-2] + down[:, :, 2:] + 2 * down[:, :, 1:-1]
    right = right[:, :-2] + right[:, 2:] + 2 * right[:, 1:-1]
    return np.sqrt(down**2 + right**2)
