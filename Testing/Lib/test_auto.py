import pytest

from helpers import dice, phantom
from ScarSegLib import make_case, segment
from ScarSegLib.phantom import SCAR_PATTERNS

SCARRED = [(chamber, scar) for chamber, patterns in SCAR_PATTERNS.items() for scar in patterns if scar != "none"]


@pytest.mark.parametrize("given", [("cavity", "wall", "exclude"), ("cavity", "exclude"), ("wall",)], ids="+".join)
@pytest.mark.parametrize(("chamber", "scar"), SCARRED)
def test_it_finds_phantom_scar_from_any_anatomy(chamber, scar, given):
    heart = phantom(chamber, 0, scar)
    result = segment(make_case(heart.image, chamber, **{role: heart.masks.get(role) for role in given}))
    # Without a wall mask, little tells epicardial scar from the fat upon it.
    least = 0.5 if scar == "epicardial" and "wall" not in given else 0.75
    assert dice(result.scar.voxels, heart.truth.voxels) > least


@pytest.mark.parametrize("chamber", SCAR_PATTERNS)
def test_a_healthy_heart_has_no_scar_and_the_result_says_why(chamber):
    heart = phantom(chamber, 0, "none")
    result = segment(make_case(heart.image, chamber, **heart.masks))
    assert result.burden.scar_ml == 0
    assert any(warning.startswith("No scar found") for warning in result.warnings)
