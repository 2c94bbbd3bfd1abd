"""The rules for a corrected scar."""

import json

import numpy as np
import pytest

from helpers import dice, phantom
from ScarSegLib import InputError, Volume, make_case, segment
from ScarSegLib.measures.lesions import lesion_points_mm
from ScarSegLib.scar.record import Record
from ScarSegLib.scar.segments import SCAR

HEART = phantom("lv")
GRID, CASE = HEART.image.grid, make_case(HEART.image, "lv", **HEART.masks)
AUTOMATIC = segment(CASE)
HEALTHY = HEART.masks["wall"].voxels & ~HEART.truth.voxels
STROKE = HEALTHY & (np.arange(len(HEALTHY)) == 1)[:, None, None]


def voxels(scar):
    return scar.scar.voxels == 1


def painted(scar, mask):
    return scar.with_voxels(Volume(mask, GRID))


def test_a_new_sensitivity_gives_what_the_method_would():
    assert AUTOMATIC.with_sensitivity(0.9).record() == segment(CASE, sensitivity=0.9).record()
    assert AUTOMATIC.with_sensitivity(0.9).burden.scar_ml > AUTOMATIC.burden.scar_ml


@pytest.mark.parametrize("seed", range(5))
def test_strokes_outlast_any_slides_and_reset_forgets_both(seed):
    rng, scar = np.random.default_rng(seed), AUTOMATIC
    touched, wanted = np.zeros((2, *GRID.shape), bool)
    for sensitivity in rng.uniform(0.05, 0.95, 4):
        flipped = HEART.masks["wall"].voxels & ~touched & (rng.random(GRID.shape) < 0.1)
        touched, wanted = touched | flipped, np.where(flipped, ~voxels(scar), wanted)
        scar = painted(scar, voxels(scar) ^ flipped).with_sensitivity(sensitivity)
        assert np.array_equal(voxels(scar), np.where(touched, wanted, voxels(AUTOMATIC.with_sensitivity(sensitivity))))
    assert scar.now.edited == ("scar",)
    assert scar.reset().record() == AUTOMATIC.record()
    assert np.array_equal(voxels(scar.reset().with_sensitivity(0.8)), voxels(AUTOMATIC.with_sensitivity(0.8)))


def test_the_burden_and_the_changes_follow_a_stroke_but_the_automatic_record_does_not():
    scar, added = painted(AUTOMATIC, voxels(AUTOMATIC) | STROKE), STROKE & ~voxels(AUTOMATIC)
    assert scar.changes_ml == pytest.approx((added.sum() * GRID.voxel_ml, 0))
    assert scar.burden.scar_ml == pytest.approx(AUTOMATIC.burden.scar_ml + scar.changes_ml[0])
    assert (scar.automatic, scar.key) == (AUTOMATIC.now, AUTOMATIC.key)


def test_strokes_are_confined_to_the_wall_and_what_was_let_in():
    blood = HEART.masks["cavity"].voxels
    let_in = blood & (np.arange(len(blood)) == 4)[:, None, None]
    confined = painted(AUTOMATIC, voxels(AUTOMATIC) | blood | STROKE).confined(Volume(let_in, GRID))
    assert np.array_equal(voxels(confined), voxels(AUTOMATIC) | let_in | STROKE)


def test_one_click_removes_a_lesion_and_another_brings_it_back():
    point = lesion_points_mm(AUTOMATIC.masks[SCAR])[0]
    without = AUTOMATIC.toggled_at(point, HEART.image)
    assert without.burden.scar_ml < 0.1 * AUTOMATIC.burden.scar_ml
    assert dice(voxels(without.toggled_at(point, HEART.image)), HEART.truth.voxels) > 0.7


def test_a_click_on_healthy_muscle_or_beside_the_heart_is_refused():
    darkest = np.argwhere(HEALTHY)[HEART.image.voxels[HEALTHY].argmin()]
    for index, message in (darkest, "Nothing is enhanced"), ((0, 0, 0), "Click on a lesion"):
        with pytest.raises(InputError, match=message):
            AUTOMATIC.toggled_at(GRID.mm_at(np.array(index)), HEART.image)


def test_a_scan_that_cannot_be_judged_has_no_number_until_the_reader_draws():
    scar = segment(make_case(Volume(-HEART.image.voxels, GRID), "lv", **HEART.masks))
    assert (scar.status, scar.burden) == ("not assessable", None)
    drawn = painted(scar, STROKE)
    assert (drawn.status, drawn.burden.scar_ml) == ("ok", pytest.approx(STROKE.sum() * GRID.voxel_ml))
    assert "could not judge" in drawn.warnings[0]


def test_warnings_about_the_methods_answer_go_when_the_reader_has_mended_it():
    healthy = phantom("lv", scar="none")
    empty = segment(make_case(healthy.image, "lv", **healthy.masks))
    assert [warning[:13] for warning in empty.warnings] == ["No scar found"]
    assert painted(empty, STROKE).warnings == ()
    assert painted(AUTOMATIC, HEART.masks["wall"].voxels).now.doubt is None


@pytest.mark.parametrize("method", ["auto", "kmeans", "nsd"])
@pytest.mark.parametrize("pattern", ["infarct", "none"])
def test_a_record_is_read_back_whole(method, pattern):
    heart = phantom("lv", scar=pattern)
    record = segment(make_case(heart.image, "lv", cavity=heart.masks["cavity"], find=False), method).now
    assert Record.from_json(json.loads(json.dumps(record.as_json()))) == record


def test_a_record_from_a_newer_release_is_refused():
    with pytest.raises(InputError, match="newer ScarSeg"):
        Record.from_json({**AUTOMATIC.record(), "format_version": 99})
