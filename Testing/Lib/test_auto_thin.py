import dataclasses
import functools

import numpy as np
import pytest
from scipy import ndimage

from helpers import dice, moved, phantom, positions_mm, restored
from ScarSegLib import Volume, load_case, make_case, make_phantom, read_image, segment
from ScarSegLib.phantom import UNASSESSABLE_PATTERNS

both_chambers = pytest.mark.parametrize("chamber", ["la", "rv"])


def from_cavity(heart, voxels=None, shift_mm=(0, 0, 0)):
    image, matrix = heart.image if voxels is None else Volume(voxels, heart.image.grid), np.eye(4)
    matrix[:3, 3] = shift_mm
    return segment(make_case(image, heart.chamber, cavity=moved(heart.masks["cavity"], matrix), find=False))


@functools.cache
def usual(chamber):
    return from_cavity(phantom(chamber))


def with_noise(heart, share_of_blood, grain=(0, 1, 1)):
    blood = np.median(heart.image.voxels[heart.masks["cavity"].voxels])
    noise = ndimage.gaussian_filter(np.random.default_rng(0).standard_normal(heart.image.grid.shape), grain)
    return heart.image.voxels + noise * share_of_blood * blood / noise.std()


@both_chambers
class TestAccuracy:
    @pytest.mark.parametrize("given", [("cavity", "wall", "exclude"), ("cavity", "exclude"), ("wall",)], ids="+".join)
    def test_it_finds_phantom_scar_from_any_anatomy(self, chamber, given):
        heart = phantom(chamber)
        result = segment(make_case(heart.image, chamber, **{role: heart.masks[role] for role in given}, find=False))
        assert dice(result.scar.voxels, heart.truth.voxels) > 0.8

    def test_a_healthy_heart_has_no_scar_and_the_result_says_why(self, chamber):
        heart = phantom(chamber, 0, "none")
        result = segment(make_case(heart.image, chamber, **heart.masks))
        assert result.burden.scar_ml == 0
        assert any(warning.startswith("No scar found") for warning in result.warnings)

    def test_a_valve_in_the_derived_wall_is_left_out(self, chamber):
        heart = phantom(chamber, 0, "none")
        result, blood = from_cavity(heart), np.median(heart.image.voxels[heart.masks["cavity"].voxels])
        valve = (result.wall.voxels == 1) & heart.masks["exclude"].voxels & (heart.image.voxels > 1.3 * blood)
        assert valve.sum() > 200
        assert result.scar.voxels[valve].mean() < 0.05

    def test_coil_bias_neither_makes_nor_hides_scar(self, chamber):
        heart = phantom(chamber)
        bias = np.exp(np.linspace(-0.3, 0.3, heart.image.grid.shape[2]))
        assert dice(from_cavity(heart, heart.image.voxels * bias).cropped_scar, usual(chamber).cropped_scar) > 0.9


def test_a_very_uneven_scan_keeps_most_of_its_scar_and_says_that_there_may_be_more():
    heart = phantom("la")
    noisy = from_cavity(heart, with_noise(heart, 0.25, grain=(2, 8, 8)))
    assert noisy.burden.scar_ml > usual("la").burden.scar_ml / 2
    assert noisy.now.range["scar_ml"][1] > 0.95 * usual("la").burden.scar_ml
    assert any("There may be more" in warning for warning in noisy.warnings)
    assert not any("There may be more" in warning for warning in usual("la").warnings)


def test_fat_in_a_wall_that_is_too_thick_is_left_out():
    heart = phantom("rv", 0, "none")
    result = segment(make_case(heart.image, "rv", cavity=heart.masks["cavity"], wall_mm=6, find=False))
    blood = np.median(heart.image.voxels[heart.masks["cavity"].voxels])
    fat = (result.wall.voxels == 1) & ~heart.masks["exclude"].voxels & (heart.image.voxels > 1.4 * blood)
    assert fat.sum() > 1000
    assert result.scar.voxels[fat].mean() < 0.1


def test_a_ventricles_mask_may_be_3_mm_off():
    heart = phantom("rv")
    assert dice(from_cavity(heart, shift_mm=(2, -2, 1)).scar.voxels, heart.truth.voxels) > 0.75


@pytest.mark.parametrize(("septum", "status"), [(0.35, "ok"), (0.85, "not assessable")])
def test_in_a_clean_stack_only_the_septum_need_be_dark(septum, status):
    grid, (_, y, x) = positions_mm((8, 1.5, 1.5), 60)
    left, right = np.hypot(x - 25, y) - 32, np.hypot(x + 5, y) - 38
    cavity, lung = (right < 0) & (left > 0), right > 12
    tissues = [cavity | (left < -10), left < 0, lung], [1, septum, 0]
    image = np.select(*tissues, 1.5) + np.random.default_rng(0).normal(0, 0.03, grid.shape)
    result = segment(make_case(Volume(image, grid), "rv", cavity=Volume(cavity, grid), find=False))
    assert result.status == status
    assert "null" in result.message if result.message else any("fat taken" in each for each in result.warnings)


