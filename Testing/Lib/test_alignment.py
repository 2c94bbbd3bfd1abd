import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from helpers import moved, noise_image, phantom, restored, rigid
from ScarSegLib import CHAMBERS, Grid, InputError, Volume, make_case, read_image, segment
from ScarSegLib.anatomy.alignment import align_to_scan

every_chamber = pytest.mark.parametrize("chamber", CHAMBERS)


def move_of(shift_mm, degrees=0):
    """A turn about the phantoms' slice axis, then a shift."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_euler("z", degrees, degrees=True).as_matrix(), shift_mm
    return matrix


def points_of(mask):
    return mask.grid.affine @ np.c_[np.argwhere(mask.voxels), np.ones(mask.voxels.sum())].T


def error_mm(mask, matrix):
    points = points_of(mask)
    return np.linalg.norm(matrix @ points - points, axis=0).mean()


@every_chamber
def test_a_well_placed_mask_stays(chamber):
    alignment = align_to_scan(phantom(chamber).image, phantom(chamber).masks["cavity"])
    assert np.array_equal(alignment.matrix, np.eye(4))
    assert alignment.shift_mm == alignment.rotation_degrees == 0


@pytest.mark.parametrize(
    ("chamber", "shift_mm", "degrees"), [("la", (-7, 6, 5), 7), ("rv", (6, -8, -4), -6), ("lv", (8, -8, 0), 0)]
)
def test_a_known_move_is_undone_and_reported(chamber, shift_mm, degrees):
    cavity, move = phantom(chamber).masks["cavity"], move_of(shift_mm, degrees)
    alignment, centre = align_to_scan(phantom(chamber).image, moved(cavity, move)), points_of(cavity).mean(axis=1)
    assert error_mm(cavity, alignment.matrix @ move) < 1.5
    assert alignment.shift_mm == pytest.approx(np.linalg.norm(move @ centre - centre), abs=1.2)
    assert alignment.rotation_degrees == pytest.approx(abs(degrees), abs=2.5)
    assert alignment.fit_after > alignment.fit_before
    assert np.allclose(alignment.matrix[:3, :3] @ alignment.matrix[:3, :3].T, np.eye(3))


def test_the_mask_may_have_its_own_grid_and_the_scan_any_orientation_offset_and_stray_voxels():
    heart, move, pose = phantom("la"), move_of((5, -6, 3)), rigid(0)
    grid = Grid.from_spacing((70, 80, 90), (1.5, 1.5, 1.5))
    grid.affine[:3, 3] = -grid.centre_mm
    cavity = Volume(heart.masks["cavity"].sampled_on(grid), grid)
    voxels = heart.image.voxels * 0.1 - 500
    voxels[16, 80, 90:96] = 1e9, -1e9, np.nan, np.inf, 1e9, 1e9
    image = moved(restored(Volume(voxels, heart.image.grid), (1, 2, 0), (0,)), pose)
    alignment = align_to_scan(image, moved(cavity, pose @ move))
    assert error_mm(cavity, np.linalg.inv(pose) @ alignment.matrix @ pose @ move) < 1.5


def test_in_a_stack_the_mask_stays_in_its_slices():
    heart = phantom("lv")
    alignment = align_to_scan(heart.image, moved(heart.masks["cavity"], move_of((6, 0, 4))))
    assert alignment.shift_mm > 4 and np.allclose(alignment.matrix[2], [0, 0, 1, 0])


def test_a_scan_that_was_not_assessable_becomes_so():
    heart = phantom("la")
    cavity = moved(heart.masks["cavity"].trimmed(), move_of((8, 5, 0)))
    assert segment(make_case(heart.image, "la", cavity=cavity, find=False)).status == "not assessable"
    cavity = moved(cavity, align_to_scan(heart.image, cavity).matrix)
    assert segment(make_case(heart.image, "la", cavity=cavity, find=False)).scar.voxels[heart.truth.voxels].mean() > 0.7


@every_chamber
def test_no_convincing_fit_is_refused(chamber):
    heart = phantom(chamber)
    with pytest.raises(InputError, match="fits no blood pool"):
        align_to_scan(noise_image(heart.image.grid), heart.masks["cavity"])
    with pytest.raises(InputError, match="fits no blood pool"):
        align_to_scan(heart.image, moved(heart.masks["cavity"], move_of((24, 18, 0))))


def test_unusable_input_is_refused_with_its_cause():
    image, cavity = phantom("lv").image, phantom("lv").masks["cavity"]
    speck = np.zeros_like(cavity.voxels)
    speck[4, 50, 50] = True
    for scan, mask, cause in [
        (image, Volume(speck & False, cavity.grid), "empty"),
        (image, Volume(speck, cavity.grid), "too small"),
        (image, moved(cavity, move_of((500, 0, 0))), "outside the image"),
        (Volume(image.voxels * 0, image.grid), cavity, "blank"),
    ]:
        with pytest.raises(InputError, match=cause):
            align_to_scan(scan, mask)


def test_a_real_atrium_is_put_back(real_data):
    folder, move = min(path for path in (real_data / "utah2018").iterdir() if path.is_dir()), move_of((6, -7, 4))
    image, cavity = read_image(folder / "lge.nii.gz"), read_image(folder / "cavity.nii.gz").trimmed()
    assert align_to_scan(image, cavity).shift_mm == 0
    assert error_mm(cavity, align_to_scan(image, moved(cavity, move)).matrix @ move) < 2
