"""From a scan alone to its anatomy, or to a refusal."""

import functools
from importlib import resources

import numpy as np
import pytest
from scipy import ndimage

from helpers import chest, phantom
from ScarSegLib import CHAMBERS, Grid, InputError, Volume
from ScarSegLib.anatomy.finder import find_anatomy
from ScarSegLib.anatomy.finder.parts import POOLS
from ScarSegLib.case.landmarks import points_by_key
from ScarSegLib.errors import NotAssessable
from ScarSegLib.numerics.resampling import resampled
from ScarSegLib.phantom import SAMPLE_SEED
from ScarSegLib.phantom.chest import GRID, draw_chest
from ScarSegLib.phantom.chest.tissues import usual_signals

each_chamber = pytest.mark.parametrize("key", CHAMBERS)


@functools.cache
def found_in(key):
    return find_anatomy(chest(key).image, CHAMBERS[key])


def dice(found, true):
    voxels = found.sampled_on(true.grid)
    return 2 * (voxels & true.voxels).sum() / (voxels.sum() + true.voxels.sum())


def middle_mm(mask):
    return mask.grid.points_mm(mask.voxels).mean(axis=0)


@each_chamber
def test_the_chamber_and_its_landmarks_are_found_in_a_whole_chest(key):
    heart, found = chest(key), found_in(key)
    assert dice(found.cavity, heart.masks["cavity"]) > 0.85
    assert 0 <= found.doubt < 0.7
    true_mm, found_mm = points_by_key(heart.landmarks), points_by_key(found.landmarks)
    assert found_mm.keys() == true_mm.keys()
    assert all(np.linalg.norm(found_mm[label] - true_mm[label]) < 15 for label in true_mm)
    present = {name for name in ("wall", "exclude", "septum") if getattr(found, name)}
    assert present == {"lv": {"wall"}, "la": set(), "rv": {"exclude", "septum"}}[key]


@pytest.mark.parametrize("key", ["lv", "la"])
def test_another_axis_order_with_flips_gives_the_same_voxels(key):
    image, found = chest(key).image, found_in(key)
    reverse = np.diag([-1.0, 1, -1, 1])
    reverse[[0, 2], 3] = np.subtract(image.grid.shape, 1)[[0, 2]]
    voxels = image.voxels[::-1, :, ::-1].transpose(2, 0, 1)
    stored = Volume(voxels, Grid(voxels.shape, (image.grid.affine @ reverse)[:, [2, 0, 1, 3]]))
    again = find_anatomy(stored, CHAMBERS[key])
    assert dice(again.cavity, found.cavity) == 1
    assert points_by_key(again.landmarks).keys() == points_by_key(found.landmarks).keys()
    assert all(
        one.point_mm == pytest.approx(other.point_mm, abs=1e-3)
        for one, other in zip(again.landmarks, found.landmarks, strict=True)
    )


def test_an_offset_a_border_of_zeros_and_voxels_that_are_no_numbers_change_little():
    image = chest("lv").image
    voxels = image.voxels * 0.5 + 2000
    voxels[:, :30], voxels[:, :, -25:], voxels[3, 100, 100] = 0, 0, np.nan
    assert dice(find_anatomy(Volume(voxels, image.grid), CHAMBERS["lv"]).wall, found_in("lv").wall) > 0.93


@pytest.mark.parametrize(("scan", "key"), [("rv", "lv"), ("lv", "rv")])
def test_a_left_ventricle_is_found_in_a_3d_scan_and_a_right_one_in_a_stack(scan, key):
    image, pattern = chest(scan).image, chest("lv").scar if scan == "lv" else "none"
    drawn = draw_chest(np.random.default_rng(SAMPLE_SEED), pattern, ablated=False, fallot=scan == "rv", variety=0.4)
    true = Volume(resampled(np.isin(drawn.parts, POOLS[key]), GRID, image.grid) > 0.5, image.grid)
    assert dice(find_anatomy(image, CHAMBERS[key]).cavity, true) > 0.85