@pytest.mark.parametrize(("wall_mm", "beyond"), [(6, 0.45), (9, 0.45), (9, 1.3), (9, 0.03)])
def test_a_thick_black_wall_is_an_angiogram_only_if_all_beyond_it_is_black(wall_mm, beyond):
    grid, (_, y, x) = positions_mm((8, 1.5, 1.5), 66)
    left, right = np.hypot(x - 25, y) - 32, np.hypot(x + 5, y) - 38
    cavity = (right < 0) & (left > 0)
    image = np.select([cavity | (left < -10), (left < 0) | (right < wall_mm)], [1, 0.03], beyond)
    image += np.random.default_rng(0).normal(0, 0.02, grid.shape)
    result = segment(make_case(Volume(image, grid), "rv", cavity=Volume(cavity, grid), find=False))
    assert "angiogram" in result.message if beyond < 0.1 else result.burden.scar_ml == 0


def test_a_real_atrium_has_scar_where_its_authors_program_found_it(real_data):
    folder = real_data / "carma"
    theirs = read_image(folder / "CMRToolkitAutomaticLeftAtrialScarTest.nrrd").voxels
    for cavity in folder / "autoscar-endo.nrrd", None:
        case = load_case(folder / "autoscar-data.nrrd", "la", wall=folder / "autoscar-wall.nrrd", cavity=cavity)
        assert dice(segment(case).scar.voxels, theirs) > 0.6


@both_chambers
class TestInvariance:
    def test_gain_changes_nothing(self, chamber):
        result = from_cavity(phantom(chamber), phantom(chamber).image.voxels * 0.0137)
        assert np.sum(result.cropped_scar != usual(chamber).cropped_scar) <= 2  # by rounding

    def test_a_few_extreme_voxels_change_little_else(self, chamber):
        heart, before = phantom(chamber), usual(chamber).cropped_scar
        voxels = heart.image.voxels.astype(np.float32)
        for mask in heart.masks["wall"], heart.masks["cavity"]:
            voxels.flat[np.random.default_rng(1).choice(np.flatnonzero(mask.voxels), 16)] = np.resize([1e6, -1e6], 16)
        assert np.sum(from_cavity(heart, voxels).cropped_scar != before) <= 0.01 * before.sum()

    @pytest.mark.parametrize("padding", [0, 3])
    def test_axis_order_flips_and_padding_change_nothing(self, chamber, padding):
        heart, before = phantom(chamber), usual(chamber)
        image, cavity = (restored(each, (2, 0, 1), (0, 2), padding) for each in (heart.image, heart.masks["cavity"]))
        result = segment(make_case(image, chamber, cavity=cavity, find=False))
        changed = np.sum(result.scar.sampled_on(heart.image.grid) != before.scar.voxels)
        # Where the scan ends close to the heart, the padding becomes part of the heart's surroundings.
        sees_padding = result.cropped_scar.size > before.cropped_scar.size
        assert changed <= sees_padding * 0.005 * before.cropped_scar.sum()


@both_chambers
class TestConfidence:
    def test_the_probability_is_graded_and_zero_off_the_searched_region(self, chamber):
        result = usual(chamber)
        probability = result.probability.voxels
        assert probability.dtype == np.float32 and probability.min() >= 0 and probability.max() <= 1
        assert not probability[~result.prepared.region].any()
        assert np.all(np.diff([np.sum(probability > cut) for cut in np.arange(0.05, 1, 0.1)]) < 0)

    def test_likelier_voxels_are_more_often_scar(self, chamber):
        result = usual(chamber)
        bands = np.digitize(result.probability.voxels, [0.1, 0.5, 0.9])
        truth = phantom(chamber).truth.voxels[result.prepared.case.box]
        assert np.all(np.diff([truth[bands == band].mean() for band in range(4)]) > 0.05)

    def test_difficulty_rises_with_noise(self, chamber):
        heart = phantom(chamber)
        results = usual(chamber), *(from_cavity(heart, with_noise(heart, share)) for share in (0.15, 0.3))
        assert np.all(np.diff([result.now.difficulty.score for result in results]) > 0.03)

    def test_difficulty_rises_with_a_misplaced_mask_and_says_so(self, chamber):
        difficulty = from_cavity(phantom(chamber), shift_mm=(3.2, 3.2, 0)).now.difficulty
        assert difficulty.score > usual(chamber).now.difficulty.score + 0.1
        assert "misplaced" in difficulty.reason


@both_chambers
class TestNotAssessable:
    @pytest.mark.parametrize("pattern", UNASSESSABLE_PATTERNS["la"])
    def test_a_faulty_phantom_gives_its_cause_and_no_number(self, chamber, pattern):
        cause = {
            "failed-nulling": "null",
            "diffuse": "diffuse",
            "device": "device",
            "wire": "wire",
            "cine": "cine",
            "angiogram": "angiogram",
            "dark-blood": "bright-blood LGE",
            "other-patient": "another patient",
            "wrong-chamber": "of a ventricle" if chamber == "la" else "of an atrium",
        }[pattern]
        heart = make_phantom(chamber, 1, pattern)
        result = from_cavity(heart)
        assert result.status == "not assessable" and cause in result.message
        assert result.burden is None and not result.cropped_scar.any()

    def test_a_left_ventricle_is_refused(self, chamber):
        assert "ventricle" in from_cavity(dataclasses.replace(phantom("lv"), chamber=chamber)).message

    def test_a_mask_that_is_far_off_is_refused(self, chamber):
        assert "aligned" in from_cavity(phantom(chamber), shift_mm=(7, 6, 0)).message
