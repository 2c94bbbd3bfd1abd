import dataclasses
import json

import numpy as np
import pytest

from hearts import BLOOD, GRIDS, LENGTH_MM, MUSCLE, shape, stored_otherwise
from helpers import dice, heart_with
from ScarSegLib import Grid, InputError, Volume, load_case, read_image
from ScarSegLib.anatomy.prepare import WallOrigin, prepare
from ScarSegLib.case.landmarks import RV_INSERTION, Landmark
from ScarSegLib.measures.lesions import lesion_table
from ScarSegLib.measures.rv_insertion import rv_insertion
from ScarSegLib.measures.ventricle import measure_ventricle
from ScarSegLib.measures.zones import find_zones

on_each_grid = pytest.mark.parametrize("kind", GRIDS)
STACK = shape("thick slices")


def burdens(ventricle):
    return [segment.scar_percent for segment in ventricle.segments]


def only(values):
    return [values.get(number, 0) for number in range(1, 18)]


def not_imaged(ventricle):
    return [segment.number for segment in ventricle.segments if segment.record()["status"] == "not imaged"]


def mid_inferoseptal(form):
    return form.sector(60, 120) & (form.height_mm > 24) & (form.height_mm < 48)


@on_each_grid
def test_transmurality_is_the_scars_share_of_the_thickness(kind):
    form = shape(kind)
    shallow, deep = form.sector(0, 90) & (form.depth < 0.3), form.sector(180, 270) & (form.depth > 0.3)
    ventricle = measure_ventricle(form.heart(shallow | deep))
    assert ventricle.transmurality_mean_percent == pytest.approx(50, abs=3)
    assert 70 <= ventricle.transmurality_max_percent < 82
    assert ventricle.transmural_wall_percent == pytest.approx(25, abs=2)
    anteroseptal, inferoseptal, inferior, inferolateral = ventricle.segments[7:11]
    assert (anteroseptal.transmurality_percent, anteroseptal.transmural_wall_percent) == pytest.approx((30, 0), abs=3)
    assert (inferoseptal.transmurality_percent, inferoseptal.scar_transmurality_percent) == pytest.approx(
        (15, 30), abs=3
    )
    assert (inferolateral.transmurality_percent, inferior.scar_percent) == pytest.approx((70, 0), abs=3)


@on_each_grid
def test_scar_lands_in_its_segments(kind):
    form = shape(kind)
    basal_anterior = form.sector(300, 360) & (form.height_mm < 24)
    apical_lateral = form.sector(195, 285) & (form.height_mm > 48) & (form.height_mm < LENGTH_MM)
    heart = form.heart(basal_anterior | mid_inferoseptal(form) | apical_lateral | (form.height_mm > LENGTH_MM))
    ventricle = measure_ventricle(heart)
    assert burdens(ventricle) == pytest.approx(only({1: 100, 9: 100, 16: 100, 17: 100}), abs=8)
    assert sum(segment.scar_ml for segment in ventricle.segments) == pytest.approx(heart.volume_ml(heart.scar))
    assert ventricle.segments[8].name == "Mid inferoseptal"


@on_each_grid
def test_the_cap_has_a_transmurality_unless_it_lies_within_a_stacks_slices(kind):
    form = shape(kind)
    cap = measure_ventricle(form.heart(form.depth < 0.6)).segments[16]
    assert cap.transmurality_percent == (None if kind == "thick slices" else pytest.approx(60, abs=4))


@on_each_grid
def test_the_order_of_the_axes_changes_nothing(kind):
    form = shape(kind)
    heart = form.heart(mid_inferoseptal(form) & (form.depth < 0.7))
    first, second = (measure_ventricle(each).record() for each in (heart, stored_otherwise(heart)))
    assert first.pop("notes") == second.pop("notes")
    for one, other in zip([*first.pop("segments"), first], [*second.pop("segments"), second], strict=True):
        assert one == pytest.approx(other, abs=0.01)


@on_each_grid
def test_what_is_not_covered_is_not_imaged(kind):
    form = shape(kind)
    no_apex = measure_ventricle(form.heart(form.depth < 0.4, drawn=form.height_mm < 48))
    assert not_imaged(no_apex) == [13, 14, 15, 16, 17]
    assert no_apex.transmurality_max_percent < 52  # chords that leave through the cut would read 100
    no_base = measure_ventricle(form.heart(mid_inferoseptal(form), drawn=form.height_mm > 24))
    assert not_imaged(no_base) == [1, 2, 3, 4, 5, 6]
    assert no_base.segments[8].scar_percent > 85
    assert "short of the base" in " ".join(no_base.notes)


