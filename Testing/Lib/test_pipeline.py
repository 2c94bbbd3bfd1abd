"""What every method must do, whichever chamber it is given."""

import json

import numpy as np
import pytest

from helpers import model_for, moved, phantom, restored, rigid
from ScarSegLib import CHAMBERS, METHODS, InputError, Volume, make_case, segment

pytestmark = pytest.mark.parametrize("method", METHODS)


def from_cavity(heart, method, store=lambda volume: volume):
    masks = {role: store(mask) for role, mask in heart.masks.items() if role != "wall"}
    return segment(
        make_case(store(heart.image), heart.chamber, **masks, find=False), method, model_for(method, heart.chamber)
    )


@pytest.mark.parametrize("chamber", CHAMBERS)
def test_axis_order_flips_and_orientation_change_no_voxel(chamber, method):
    heart = phantom(chamber)
    expected = from_cavity(heart, method)
    for seed, order, flips in [(0, (2, 0, 1), (0,)), (1, (1, 2, 0), (1, 2))]:
        result = from_cavity(heart, method, lambda volume: moved(restored(volume, order, flips), rigid(seed)))  # noqa: B023
        grid = moved(heart.image, rigid(seed)).grid
        assert np.array_equal(result.wall.sampled_on(grid), expected.wall.voxels)
        assert np.array_equal(result.scar.sampled_on(grid), expected.scar.voxels)


@pytest.mark.parametrize("chamber", CHAMBERS)
def test_gain_and_offset_change_no_voxel(chamber, method):
    heart, offset = phantom(chamber), 0 if method in ("fwhm", "iir") else 2048  # those two measure from zero
    rescaled = Volume(heart.image.voxels * 0.25 - offset, heart.image.grid)
    cases = (make_case(image, chamber, **heart.masks) for image in (heart.image, rescaled))
    first, second = (segment(case, method, model_for(method, chamber)) for case in cases)
    assert first.cropped_scar.any()
    assert np.array_equal(first.cropped_scar, second.cropped_scar)


@pytest.mark.parametrize("chamber", CHAMBERS)
def test_the_numbers_are_those_of_the_masks(chamber, method):
    heart = phantom(chamber)
    result = from_cavity(heart, method)
    scar, wall, record = result.scar.voxels == 1, result.wall.voxels == 1, json.loads(json.dumps(result.record()))
    voxel_ml = np.prod(record["spacing_mm"]) / 1000
    assert not (result.cropped_scar & ~result.prepared.region).any()
    assert not (wall & heart.masks["cavity"].voxels).any()
    assert record["scar_ml"] == pytest.approx(scar.sum() * voxel_ml)
    assert record["scar_g"] == pytest.approx(1.05 * record["scar_ml"])
    assert record["wall_ml"] == pytest.approx(wall.sum() * voxel_ml)
    assert record["scar_percent"] == pytest.approx(100 * (scar & wall).sum() / wall.sum())
    assert (record["headline"] == "scar_ml") == (chamber == "rv")
    assert record["scar_outside_wall_ml"] == pytest.approx((scar & ~wall).sum() * voxel_ml)


def test_an_unknown_parameter_is_refused(method):
    with pytest.raises(InputError, match="Unknown parameter 'colour'"):
        segment(make_case(phantom("lv").image, "lv", **phantom("lv").masks), method, colour=3)
