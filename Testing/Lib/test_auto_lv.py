import csv

import numpy as np
import pytest
from scipy import ndimage
from scipy.stats import spearmanr

from helpers import dice, phantom, positions_mm, restored, rigid
from ScarSegLib import Volume, load_case, make_case, read_image, segment
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.errors import NotAssessable
from ScarSegLib.methods.auto.thick_wall import assess
from ScarSegLib.phantom import UNASSESSABLE_PATTERNS

STACK, THIN_SLICES = (8, 1.4, 1.4), (1.3, 1.3, 1.3)


class Tube:
    """A left ventricle with muscle at 15 and blood at 100. Tests paint on `image` and change the masks."""

    def __init__(self, spacing_mm=STACK, wall_mm=12, noise=6):
        self.grid, (self.z, self.y, self.x) = positions_mm(spacing_mm, 40)
        self.radius, self.angle = np.hypot(self.x, self.y), np.arctan2(self.y, self.x)
        self.cavity, self.wall = self.radius < 22, (self.radius >= 22) & (self.radius < 22 + wall_mm)
        self.image = np.select([self.wall, self.cavity], [15.0, 100.0], 40.0)
        self.noise = np.random.default_rng(0).normal(0, noise, self.grid.shape)

    def scar(self, where, level=130):
        self.image[self.wall & where] = level
        return self.wall & where

    def ball(self, radius_mm):
        return np.sqrt((self.x - 28) ** 2 + self.y**2 + self.z**2) < radius_mm

    def prepared(self, roles=("cavity", "wall"), **options):
        masks = {role: Volume(getattr(self, role), self.grid) for role in roles}
        return prepare(make_case(Volume(self.image + self.noise, self.grid), "lv", **masks, **options, find=False))

    def assess(self):
        return assess(self.prepared())

    def found(self, cut=0.5):
        prepared = self.prepared()
        return prepared.case.on_scan_grid(assess(prepared).probability > cut).voxels == 1


@pytest.mark.parametrize("spacing_mm", [STACK, THIN_SLICES])
class TestLesions:
    @pytest.mark.parametrize("share", [0.1, 0.5, 0.7])
    def test_small_and_huge_infarcts_are_found_whole(self, spacing_mm, share):
        tube = Tube(spacing_mm)
        scar = tube.scar(np.abs(tube.angle) < share * np.pi)
        assert dice(tube.found(), scar) > 0.95

    def test_a_dark_core_inside_an_infarct_is_scar(self, spacing_mm):
        tube = Tube(spacing_mm)
        core = tube.wall & (tube.radius < 28) & (np.abs(tube.angle) < 0.5) & (np.abs(tube.z) < 17)
        tube.scar((np.abs(tube.angle) < 1) & ~core)
        assert tube.found(0.75)[core].all()
        assert tube.assess().details["filled_ml"] == pytest.approx(core.sum() * tube.grid.voxel_ml, rel=0.2)

    def test_muscle_inside_a_ring_of_mid_wall_scar_is_not(self, spacing_mm):
        tube = Tube(spacing_mm)
        scar = tube.scar(np.abs(tube.radius - 28) < 2)
        assert dice(tube.found(), scar) > 0.9

    def test_epicardial_scar_is_found_and_fat_in_the_mask_is_not(self, spacing_mm):
        tube = Tube(spacing_mm)
        tube.image[(tube.radius > 32.5) & (tube.x < 0)] = 170
        scar = tube.scar((tube.radius > 29) & (np.abs(tube.angle) < 0.7))
        assert dice(tube.found(), scar) > 0.9

    def test_a_small_lesion_is_found_beside_a_large_one(self, spacing_mm):
        tube = Tube(spacing_mm)
        tube.scar(np.abs(tube.angle) > 2)
        small = tube.scar(tube.ball(6))
        assert tube.found()[small].mean() > 0.7

    @pytest.mark.parametrize("scarred", [False, True])
    def test_a_few_extreme_voxels_change_nothing_else(self, spacing_mm, scarred):
        tube = Tube(spacing_mm)
        tube.scar((np.abs(tube.angle) < 0.8) & scarred)
        before = tube.found()
        spikes = np.random.default_rng(1).choice(np.flatnonzero(tube.radius < 37), 30)
        tube.image.flat[spikes] = np.resize([1e6, -1e6], 30)
        assert np.sum(tube.found() != before) <= 0.01 * before.sum()

    def test_coil_bias_neither_makes_nor_hides_scar(self, spacing_mm):
        tube = Tube(spacing_mm)
        scar = tube.scar(np.abs(tube.angle) < 0.8)
        tube.image *= np.exp(0.008 * tube.z + 0.004 * tube.y)
        assert dice(tube.found(), scar) > 0.93

    def test_blank_slices_round_a_phase_sensitive_scan_change_nothing(self, spacing_mm):
        tube = Tube(spacing_mm)
        scar = tube.scar(np.abs(tube.angle) < 0.8)
        volumes = [Volume(each, tube.grid) for each in (tube.image + tube.noise + 2000, tube.cavity, tube.wall)]
        image, cavity, wall = (restored(volume, padding=3) for volume in volumes)
        assert dice(segment(make_case(image, "lv", cavity=cavity, wall=wall)).scar.sampled_on(tube.grid), scar) > 0.95