def test_a_part_that_is_left_out_is_not_imaged():
    outflow = STACK.sector(0, 90) & (STACK.height_mm < 24) & STACK.wall
    ventricle = measure_ventricle(STACK.heart(drawn=~outflow))
    assert not_imaged(ventricle) == [2]
    assert [segment.number for segment in ventricle.segments if segment.is_partial] == [3]


def test_slices_that_breathing_shifted_keep_their_segments():
    heart = STACK.heart(mid_inferoseptal(STACK), insertion=None)
    shifts = np.random.default_rng(0).integers(-3, 4, (len(heart.wall), 2))
    shifts[STACK.height_mm[:, 0, 0] == 28] = 0  # where the point is
    masks = {
        key: np.array([np.roll(plane, shift, (0, 1)) for plane, shift in zip(getattr(heart, key), shifts, strict=True)])
        for key in ("scar", "wall", "cavity")
    }
    ventricle = measure_ventricle(dataclasses.replace(STACK.heart(), **masks))
    assert burdens(ventricle) == pytest.approx(only({9: 100}), abs=4)


@pytest.mark.parametrize("kind", ["thick slices", "axial slices"])
def test_the_patients_axes_turn_the_segments(kind):
    form = shape(kind, in_patient=True)
    ventricle = measure_ventricle(form.heart(mid_inferoseptal(form), insertion=None))
    assert ventricle.orientation == "patient axes"
    assert burdens(ventricle) == pytest.approx(only({9: 100}), abs=10)


def test_a_point_overrules_the_patients_axes_and_a_large_disagreement_is_noted():
    form = shape("thick slices", in_patient=True)
    assert measure_ventricle(form.heart()).notes == ()
    ventricle = measure_ventricle(form.heart(mid_inferoseptal(form), insertion=120))
    assert burdens(ventricle) == pytest.approx(only({7: 100}), abs=4)
    assert "120 degrees" in ventricle.notes[0]


def test_without_orientation_no_segment_is_named():
    ventricle = measure_ventricle(STACK.heart(STACK.depth < 0.4, insertion=None))
    assert (ventricle.segments, ventricle.orientation) == ((), None)
    assert "Place a point" in ventricle.why_no_segments
    assert ventricle.transmurality_mean_percent == pytest.approx(40, abs=2)


@pytest.mark.parametrize("radius_mm", [3, 70])
def test_a_point_away_from_the_wall_names_no_segment(radius_mm):
    point = Landmark(RV_INSERTION, STACK.point(0, radius_mm=radius_mm))
    assert "Move it" in measure_ventricle(dataclasses.replace(STACK.heart(), landmarks=(point,))).why_no_segments


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_right_ventricles_blood_shows_whether_an_unoriented_stack_is_mirrored(mirror):
    heart, matrix = STACK.heart(mid_inferoseptal(STACK)), np.diag([1, 1, mirror, 1])
    heart.image[(STACK.depth >= 1) & STACK.sector(0, 120)] = BLOOD
    point = Landmark(RV_INSERTION, STACK.point(0) * [1, 1, mirror])
    grid = Grid(heart.grid.shape, matrix @ heart.grid.affine)
    ventricle = measure_ventricle(dataclasses.replace(heart, grid=grid, landmarks=(point,)))
    assert burdens(ventricle) == pytest.approx(only({9: 100}), abs=4)
    assert ("taken to be mirrored" in ventricle.notes[0]) == (mirror < 0)


@on_each_grid
def test_a_right_ventricles_mask_gives_the_insertion(kind):
    form = shape(kind)
    right = Volume((form.depth > 1) & (form.depth < 1.8) & form.sector(0, 130) & (form.height_mm > 0), form.grid)
    landmark = rv_insertion(form.heart(insertion=None), right)
    x, y, _, _ = np.linalg.solve(form.pose, [*landmark.point_mm, 1])
    assert landmark.key == RV_INSERTION
    assert np.degrees(np.arctan2(y, x)) == pytest.approx(30, abs=4)
    assert 28 < np.hypot(x, y) < 36


@pytest.mark.parametrize(
    ("mask", "cause"),
    [(STACK.depth < 0, "lies in the left"), (STACK.depth > 1.9, "does not meet"), (STACK.depth > 1, "no septum")],
)
def test_another_mask_gives_no_insertion(mask, cause):
    with pytest.raises(InputError, match=cause):
        rv_insertion(STACK.heart(), Volume(mask & (STACK.height_mm > 0), STACK.grid))


