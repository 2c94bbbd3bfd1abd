import numpy as np
import pytest

from helpers import phantom
from ScarSegLib import InputError, load_case, make_case, read_image, segment
from ScarSegLib.methods.kmeans import KMeansParameters, cluster_intensities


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
    assert KMeansParameters.parse({"clusters": " 6", "include_blood": "No"}) == KMeansParameters(6, False)


@pytest.mark.parametrize("value", [2, 11, 4.5, "four", "", "nan", "inf", True, None])
def test_a_bad_cluster_count_is_refused(value):
    with pytest.raises(InputError, match="clusters must be a whole number from 3 to 10"):
        KMeansParameters.parse({"clusters": value})
