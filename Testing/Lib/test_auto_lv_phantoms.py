import pytest

from helpers import dice, phantom
from ScarSegLib import make_case, segment
from ScarSegLib.phantom import SCAR_PATTERNS


@pytest.mark.parametrize("given", [("cavity", "wall"), ("cavity",), ("wall",)], ids="+".join)
@pytest.mark.parametrize("scar", [scar for scar in SCAR_PATTERNS["lv"] if scar != "none"])
def test_it_finds_phantom_scar_from_any_anatomy(scar, given):
    heart = phantom("lv", 0, scar)
    result = segment(make_case(heart.image, "lv", **{role: heart.masks[role] for role in given}))
    # Without a wall mask, little tells epicardial scar from the fat upon it.
    least = 0.5 if scar == "epicardial" and "wall" not in given else 0.75
    assert dice(result.scar.voxels, heart.truth.voxels) > least


def test_a_healthy_heart_has_no_scar_and_the_result_says_why():
    heart = phantom("lv", 0, "none")
    result = segment(make_case(heart.image, "lv", **heart.masks))
    assert result.burden.scar_ml == 0
    assert any(warning.startswith("No scar found") for warning in result.warnings)