def test_a_click_chooses_between_two_hearts():
    image, columns = chest("lv").image, chest("lv").image.grid.shape[2]
    twins = Volume(np.tile(image.voxels, 2), Grid((*image.grid.shape[:2], 2 * columns), image.grid.affine))
    first_mm = middle_mm(chest("lv").masks["cavity"])
    for point_mm in first_mm, first_mm + columns * image.grid.affine[:3, 2]:
        found = find_anatomy(twins, CHAMBERS["lv"], inside_mm=point_mm)
        assert middle_mm(found.cavity) == pytest.approx(point_mm, abs=5)
    with pytest.raises(InputError, match="outside the scan"):
        find_anatomy(image, CHAMBERS["lv"], inside_mm=(900, 0, 0))
    with pytest.raises(NotAssessable, match="draw its blood pool"):
        find_anatomy(image, CHAMBERS["lv"], inside_mm=image.grid.mm_at(np.array([6, 30, 120])))


def test_a_given_pool_is_kept_and_the_wall_fits_it():
    heart = chest("lv")
    voxels = ndimage.binary_erosion(heart.masks["cavity"].voxels, np.ones((1, 3, 3)))
    voxels[:5] = False
    given = Volume(voxels, heart.image.grid)
    found = find_anatomy(heart.image, CHAMBERS["lv"], cavity=given)
    wall = found.wall.sampled_on(given.grid)
    assert dice(found.cavity, given) == 1
    assert np.array_equal(wall.any(axis=(1, 2)), voxels.any(axis=(1, 2)))
    assert np.array_equal(ndimage.binary_dilation(voxels, np.ones((1, 3, 3))) & (wall | voxels) & ~wall, voxels)


def test_a_given_atrium_gets_its_landmarks():
    heart = phantom("la")
    found = find_anatomy(heart.image, CHAMBERS["la"], cavity=heart.masks["cavity"])
    true_mm = points_by_key(heart.landmarks)
    assert len(found.landmarks) >= 5
    assert all(
        np.linalg.norm(point_mm - true_mm[label]) < 15 for label, point_mm in points_by_key(found.landmarks).items()
    )


@pytest.mark.parametrize("spacing_mm", [(10, 1.5, 1.5), (3, 1.5, 1.5)])
@pytest.mark.parametrize("content", ["blank", "noise", "limb"])
def test_a_scan_with_no_heart_is_refused_and_a_click_is_offered(content, spacing_mm):
    grid = Grid.from_spacing((120 // spacing_mm[0], 128, 128), spacing_mm)
    radii_mm = 1.5 * np.hypot(*(np.indices(grid.shape)[1:] - 64))
    limb = np.select([radii_mm < 18, radii_mm < 24, radii_mm < 55, radii_mm < 65], [400, 20, 150, 500])
    noise = np.random.default_rng(0).normal(0, 20, grid.shape)
    scan = Volume({"blank": np.zeros(grid.shape), "noise": noise, "limb": limb + noise}[content], grid)
    for key in ["lv", "rv"] if spacing_mm[0] > 5 else CHAMBERS:
        with pytest.raises(NotAssessable, match="click once inside"):
            find_anatomy(scan, CHAMBERS[key])


def test_a_long_axis_view_is_refused():
    rng = np.random.default_rng(0)
    drawn = draw_chest(rng, "none", ablated=False, fallot=False, variety=0.4)
    grid = Grid((3, 160, 160), np.eye(4))
    grid.affine[:3, :3] = drawn.axes[[1, 0, 2]].T * (8, 1.5, 1.5)
    grid.affine[:3, 3] = GRID.points_mm(drawn.parts == 1).mean(axis=0) - grid.centre_mm
    grey = resampled(usual_signals(fat_suppressed=False)[0][drawn.tissues], GRID, grid)
    with pytest.raises(NotAssessable, match="short-axis"):
        find_anatomy(Volume(grey + rng.normal(0, 0.08, grid.shape), grid), CHAMBERS["lv"])


def test_a_chamber_that_the_scan_cannot_show_is_refused():
    with pytest.raises(NotAssessable, match="needs a 3D scan"):
        find_anatomy(chest("lv").image, CHAMBERS["la"])
    atrium = chest("la").image
    cut_down = atrium.cropped(atrium.grid.box_around([found_in("la").cavity.grid], 10))
    with pytest.raises(NotAssessable):
        find_anatomy(cut_down, CHAMBERS["lv"])


def test_progress_runs_to_its_end():
    steps = []
    find_anatomy(phantom("lv").image, CHAMBERS["lv"], progress=lambda _, done, total: steps.append(done / total))
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == (0, 1)


def test_the_weights_are_small():
    files = (resources.files("ScarSegLib.anatomy.finder") / "weights").iterdir()
    assert 0 < sum(len(file.read_bytes()) for file in files) <= 8_000_000
