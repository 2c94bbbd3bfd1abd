import numpy as np
import pytest

from helpers import dice, moved, noise_image, phantom
from ScarSegLib import InputError, Volume, make_case, segment


def shifted(volume, x_mm):
    matrix = np.eye(4)
    matrix[0, 3] = x_mm
    return moved(volume, matrix)


def like(volume, voxels):
    return Volume(voxels, volume.grid, volume.name)


def bad_inputs():
    heart = phantom("lv")
    image, cavity, wall = heart.image, heart.masks["cavity"], heart.masks["wall"]
    metres, shear = np.diag([1e-2, 1e-2, 1e-2, 1]), np.eye(4)
    shear[0, 1] = 0.3
    return {
        "finding turned off": {"cavity": None, "wall": None},
        "wall: the mask is empty": {"wall": like(wall, np.zeros_like(wall.voxels))},
        "wall: 100% of the mask lies outside the image phantom": {"wall": shifted(wall, 400)},
        r"wall: \d\d% of the mask lies outside": {"wall": shifted(wall, 85)},
        "wall: 100% of the mask": {"exclude": shifted(wall, 400)},
        "wall: the wall mask covers most of the blood pool": {"wall": like(wall, cavity.voxels)},
        "swapped": {"wall": cavity, "cavity": wall},
        "no heart chamber": {"image": moved(image, metres), "cavity": None, "wall": moved(wall, metres)},
        "phantom: .* right angles": {"image": moved(image, shear)},
        "of the wall's voxels are not numbers": {
            "image": like(image, np.where(heart.truth.voxels, np.nan, image.voxels))
        },
        "phantom: the image is blank": {"image": like(image, np.ones_like(image.voxels))},
        "used as given": {"wall_mm": 5},
        "from 0.5 to 20.0 mm": {"wall": None, "wall_mm": float("nan")},
        "leave no wall": {"exclude": wall},
        "Unknown chamber 'aorta'": {"chamber": "aorta"},
        "check that the wall mask is hollow": {"cavity": None, "wall": like(wall, wall.voxels | cavity.voxels)},
    }


@pytest.mark.parametrize(("message", "change"), bad_inputs().items(), ids=bad_inputs())
def test_bad_input_is_refused_with_its_cause(message, change):
    heart = phantom("lv")
    with pytest.raises(InputError, match=message):
        segment(make_case(**{"image": heart.image, "chamber": "lv", **heart.masks, **change}, find=False))


def test_a_scan_without_bright_blood_is_not_assessable():
    heart = phantom("lv")
    for image in noise_image(heart.image.grid), Volume(-heart.image.voxels, heart.image.grid):
        result = segment(make_case(image, "lv", **heart.masks))
        assert result.burden is None and "not clearly brighter" in result.message


def test_a_case_holds_only_the_heart():
    heart = phantom("lv")
    case = make_case(heart.image, "lv", **heart.masks)
    assert case.image.size < heart.image.voxels.size / 4
    assert np.array_equal(case.on_scan_grid(case.wall).voxels, heart.masks["wall"].voxels)


@pytest.mark.parametrize("roles", [("cavity", "wall"), ("wall",)])
def test_masks_from_another_sequence_are_moved_back_together_and_the_shift_is_reported(roles):
    heart, shift = phantom("lv"), np.eye(4)
    shift[:2, 3] = 6, -4.5
    masks = {role: moved(heart.masks[role], shift) for role in roles}
    result = segment(make_case(heart.image, "lv", align=True, **masks, find=False))
    assert result.record()["alignment"]["shift_mm"] == pytest.approx(7.5, abs=1)
    assert dice(result.wall.voxels, heart.masks["wall"].voxels) > 0.9