class TestSlipsInMasks:
    @pytest.mark.parametrize("reach_mm", [28, 40], ids=["subendocardial", "transmural"])
    def test_an_infarct_that_was_cut_out_of_the_wall_is_taken_in(self, reach_mm):
        tube = Tube(wall_mm=9)
        scar = tube.scar((np.abs(tube.angle) < 0.7) & (tube.radius < reach_mm))
        tube.wall &= ~scar
        assert dice(tube.found(), scar) > 0.85
        assert "taken in" in tube.prepared().warnings[-1]

    def test_a_gap_in_healthy_wall_is_left_open(self):
        tube = Tube(wall_mm=9)
        tube.wall &= np.abs(tube.angle) > 0.5
        assert tube.prepared().wall.sum() == tube.wall.sum()

    def test_a_stray_voxel_grows_no_wall(self):
        tube = Tube(wall_mm=8)
        tube.image[tube.radius > 42] = 130
        clean = tube.prepared(["cavity"]).wall.sum()
        tube.cavity[4, 1, 1] = True
        assert tube.prepared(["cavity"]).wall.sum() == pytest.approx(clean, rel=0.02)
        assert assess(tube.prepared(["cavity"])).probability.max() < 0.5

    def test_papillary_muscles_in_the_wall_are_no_scar(self):
        tube = Tube()
        scar = tube.scar(np.abs(tube.angle) < 1)
        papillary = tube.cavity & (np.hypot(tube.x - 18, tube.y) < 6)
        tube.image[papillary], tube.cavity[papillary], tube.wall[papillary] = 15, False, True
        assert tube.found()[papillary].mean() < 0.25
        assert dice(tube.found(), scar) > 0.93

    def test_a_thrombus_is_no_misplaced_mask(self):
        tube = Tube(wall_mm=9)
        scar = tube.scar(np.abs(tube.angle) < 1.2)
        tube.image[tube.cavity & (tube.x > 8) & (tube.z > 0)] = -35
        assert dice(tube.found(), scar) > 0.9

    def test_contours_in_reverse_order_are_named(self):
        heart = phantom("lv")
        masks = {role: Volume(mask.voxels[::-1], mask.grid) for role, mask in heart.masks.items()}
        with pytest.raises(NotAssessable, match=r"reverse order\. Look at slices \d"):
            assess(prepare(make_case(heart.image, "lv", **masks)))


def test_a_flare_over_wall_and_blood_makes_no_scar():
    tube = Tube()
    tube.image += 55 * np.exp(-0.5 * ((tube.x - 25) ** 2 + tube.y**2) / 18**2)
    assert not tube.found().any()


def test_a_single_slice_is_assessed():
    tube = Tube((60, 1.4, 1.4))
    tube.grid = type(tube.grid).from_spacing(tube.grid.shape, STACK)
    scar = tube.scar(np.abs(tube.angle) < 0.8)
    assert dice(tube.found(), scar) > 0.95


