"""An atrium's burden follows its scar, and not the grid, the crop, the mask's last pixel or the noise."""

import numpy as np
import pytest
from scipy import ndimage

from helpers import positions_mm
from ScarSegLib import Grid, Volume, make_case, segment

SPACING_MM = (1.25, 0.7, 0.7)
PIXELS_AROUND = ndimage.generate_binary_structure(2, 1)[None]
SCARRED_PERCENT = 20.0  # of the wall's area. The scar fills the inner 60 % of the derived wall there.


def atrium(seed=0, *, scar=1.7, wall=0.9, aortic_wall=1.6, noise=0.08):
    """Blood is 1, with lung on one side. As in readers' masks, the outline runs through the thin wall."""
    rng = np.random.default_rng(seed)
    grid, points = positions_mm(SPACING_MM, 34)
    z, y, x = points
    radius, aorta = np.sqrt(z**2 + y**2 + x**2), np.hypot(y - 26, x - 24) - 9
    pole = rng.standard_normal(3)
    in_band = np.abs(np.tensordot(pole / np.linalg.norm(pole), points, 1)) < radius * SCARRED_PERCENT / 100
    tissues = [radius < 21.5, (radius < 23.5) & in_band, radius < 23.5, aorta < 0, aorta < 2, y < -8]
    signal = np.select(tissues, [1, scar or wall, wall, 1, aortic_wall, 0.05], 0.45)
    grain = ndimage.gaussian_filter(rng.standard_normal(grid.shape), (0.5, 0.8, 0.8))
    image = ndimage.gaussian_filter(signal, 0.6 / np.array(SPACING_MM)) + noise * grain / grain.std()
    return Volume(image, grid), Volume(radius < 22, grid)


def measured(image, cavity):
    return segment(make_case(image, "la", cavity=cavity, find=False))


def at_1_mm(image, cavity):
    steps = 1 / image.grid.spacing_mm
    grid = Grid(tuple(int(size) for size in image.grid.shape / steps), image.grid.affine @ np.diag([*steps, 1]))
    return Volume(ndimage.affine_transform(image.voxels, steps, 0, grid.shape, order=1, mode="nearest"), grid), cavity


def cropped(image, cavity):
    return image.cropped(image.grid.box_around([cavity.trimmed().grid], 2)), cavity.trimmed()


def wider(image, cavity):
    return image, Volume(ndimage.binary_dilation(cavity.voxels, PIXELS_AROUND), cavity.grid)


def narrower(image, cavity):
    return image, Volume(ndimage.binary_erosion(cavity.voxels, PIXELS_AROUND), cavity.grid)


@pytest.mark.parametrize("seed", range(3))
def test_no_ordinary_form_of_a_scan_moves_its_burden_far(seed):
    scan = atrium(seed, scar=1.6 + 0.2 * seed)
    percent = measured(*scan).burden.scar_percent
    assert 0.6 * SCARRED_PERCENT < percent < 1.1 * SCARRED_PERCENT
    for form in at_1_mm, cropped, wider, narrower:
        assert measured(*form(*scan)).burden.scar_percent == pytest.approx(percent, rel=0.2), form.__name__


def test_scar_fades_by_degrees_and_is_not_called_clear_on_the_way():
    results = [measured(*atrium(scar=level)) for level in np.arange(0.95, 1.55, 0.05)]
    percent = np.array([result.burden.scar_percent for result in results])
    assert percent[0] < 1 and percent[-1] > 0.6 * SCARRED_PERCENT
    assert np.diff(percent).min() > -0.5 and np.diff(percent).max() < SCARRED_PERCENT / 3
    half_found = [result for result, each in zip(results, percent, strict=True) if 2 < each < SCARRED_PERCENT / 3]
    assert half_found and all(result.now.difficulty.reason != "a clear scan" for result in half_found)


def test_plain_scar_is_found_in_a_noisy_scan_and_none_is_invented():
    scarred, healthy = (measured(*atrium(scar=level, noise=0.3, aortic_wall=2.2)) for level in (2.0, None))
    least, most = scarred.now.range["scar_percent"]
    assert SCARRED_PERCENT / 4 < least < SCARRED_PERCENT and most > 0.8 * SCARRED_PERCENT
    assert healthy.burden.scar_percent < 1


def test_lung_behind_a_wall_makes_no_scar_however_clean_the_scan():
    assert measured(*atrium(scar=None, wall=1.0, noise=0.005)).burden.scar_percent == 0


@pytest.mark.parametrize("noise", [0.04, 0.12])
def test_a_scan_in_which_no_wall_enhances_is_not_assessable(noise):
    assert measured(*atrium(scar=None, noise=noise)).burden.scar_percent < 0.5
    assert "too soon" in measured(*atrium(scar=None, aortic_wall=0.8, noise=noise)).message


@pytest.mark.parametrize("level", [1.25, 1.5, 2.0])
def test_an_evenly_bright_wall_is_not_assessable(level):
    assert "no healthy wall" in measured(*atrium(scar=None, wall=level)).message


def test_a_wall_far_from_the_blood_pool_gets_no_number():
    image, cavity = atrium()
    depth_mm = ndimage.distance_transform_edt(~cavity.voxels, SPACING_MM)
    wall = Volume((depth_mm > 7) & (depth_mm < 9.5), cavity.grid)
    assert segment(make_case(image, "la", cavity=cavity, wall=wall)).status == "not assessable"
