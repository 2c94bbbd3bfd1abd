"""k-means on voxel features; the brightest cluster is scar (Perry et al., the CARMA Center's atrial method).

The authors' program clusters wall and blood pool together and starts from the midpoints of equal intensity ranges, so
there is no randomness. There is always a brightest cluster, so the method finds scar in healthy hearts too.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..numerics.histogram import Histogram
from ..numerics.lloyd import cluster_histogram, cluster_intensities, nearest
from .features import INTENSITY, ClusteredVoxels, ClusterParameters
from .method import Answer, Method


def find_scar(prepared: PreparedCase, parameters: ClusterParameters) -> Answer:
    voxels = ClusteredVoxels.of(prepared, parameters.include_blood)
    features = voxels.features(parameters.features.split("+"), parameters.window)
    (chosen,) = brightest_clusters(voxels, features, [parameters.clusters])
    details = {"scar_cluster_mean": float(voxels.intensities[chosen].mean(dtype=float))}
    if parameters.features == INTENSITY:
        details["threshold"] = float(voxels.intensities[~chosen].max())
    return Answer(voxels.scar(chosen), details, voxels.warnings)


def brightest_clusters(
    voxels: ClusteredVoxels, features: Mapping[str, np.ndarray], cluster_counts: Sequence[int]
) -> Iterator[np.ndarray]:
    """For each number of clusters, which of the voxels are in the brightest."""
    if list(features) == [INTENSITY]:  # z-scoring moves no voxel to another cluster
        for count in cluster_counts:
            yield voxels.intensities.astype(float) > cluster_intensities(voxels.intensities, count)[-2:].mean()
        return
    samples = np.array(list(features.values()))
    histogram = Histogram.of(samples)
    for count in cluster_counts:
        yield voxels.brightest_cluster(nearest(samples, cluster_histogram(histogram, count)))


METHOD = Method(
    name="kmeans",
    title="k-means (CARMA)",
    description="Clusters the voxels and calls the brightest cluster scar. Made for the atrium after ablation.",
    parameters=ClusterParameters,
    find_scar=find_scar,
)
