"""k-means on intensity; the brightest cluster is scar (Perry et al., the CARMA Center's atrial method).

The authors' program clusters wall and blood pool together and starts from the midpoints of equal intensity ranges, so
there is no randomness. Their z-scoring moves no voxel to another cluster and is left out. There is always a brightest
cluster, so the method finds scar in healthy hearts too.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..errors import InputError
from ..parameters import Parameters, parameter
from .method import Finding, Method


@dataclass(frozen=True)
class KMeansParameters(Parameters):
    clusters: int = parameter(4, "Clusters", "Number of intensity classes; the brightest is scar.", 3, 10)
    include_blood: bool = parameter(True, "Include blood pool", "Cluster the blood pool with the wall, as published.")


def find_scar(prepared: PreparedCase, parameters: KMeansParameters) -> Finding:
    clustered = prepared.region | prepared.cavity if parameters.include_blood else prepared.region
    centres = cluster_intensities(prepared.image[clustered], parameters.clusters)
    if len(centres) < 2:
        raise InputError("The wall has a single intensity, so there is nothing to cluster.")
    threshold = centres[-2:].mean()
    warnings = ["k-means calls the brightest tissue scar even in a healthy heart."]
    if parameters.include_blood and not prepared.cavity.any():
        warnings.append("No blood pool was given, so only the wall was clustered; the published method uses both.")
    scar = prepared.region.copy()
    scar[scar] = prepared.image[scar].astype(float) > threshold
    return Finding(scar, {"threshold": float(threshold), "cluster_means": centres.tolist()}, tuple(warnings))


def cluster_intensities(intensities: np.ndarray, clusters: int) -> np.ndarray:
    """The ascending means of the clusters that Lloyd's algorithm ends with; those left empty are dropped.

    In one dimension a cluster is a run of the histogram, so running sums give each round in a few look-ups.
    """
    levels, counts = np.unique(intensities, return_counts=True)
    levels = levels.astype(float)
    running_count = np.concatenate([[0], np.cumsum(counts)])
    running_sum = np.concatenate([[0], np.cumsum(levels * counts)])
    centres = levels[0] + (levels[-1] - levels[0]) * (np.arange(clusters) + 0.5) / clusters
    seen = set()
    while centres.tobytes() not in seen:
        seen.add(centres.tobytes())
        cuts = np.r_[0, np.searchsorted(levels, (centres[:-1] + centres[1:]) / 2, side="right"), len(levels)]
        sizes = np.diff(running_count[cuts])
        centres = np.where(sizes > 0, np.diff(running_sum[cuts]) / sizes.clip(1), centres)
    return centres[sizes > 0]


METHOD = Method(
    name="kmeans",
    title="k-means (CARMA)",
    description="Clusters intensities and calls the brightest cluster scar. Made for the atrium after ablation.",
    parameters=KMeansParameters,
    find_scar=find_scar,
)