@pytest.mark.parametrize("roles", [("cavity", "wall"), ("wall",), ("cavity",)], ids="+".join)
def test_a_3d_scan_need_not_be_along_the_hearts_axis(roles):
    grid, zyx = positions_mm((1.5, 1.5, 1.5), 66)
    along, u, v = np.tensordot(rigid(0)[:3, :3], zyx, 1)
    blood, heart = (((along - 35) / (80 + mm)) ** 2 + (u**2 + v**2) / (25 + mm) ** 2 < 1 for mm in (0, 9))
    masks = {"cavity": blood & (along < 35), "wall": heart & ~blood & (along < 35)}
    scar = masks["wall"] & (u > 15) & (np.abs(along) < 20)
    image = np.select([scar, masks["wall"], heart], [130, 15, 100], 60) + np.random.default_rng(0).normal(0, 8, u.shape)
    prepared = prepare(
        make_case(Volume(image, grid), "lv", **{role: Volume(masks[role], grid) for role in roles}, find=False)
    )
    assert dice(assess(prepared).probability > 0.5, scar[prepared.case.box]) > 0.9


class TestConfidence:
    def test_the_probability_is_graded_at_the_edge_and_zero_off_the_wall(self):
        heart = phantom("lv")
        prepared = prepare(make_case(heart.image, "lv", **heart.masks))
        probability = assess(prepared).probability
        counts = [np.sum(probability > cut) for cut in np.arange(0.05, 1, 0.1)]
        assert probability.dtype == np.float32 and probability.max() <= 1 and not probability[~prepared.wall].any()
        assert np.all(np.diff(counts) < 0)
        assert np.sum(probability > 0.75) < heart.truth.voxels.sum() < np.sum(probability > 0.25)

    def test_a_borderline_lesion_appears_when_the_cut_falls(self):
        tube = Tube()
        lesion = tube.scar(tube.ball(5), level=100)
        assert not tube.found().any()
        assert dice(tube.found(0.25), lesion) > 0.8
        assert "borderline" in tube.assess().difficulty_reason

    def test_a_clear_scan_is_easy(self):
        assert Tube().assess().difficulty < 0.1

    def test_noise_makes_a_scan_hard_but_makes_no_scar(self):
        assessment = Tube(noise=53).assess()
        assert assessment.difficulty > 0.5 and assessment.difficulty_reason == "noise" and assessment.warnings
        assert assessment.probability.max() < 0.5

    def test_a_lesion_that_fades_out_is_harder_than_a_sharp_one(self):
        sharp, fading = Tube(), Tube()
        sharp.scar(np.abs(sharp.angle) < 0.8)
        fading.image += fading.wall * 60 * np.exp(-(fading.angle**2))
        assert fading.assess().difficulty > sharp.assess().difficulty + 0.15
        assert "low contrast" in fading.assess().difficulty_reason

    def test_a_glow_across_wall_and_blood_is_warned_of(self):
        tube = Tube()
        tube.scar(np.abs(tube.angle) > 2.3, level=200)
        assert not tube.assess().warnings
        tube.image += 110 * np.exp(-0.5 * ((tube.x - 22) ** 2 + tube.y**2) / 10**2) * (np.abs(tube.z) < 20)
        assert "artefact" in " ".join(tube.assess().warnings)


