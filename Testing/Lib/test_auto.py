import csv

import numpy as np
import pytest

from helpers import dice, phantom, positions_mm
from ScarSegLib import Volume, load_case, make_case, read_image, segment
from ScarSegLib.phantom import SCAR_PATTERNS

SCARRED = [(chamber, scar) for chamber, patterns in SCAR_PATTERNS.items() for scar in patterns if scar != "none"]


@pytest.mark.parametrize("given", [("cavity", "wall", "exclude"), ("cavity", "exclude"), ("wall",)], ids="+".join)
@pytest.mark.parametrize(("chamber", "scar"), SCARRED)
def test_it_finds_phantom_scar_from_any_anatomy(chamber, scar, given):
    heart = phantom(chamber, 0, scar)
    result = segment(make_case(heart.image, chamber, **{role: heart.masks.get(role) for role in given}))
    assert dice(result.scar.voxels, heart.truth.voxels) > 0.75


@pytest.mark.parametrize("chamber", SCAR_PATTERNS)
def test_a_healthy_heart_has_no_scar_and_the_result_says_why(chamber):
    heart = phantom(chamber, 0, "none")
    result = segment(make_case(heart.image, chamber, **heart.masks))
    assert result.burden.scar_ml == 0
    assert any(warning.startswith("No scar found") for warning in result.warnings)


def tube(spacing_mm, lesion):
    """A left ventricle whose scar is `lesion(radius, angle, z)`; the result's scar and that lesion."""
    grid, (z, y, x) = positions_mm(spacing_mm, 40)
    radius = np.hypot(x, y)
    cavity, wall = radius < 22, (radius >= 22) & (radius < 34)
    bright = wall & lesion(radius, np.arctan2(y, x), z)
    image = np.select([bright, wall, cavity], [130, 15, 100], 40) + np.random.default_rng(0).normal(0, 6, grid.shape)
    case = make_case(Volume(image, grid), "lv", cavity=Volume(cavity, grid), wall=Volume(wall, grid))
    return segment(case).scar.voxels, bright, (radius, np.arctan2(y, x), z)


@pytest.mark.parametrize("spacing_mm", [(8, 1.4, 1.4), (1.3, 1.3, 1.3)])
class TestLeftVentricle:
    @pytest.mark.parametrize("share", [0.1, 0.5, 0.7])
    def test_small_and_huge_infarcts_are_found_whole(self, spacing_mm, share):
        scar, bright, _ = tube(spacing_mm, lambda radius, angle, z: np.abs(angle) < share * np.pi)
        assert dice(scar, bright) > 0.95

    def test_a_dark_core_inside_an_infarct_is_scar(self, spacing_mm):
        def core(radius, angle, z):
            return (radius >= 22) & (radius < 28) & (np.abs(angle) < 0.5) & (np.abs(z) < 17)

        scar, _, position = tube(spacing_mm, lambda *at: (np.abs(at[1]) < 1) & ~core(*at))
        assert scar[core(*position)].all()

    def test_muscle_inside_a_ring_of_mid_wall_scar_is_not(self, spacing_mm):
        scar, bright, _ = tube(spacing_mm, lambda radius, angle, z: np.abs(radius - 28) < 2)
        assert dice(scar, bright) > 0.9


def test_it_beats_the_simple_methods_on_emidec(real_data):
    """Their best figures: Dice 0.64, and at that Dice no healthy heart under 1 %."""
    folder, overlaps, healthy = real_data / "emidec", [], []
    for row in csv.DictReader((folder / "cases.csv").read_text().splitlines()):
        result = segment(
            load_case(folder / row["image"], "lv", cavity=folder / row["cavity"], wall=folder / row["wall"])
        )
        truth = read_image(folder / row["truth"].partition(":")[0]).voxels >= 3
        if truth.any():
            overlaps.append(dice(result.scar.voxels, truth))
        else:
            healthy.append(result.burden.scar_percent < 1)
    assert np.mean(overlaps) > 0.7
    assert np.mean(healthy) >= 0.8
