"""The clinical standards: nsd, fwhm, iir and otsu."""

import numpy as np
import pytest

from helpers import dice, phantom
from ScarSegLib import InputError, Volume, make_case, read_image, save_result, segment
from ScarSegLib.anatomy.distance import distance_outside_mm
from ScarSegLib.methods.otsu import otsu_threshold

WITHOUT_ZERO = {"offset": lambda voxels: voxels + 2000, "z-scored": lambda voxels: (voxels - 300.0) / 128}


def case(chamber, change=lambda voxels: voxels, **more):
    heart = phantom(chamber)
    return make_case(Volume(change(heart.image.voxels), heart.image.grid), chamber, **heart.masks, **more)


@pytest.mark.parametrize("n", [0, 2.5, 15])
def test_nsd_cuts_at_the_mean_and_sd_of_the_users_remote_segment(n):
    heart = phantom("lv")
    image, remote = heart.image.voxels, np.zeros(heart.image.grid.shape, bool)
    remote[2:5, 95:100, 10:30] = True  # liver, far outside the heart's crop
    result = segment(case("lv", remote=Volume(remote, heart.image.grid)), "nsd", n=n)
    expected = heart.masks["wall"].voxels & (image > image[remote].mean() + n * image[remote].std(ddof=1))
    assert np.array_equal(result.scar.voxels, expected)
    assert np.array_equal(result.reference.voxels, remote)


@pytest.mark.parametrize(
    ("chamber", "n", "name", "within"),
    [("la", 3.3, "blood pool", "cavity"), ("rv", 9, "septum", "wall"), ("lv", 5, "darkest sector of the wall", "wall")],
)
def test_each_chamber_has_its_usual_n_and_a_reference_without_scar(chamber, n, name, within):
    heart, result = phantom(chamber), segment(case(chamber), "nsd")
    reference = result.reference.voxels == 1
    assert (result.parameters["n"], result.details["reference"]) == (n, name)
    assert heart.masks[within].voxels[reference].all()
    assert heart.truth.voxels[reference].mean() < 0.01
    if chamber == "rv":  # the free wall ends 4 mm from the blood
        assert (
            np.median(distance_outside_mm(heart.masks["cavity"].voxels, heart.image.grid.spacing_mm, 9)[reference]) > 4
        )


def test_the_reference_is_written_and_goes_with_the_result_that_it_belongs_to(tmp_path):
    result = segment(case("lv"), "nsd")
    save_result(result, tmp_path)
    assert np.array_equal(read_image(tmp_path / "reference.seg.nrrd").voxels, result.reference.voxels)
    save_result(segment(case("lv"), "otsu"), tmp_path)
    assert not (tmp_path / "reference.seg.nrrd").exists()


def test_a_remote_segment_that_is_not_used_is_mentioned():
    with_remote = case("lv", remote=phantom("lv").masks["wall"])
    assert ["not used" in " ".join(segment(with_remote, name).warnings) for name in ("nsd", "otsu")] == [False, True]


def test_a_threshold_below_the_blood_pool_is_called_out():
    assert segment(case("rv"), "nsd", n=2).warnings[0].startswith("Do not trust")
    assert segment(case("la"), "fwhm", fraction=0.1).warnings[0].startswith("Do not trust")


def test_fwhm_is_half_the_maximum_on_a_magnitude_image():
    heart, result = phantom("lv"), segment(case("lv"), "fwhm")
    image, wall = heart.image.voxels, heart.masks["wall"].voxels
    assert np.array_equal(result.scar.voxels, wall & (image > np.percentile(image[wall], 99) / 2))
    grown = segment(case("lv"), "fwhm", grow=True).scar.voxels
    assert dice(grown, heart.truth.voxels) > dice(result.scar.voxels, heart.truth.voxels)


@pytest.mark.parametrize("change", WITHOUT_ZERO.values(), ids=WITHOUT_ZERO)
class TestWithoutATrueZero:
    def test_fwhm_measures_from_remote_muscle_and_says_so(self, change):
        result = segment(case("lv", change), "fwhm")
        assert np.array_equal(result.cropped_scar, segment(case("lv"), "fwhm", baseline="remote").cropped_scar)
        assert any("measured from remote muscle" in warning for warning in result.warnings)

    @pytest.mark.parametrize(("method", "parameters"), [("iir", {}), ("fwhm", {"baseline": "zero"})])
    def test_a_ratio_is_refused(self, change, method, parameters):
        with pytest.raises(InputError, match="true zero"):
            segment(case("la", change), method, **parameters)


def test_iir_cuts_at_a_multiple_of_the_blood_pools_mean():
    heart, result = phantom("la"), segment(case("la"), "iir", ratio=1.2)
    image, blood = heart.image.voxels, result.reference.voxels == 1
    assert image[blood].mean() == pytest.approx(image[heart.masks["cavity"].voxels].mean(), rel=0.02)
    assert np.array_equal(result.scar.voxels, result.wall.voxels & (image > 1.2 * image[blood].mean()))


@pytest.mark.parametrize("seed", range(10))
def test_otsus_split_has_the_least_variance_within_its_classes(seed):
    rng = np.random.default_rng(seed)
    values = np.r_[rng.normal(0, 10, 200), rng.normal(rng.uniform(10, 60), 15, rng.integers(20, 200))].round()

    def within(cut):
        return sum(part.var() * len(part) for part in (values[values <= cut], values[values > cut]))

    assert otsu_threshold(values) == min(np.unique(values)[:-1], key=within)