class TestNotAssessable:
    @pytest.mark.parametrize("pattern", UNASSESSABLE_PATTERNS["lv"])
    def test_a_faulty_phantom_is_refused_with_its_cause(self, pattern):
        cause = {
            "failed-nulling": "not nulled",
            "diffuse": "enhanced (all round|throughout)",
            "device": "device",
            "wire": "wire",
            "cine": "cine",
            "dark-blood": "bright-blood LGE",
            "other-patient": "of (this|another) scan",
            "wrong-chamber": "right ventricle",
        }[pattern]
        heart = phantom("lv", 0, pattern)
        for masks in heart.masks, {"cavity": heart.masks["cavity"]}:
            with pytest.raises(NotAssessable, match=cause):
                assess(prepare(make_case(heart.image, "lv", **masks, find=False)))

    @pytest.mark.parametrize("chamber", ["la", "rv"])
    def test_another_chamber_is_refused(self, chamber):
        with pytest.raises(NotAssessable, match="shape of a left ventricle"):
            assess(
                prepare(make_case(phantom(chamber).image, "lv", cavity=phantom(chamber).masks["cavity"], find=False))
            )

    def test_a_round_chamber_with_a_thin_wall_is_refused(self):
        with pytest.raises(NotAssessable, match="too thin"):
            Tube(THIN_SLICES, wall_mm=2.5).assess()

    def test_a_bright_lining_all_round_is_diffuse_disease(self):
        tube = Tube()
        tube.scar(tube.radius < 27)
        with pytest.raises(NotAssessable, match="all round"):
            tube.assess()

    def test_masks_that_are_far_off_are_refused(self):
        tube = Tube()
        tube.image = np.roll(tube.image, 6, axis=2)
        with pytest.raises(NotAssessable, match="do not follow"):
            tube.assess()

    def test_a_void_in_a_phase_sensitive_scan_is_refused(self):
        tube = Tube()
        tube.image[tube.ball(10)] = -500
        with pytest.raises(NotAssessable, match="wire"):
            tube.assess()

    def test_an_exclusion_or_papillary_muscles_do_not_make_it_another_chamber(self):
        tube = Tube()
        scar = tube.scar(np.abs(tube.angle) < 0.8)
        papillary = np.hypot(tube.x + 12, np.abs(tube.y) - 12) < 6
        tube.image[papillary], tube.cavity[papillary] = 15, False
        tube.exclude = np.abs(tube.angle - 2) < 0.5
        prepared = tube.prepared(("cavity", "wall", "exclude"))
        assert dice(assess(prepared).probability > 0.5, scar[prepared.case.box]) > 0.95


@pytest.mark.parametrize("spacing_mm", [STACK, THIN_SLICES])
class TestWallFromTheCavity:
    @pytest.mark.parametrize("wall_mm", [5, 10])
    def test_it_ends_where_fat_begins(self, spacing_mm, wall_mm):
        tube = Tube(spacing_mm, wall_mm)
        tube.image[~tube.wall & ~tube.cavity & (tube.radius < 26 + wall_mm)] = 160
        tube.image = ndimage.gaussian_filter(tube.image, (0, 0.5, 0.5))
        prepared = tube.prepared(["cavity"])
        assert dice(prepared.wall, tube.wall[prepared.case.box]) > 0.92
        assert prepared.wall_origin.thickness_mm == pytest.approx(wall_mm, abs=0.7)
        assert "following the image" in str(prepared.wall_origin)
        assert assess(prepared).probability.max() < 0.5

    def test_a_chosen_thickness_gives_a_plain_shell(self, spacing_mm):
        prepared = Tube(spacing_mm, wall_mm=5).prepared(["cavity"], wall_mm=9)
        assert dice(prepared.wall, Tube(spacing_mm, wall_mm=9).wall[prepared.case.box]) > 0.97
        assert str(prepared.wall_origin) == "derived, 9 mm thick, not clipped"


@pytest.mark.parametrize(("roles", "least_dice"), [(("cavity", "wall"), 0.78), (("cavity",), 0.65)])
def test_it_agrees_with_the_experts_on_emidec(real_data, roles, least_dice):
    folder, infarcts, errors, healthy = real_data / "emidec", [], [], []
    for row in csv.DictReader((folder / "cases.csv").read_text().splitlines()):
        prepared = prepare(
            load_case(folder / row["image"], "lv", **{role: folder / row[role] for role in roles}, find=False)
        )
        assessment, labels = assess(prepared), read_image(folder / row["truth"].partition(":")[0]).voxels
        scar = prepared.case.on_scan_grid(assessment.probability > 0.5).voxels
        percent = 100 * scar.sum() / prepared.wall.sum()
        errors.append(abs(percent - 100 * np.sum(labels >= 3) / np.sum(labels >= 2)))
        if np.any(labels >= 3):
            infarcts.append((dice(scar, labels >= 3), assessment.difficulty))
        else:
            healthy.append(percent < 1)
    assert np.mean(infarcts, axis=0)[0] >= least_dice
    if "wall" in roles:
        assert np.mean(errors) <= 3.5 and np.mean(healthy) >= 0.85
        assert spearmanr(infarcts)[0] <= -0.5
