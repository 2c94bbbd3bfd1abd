import numpy as np
import pytest
from scipy import ndimage

from helpers import dice, phantom
from ScarSegLib import make_case, segment
from ScarSegLib.phantom import SCAR_PATTERNS
from ScarSegLib.report.summary import summary_rows


@pytest.mark.parametrize("given", [("cavity", "wall"), ("cavity",), ("wall",)], ids="+".join)
@pytest.mark.parametrize("scar", [scar for scar in SCAR_PATTERNS["lv"] if scar != "none"])
def test_it_finds_phantom_scar_from_any_anatomy(scar, given):
    heart = phantom("lv", 0, scar)
    result = segment(make_case(heart.image, "lv", **{role: heart.masks[role] for role in given}, find=False))
    # Without a wall mask, little tells epicardial scar from the fat upon it.
    least = 0.5 if scar == "epicardial" and "wall" not in given else 0.75
    assert dice(result.scar.voxels, heart.truth.voxels) > least


def test_a_healthy_heart_has_no_scar_and_the_result_says_why():
    heart = phantom("lv", 0, "none")
    result = segment(make_case(heart.image, "lv", **heart.masks))
    assert result.burden.scar_ml == 0
    assert any(warning.startswith("No scar found") for warning in result.warnings)


@pytest.mark.parametrize("seed", [2, 5])
def test_a_dark_core_is_scar_even_where_its_rim_lies_against_fat_or_the_right_ventricle(seed):
    heart = phantom("lv", seed, "no-reflow")
    scar = segment(make_case(heart.image, "lv", **heart.masks)).scar.voxels
    core = ndimage.binary_erosion(heart.truth.voxels, np.ones((1, 3, 3))) & (heart.image.voxels < 150)
    assert scar[core].mean() > 0.95


@pytest.mark.parametrize("scar", ["infarct", "none"])
def test_a_range_is_shown_only_if_it_has_a_width(scar):
    heart = phantom("lv", 1, scar)
    rows = dict(summary_rows(segment(make_case(heart.image, "lv", **heart.masks)).now).values())
    assert ("Likely range" in rows) == (scar == "infarct")
