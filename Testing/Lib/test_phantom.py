import numpy as np
import pytest
from scipy import ndimage

from helpers import phantom
from ScarSegLib import InputError, make_phantom


def test_a_seed_gives_one_scan_and_another_seed_another():
    assert np.array_equal(make_phantom("lv", 0).image.voxels, phantom("lv").image.voxels)
    assert not np.array_equal(make_phantom("lv", 1).masks["wall"].voxels, phantom("lv").masks["wall"].voxels)


@pytest.mark.parametrize(
    ("chamber", "spacing_mm", "scar_ml"),
    [("la", [2.5, 0.625, 0.625], (2, 8)), ("rv", [2, 0.7422, 0.7422], (4, 11)), ("lv", [10, 1.5, 1.5], (5, 40))],
)
def test_a_phantom_has_the_papers_resolution_and_a_plausible_scar(chamber, spacing_mm, scar_ml):
    heart, healthy = phantom(chamber), phantom(chamber, 0, "none")
    image, truth = heart.image.voxels, heart.truth.voxels
    assert heart.image.grid.spacing_mm.tolist() == spacing_mm
    assert scar_ml[0] < heart.record()["scar_ml"] < scar_ml[1]
    assert not (heart.masks["wall"].voxels & heart.masks["cavity"].voxels).any()
    assert not healthy.truth.voxels.any()
    assert image[truth].mean() > 1.5 * healthy.image.voxels[truth].mean()


@pytest.mark.parametrize("chamber", ["la", "rv", "lv"])
def test_a_healthy_phantom_has_tissue_beside_the_wall_that_is_as_bright_as_scar(chamber):
    heart, healthy = phantom(chamber), phantom(chamber, 0, "none")
    beside = ndimage.binary_dilation(healthy.masks["wall"].voxels, np.ones((1, 7, 7)))
    assert np.sum(healthy.image.voxels[beside] > np.percentile(heart.image.voxels[heart.truth.voxels], 25)) > 200


def test_no_reflow_is_dark_and_counts_as_scar():
    heart = phantom("lv", 0, "no-reflow")
    scar = heart.image.voxels[heart.truth.voxels]
    assert np.percentile(scar, 5) < np.median(scar) / 2


def test_a_pattern_of_another_chamber_is_refused():
    with pytest.raises(InputError, match="For la, choose from: ablation, none"):
        make_phantom("la", scar="infarct")
