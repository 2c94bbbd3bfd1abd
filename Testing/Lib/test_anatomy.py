import numpy as np
import pytest
from scipy import ndimage

from helpers import dice, noise_image, phantom, positions_mm, rigid
from ScarSegLib import Volume, load_case, make_case
from ScarSegLib.anatomy.distance import distance_outside_mm
from ScarSegLib.anatomy.prepare import prepare

GRIDS = [(0.7, 0.7, 0.7), (1.25, 0.625, 0.625), (2.5, 0.625, 0.625), (2.0, 0.74, 0.74), (1.5, 1.5, 1.5)]


def derived(grid, cavity, chamber, **options):
    """The prepared case, and its wall and region on the whole grid."""
    prepared = prepare(make_case(noise_image(grid), chamber, cavity=Volume(cavity, grid), **options, find=False))
    return prepared, *(prepared.case.on_scan_grid(mask).voxels == 1 for mask in (prepared.wall, prepared.region))


@pytest.mark.parametrize("spacing_mm", GRIDS)
def test_distance_is_from_the_surface_to_within_a_fraction_of_a_voxel(spacing_mm):
    _, (z, y, x) = positions_mm(spacing_mm, 28, shift=0.3)
    true_mm = np.sqrt(x**2 + y**2 + z**2) - 20
    error_mm = (distance_outside_mm(true_mm <= 0, np.array(spacing_mm), 7) - true_mm)[(true_mm > 2) & (true_mm < 6)]
    assert abs(error_mm.mean()) < 0.1
    assert error_mm.std() < 0.15 * max(spacing_mm)


@pytest.mark.parametrize("spacing_mm", GRIDS)
def test_a_derived_wall_has_a_true_shells_volume_on_any_grid(spacing_mm):
    grid, (z, y, x) = positions_mm(spacing_mm, 32, shift=0.2)
    _, wall, _ = derived(grid, x**2 + y**2 + z**2 <= 25**2, "la")
    assert wall.sum() * grid.voxel_ml == pytest.approx(4 / 3 * np.pi * (27.5**3 - 25**3) / 1000, rel=0.04)


@pytest.mark.parametrize("real", [False, True])
def test_a_derived_wall_grows_steadily_with_its_thickness(real, request):
    def case(wall_mm):
        if not real:
            return make_case(
                phantom("la").image, "la", cavity=phantom("la").masks["cavity"], wall_mm=wall_mm, find=False
            )
        carma = request.getfixturevalue("real_data") / "carma"
        return load_case(
            carma / "autoscar-data.nrrd", "la", cavity=carma / "autoscar-endo.nrrd", wall_mm=wall_mm, find=False
        )

    steps = np.diff([prepare(case(wall_mm)).wall.sum() for wall_mm in np.arange(2.0, 3.05, 0.1)])
    assert steps.max() < 1.3 * steps.min()


def test_a_given_wall_is_used_as_given_even_where_the_cavity_overlaps_it():
    heart = phantom("lv")
    cavity = Volume(ndimage.binary_dilation(heart.masks["cavity"].voxels), heart.image.grid)
    prepared = prepare(make_case(heart.image, "lv", cavity=cavity, wall=heart.masks["wall"]))
    assert np.array_equal(prepared.case.on_scan_grid(prepared.wall).voxels, heart.masks["wall"].voxels)
    assert not (prepared.wall & prepared.cavity).any()
    assert str(prepared.wall_origin) == "given, not clipped"


def test_exclusions_leave_the_wall_and_the_region_and_are_reported():
    grid, (z, y, x) = positions_mm((1.5, 1.5, 1.5), 40)
    cavity = x**2 + y**2 + z**2 < 25**2
    _, whole, _ = derived(grid, cavity, "rv")
    prepared, wall, region = derived(grid, cavity, "rv", exclude=Volume(z > 15, grid))
    assert np.array_equal(wall, whole & (z <= 15))
    assert np.array_equal(region, (whole | cavity) & (z <= 15))
    assert prepared.wall_origin.clipped


def test_the_right_ventricles_wall_is_deeper_at_the_septum_and_keeps_islands():
    grid, (z, y, x) = positions_mm((2, 1, 1), 62)
    right, left = np.sqrt(x**2 + y**2 + z**2) - 40, np.sqrt((x - 35) ** 2 + y**2 + z**2) - 33
    island = (x + 52) ** 2 + y**2 + z**2 < 2**2
    prepared, wall, region = derived(grid, ((right < 0) & (left > 0)) | island, "rv")
    axis = (y == 0) & (z == 0)
    assert wall[axis & (left < 0) & (left > -9.5) & (x < 35)].all()
    assert not wall[axis & (left < -11)].any()
    assert not wall[(right > 5) & (x < 0) & (np.abs(y) > 10)].any()
    assert region[island].all() and not wall[island].any()
    assert str(prepared.wall_origin) == "derived, 4 mm thick, 10 mm at the septum, not clipped"


def test_a_right_ventricle_without_a_hollow_says_that_no_septum_was_found():
    grid, (z, y, x) = positions_mm((2, 2, 2), 45)
    prepared, _, _ = derived(grid, x**2 + y**2 + z**2 < 30**2, "rv")
    assert prepared.wall_origin.septum_mm is None
    assert any("no septum" in warning for warning in prepared.warnings)


@pytest.mark.parametrize("seed", range(3))
def test_the_left_ventricles_wall_is_open_at_the_base_of_a_3d_scan(seed):
    grid, zyx = positions_mm((1.5, 1.5, 1.5), 66)
    along, u, v = np.tensordot(rigid(seed)[:3, :3], zyx, 1)
    below_base = along < 35

    def cone(extra_mm):
        return below_base & (((along - 35) / (80 + extra_mm)) ** 2 + (u**2 + v**2) / (25 + extra_mm) ** 2 < 1)

    _, wall, _ = derived(grid, cone(0), "lv")
    assert dice(wall, cone(8) & ~cone(0)) > 0.96
    assert not wall[along > 37].any()


def test_the_left_ventricles_wall_stays_in_the_slices_that_were_drawn():
    heart = phantom("lv")
    cavity = heart.masks["cavity"].voxels.copy()
    cavity[:2] = cavity[6:] = False
    _, wall, _ = derived(heart.image.grid, cavity, "lv")
    assert np.flatnonzero(wall.any(axis=(1, 2))).tolist() == [2, 3, 4, 5]


@pytest.mark.parametrize("chamber", ["la", "rv", "lv"])
def test_a_single_slice_gets_a_ring(chamber):
    grid, (_, y, x) = positions_mm((60, 1, 1), 45)
    grid = type(grid).from_spacing(grid.shape, (4, 1, 1))
    prepared, wall, _ = derived(grid, x**2 + y**2 < 25**2, chamber)
    assert dice(wall, (x**2 + y**2 >= 25**2) & (x**2 + y**2 < (25 + prepared.case.wall_mm) ** 2)) > 0.93


def test_a_chosen_thickness_is_used_even_if_it_is_the_usual_one():
    heart = phantom("lv")
    usual, exact, near = (
        prepare(make_case(heart.image, "lv", cavity=heart.masks["cavity"], wall_mm=mm, find=False))
        for mm in (None, 8, 8.01)
    )
    assert [one.wall_origin.follows_image for one in (usual, exact, near)] == [True, False, False]
    assert exact.wall.sum() == pytest.approx(near.wall.sum(), rel=0.01)
