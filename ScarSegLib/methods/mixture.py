"""`kmeans` with clusters of unequal size and variance, the next step that Perry et al. propose."""

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..numerics.gaussians import Mixture
from ..numerics.histogram import Histogram, cell_side
from ..numerics.lloyd import cluster_histogram, nearest
from .features import ClusteredVoxels, ClusterParameters
from .method import Answer, Method

_LEAST_SD = 0.05  # of a z-score, so that no cluster collapses onto one grey level
_VOXELS_AT_ONCE = 2**14


def find_scar(prepared: PreparedCase, parameters: ClusterParameters) -> Answer:
    voxels = ClusteredVoxels.of(prepared, parameters.include_blood)
    samples = np.array(list(voxels.features(parameters.features.split("+"), parameters.window).values()))
    histogram, least_variance = Histogram.of(samples), max(_LEAST_SD, cell_side(len(samples))) ** 2
    start = nearest(histogram.points, cluster_histogram(histogram, parameters.clusters))
    mixture = Mixture.of_members(histogram, np.eye(parameters.clusters)[:, start], least_variance)
    mixture = mixture.refined(histogram, least_variance)
    parts = np.array_split(samples, samples.shape[1] // _VOXELS_AT_ONCE + 1, axis=1)
    chosen = voxels.brightest_cluster(np.concatenate([mixture.component_logs(part).argmax(axis=0) for part in parts]))
    # A wide cluster also claims the far dark tail.
    chosen &= voxels.intensities > np.median(voxels.intensities[~chosen])
    return Answer(voxels.scar(chosen), {"cluster_shares": mixture.weights.tolist()}, voxels.warnings)


METHOD = Method(
    name="mixture",
    title="Clusters of unequal variance",
    description="Like k-means, but each cluster has a size and a spread of its own.",
    parameters=ClusterParameters,
    find_scar=find_scar,
)