def test_a_wall_of_assumed_thickness_has_burdens_but_no_transmurality():
    heart = STACK.heart(mid_inferoseptal(STACK))
    assumed, found = (
        measure_ventricle(dataclasses.replace(heart, wall_origin=WallOrigin("derived", False, 10, follows_image=it)))
        for it in (False, True)
    )
    assert assumed.transmurality_mean_percent is assumed.segments[8].transmurality_percent is None
    assert "assumed" in assumed.why_no_transmurality
    assert assumed.segments[8].scar_percent > 95 and found.transmurality_mean_percent > 95
    assert "found in the image" in found.notes[0]


@on_each_grid
def test_no_reflow_is_the_dark_core_and_not_dark_muscle_that_was_painted_over(kind):
    form = shape(kind)
    middle = np.abs(form.height_mm - 28)
    core = form.wall & form.sector(30, 90) & (form.depth < 0.55) & (middle < 12)
    painted = form.sector(180, 240) & (middle < 12)
    heart = form.heart(form.sector(0, 120) & (middle < 20) | painted)
    heart.image[core | painted & form.wall] = MUSCLE
    ventricle = measure_ventricle(dataclasses.replace(heart, cavity=np.zeros_like(core)))
    assert np.mean(ventricle.no_reflow[core]) > 0.95 and not ventricle.no_reflow[~core].any()
    assert ventricle.no_reflow_ml == pytest.approx(heart.volume_ml(core), rel=0.05)
    assert not measure_ventricle(dataclasses.replace(heart, scar=heart.scar & ~core)).no_reflow.any()


def test_one_slice_has_transmurality_only_if_it_is_short_axis():
    form = shape("isotropic")
    across = measure_ventricle(form.heart(form.depth < 0.6, drawn=np.abs(form.height_mm - 20) < 0.7))
    assert across.transmurality_mean_percent == pytest.approx(60, abs=3)
    assert "which end is the apex" in across.why_no_segments
    along = measure_ventricle(form.heart(form.depth < 0.6, drawn=(np.arange(form.grid.shape[2]) == 28)))
    assert along.transmurality_mean_percent is None and not along.segments


def test_a_healthy_heart_has_zeros_and_no_mean():
    ventricle = measure_ventricle(STACK.heart())
    assert burdens(ventricle) == only({})
    assert (ventricle.transmurality_max_percent, ventricle.transmural_wall_percent, ventricle.no_reflow_ml) == (0, 0, 0)
    assert ventricle.transmurality_mean_percent is None


@pytest.mark.parametrize("seed", range(30))
def test_odd_masks_give_plain_records(seed):
    rng = np.random.default_rng(seed)
    grid = Grid.from_spacing(rng.choice([1, 2, 5, 12], 3), (rng.choice([1, 4, 10]), 3, 3))
    tissue = rng.choice(3, grid.shape, p=rng.dirichlet([1, 1, 1]))
    tissue.flat[0] = 1
    image = rng.normal(50, rng.choice([0, 40]), grid.shape)
    masks = {"wall": tissue == 1, "cavity": (tissue == 2) & (seed % 2 == 0), "scar": rng.random(grid.shape) < seed / 29}
    points = (Landmark(RV_INSERTION, np.zeros(3)), Landmark("Patch", grid.centre_mm))
    heart = dataclasses.replace(STACK.heart(), grid=grid, scan_grid=grid, image=image, landmarks=points, **masks)
    for measured in measure_ventricle, find_zones, lesion_table:
        record = measured(heart).record()
        assert json.loads(json.dumps(record, allow_nan=False)) == record


def test_no_reflow_agrees_with_emidecs_experts(real_data):
    for name, least_dice in ("Case_P019", 0.7), ("Case_P050", 0.7), ("Case_P061", None):
        image, labels = (real_data / "emidec" / name / part / f"{name}.nii.gz" for part in ("Images", "Contours"))
        case = load_case(image, "lv", cavity=f"{labels}:1", wall=f"{labels}:2,3,4")
        drawn = read_image(labels).voxels[case.box]
        ventricle = measure_ventricle(heart_with(prepare(case), drawn >= 3))
        assert dice(ventricle.no_reflow, drawn == 4) > least_dice if least_dice else ventricle.no_reflow_ml < 0.3
        assert not ventricle.segments
