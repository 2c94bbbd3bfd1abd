import numpy as np
import pytest

from helpers import dice, phantom, positions_mm
from ScarSegLib import InputError, Volume, load_case, make_case, read_image, segment
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.methods.features import ClusteredVoxels, ClusterParameters
from ScarSegLib.numerics.histogram import Histogram
from ScarSegLib.numerics.lloyd import cluster_histogram, cluster_intensities, nearest


def lloyd(values, clusters):
    """The textbook algorithm, voxel by voxel."""
    centres = values.min() + np.ptp(values) * (np.arange(clusters) + 0.5) / clusters
    labels = None
    while not np.array_equal(labels, labels := np.abs(values[:, None] - centres).argmin(axis=1)):
        for label in np.unique(labels):
            centres[label] = values[labels == label].mean()
    return centres[np.unique(labels)]


@pytest.mark.parametrize("seed", range(20))
def test_the_histogram_gives_the_textbook_clusters(seed):
    rng = np.random.default_rng(seed)
    values = np.concatenate([rng.normal(rng.uniform(0, 300), rng.uniform(2, 40), 300) for _ in range(3)])
    values = values.round() if seed % 2 else values
    clusters = int(rng.integers(3, 11))
    assert cluster_intensities(values, clusters) == pytest.approx(lloyd(values, clusters))


def test_it_gives_the_authors_own_mask(real_data):
    carma = real_data / "carma"
    masks = {"cavity": carma / "autoscar-endo.nrrd", "wall": carma / "autoscar-wall.nrrd"}
    result = segment(load_case(carma / "autoscar-data.nrrd", "la", **masks), "kmeans")
    assert np.array_equal(result.scar.voxels, read_image(carma / "CMRToolkitAutomaticLeftAtrialScarTest.nrrd").voxels)


def test_without_a_blood_pool_it_clusters_the_wall_and_says_so():
    heart = phantom("lv")
    both = make_case(heart.image, "lv", **heart.masks)
    wall_only = segment(make_case(heart.image, "lv", wall=heart.masks["wall"]), "kmeans")
    assert wall_only.details == segment(both, "kmeans", include_blood=False).details != segment(both, "kmeans").details
    assert any("only the wall" in warning for warning in wall_only.warnings)


def test_parameters_are_read_from_text():
    given = {"clusters": " 6", "include_blood": "No", "features": "Uniformity, intensity"}
    assert ClusterParameters.parse(given) == ClusterParameters(6, False, "intensity+uniformity")


@pytest.mark.parametrize("value", [2, 11, 4.5, "four", "", "nan", "inf", True, None])
def test_a_bad_cluster_count_is_refused(value):
    with pytest.raises(InputError, match="clusters must be a whole number from 3 to 10"):
        ClusterParameters.parse({"clusters": value})


@pytest.mark.parametrize(("key", "value"), [("window", 4), ("window", 23), ("features", "colour"), ("features", "")])
def test_a_bad_window_or_feature_is_refused(key, value):
    with pytest.raises(InputError, match=f"{key} must be"):
        ClusterParameters.parse({key: value})


@pytest.mark.parametrize("features", [1, 2, 3, 6])
def test_clustering_the_histogram_is_as_good_as_clustering_every_voxel(features):
    from sklearn import cluster

    rng = np.random.default_rng(features)
    samples = rng.normal(size=(features, 20_000)) + rng.normal(0, 2, (features, 5))[:, rng.integers(5, size=20_000)]
    samples = (samples - samples.mean(axis=1, keepdims=True)) / samples.std(axis=1, keepdims=True)
    centres = cluster_histogram(Histogram.of(samples), 5)
    inertia = np.sum((samples.T - centres[nearest(samples, centres)]) ** 2)
    assert inertia <= 1.002 * cluster.KMeans(5, init=centres, n_init=1, tol=0).fit(samples.T).inertia_


@pytest.mark.parametrize("method", ["kmeans", "mixture"])
def test_a_texture_finds_a_lesion_that_intensity_cannot(method):
    """The lesion is barely brighter, but smooth."""
    grid, (_, y, x) = positions_mm((8, 1, 1), 40)
    wall, lesion = np.hypot(x, y) < 38, np.hypot(x, y) < 18
    noise = np.random.default_rng(0).uniform(-1, 1, grid.shape)
    case = make_case(Volume(np.where(lesion, 0.35 + 0.05 * noise, noise), grid), "la", wall=Volume(wall, grid))
    by_texture = segment(case, method, features="uniformity", window=3, clusters=3).scar.voxels
    assert dice(by_texture, lesion) > 0.9 > 0.7 > dice(segment(case, method, clusters=3).scar.voxels, lesion)


def test_mixture_finds_a_wide_bright_class_better_than_kmeans():
    grid, (_, _, x) = positions_mm((2, 2, 2), 40)
    tissue = np.digitize(x, [-10, 25])
    image = np.random.default_rng(0).normal(np.choose(tissue, [0, 100, 150]), np.choose(tissue, [8, 3, 22]))
    case = make_case(Volume(image, grid), "la", wall=Volume(np.ones(grid.shape, bool), grid))
    mixture, kmeans = (dice(segment(case, name, clusters=3).scar.voxels, tissue == 2) for name in ("mixture", "kmeans"))
    assert mixture > 0.97 > 0.93 > kmeans


def test_sobel_is_scipys_within_each_slice():
    from scipy import ndimage

    prepared = prepare(make_case(phantom("lv").image, "lv", **phantom("lv").masks))
    voxels = ClusteredVoxels.of(prepared, include_blood=True)
    edges = np.array([np.hypot(ndimage.sobel(plane, 0), ndimage.sobel(plane, 1)) for plane in prepared.image])
    assert np.corrcoef(voxels.features(["sobel"], 3)["sobel"], edges[voxels.mask])[0, 1] == pytest.approx(1)
