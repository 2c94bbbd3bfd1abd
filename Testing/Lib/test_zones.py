import dataclasses

import numpy as np
import pytest

from hearts import GRIDS, MUSCLE, shape, stored_otherwise
from ScarSegLib import InputError
from ScarSegLib.measures.zones import find_zones

STACK = shape("thick slices")


def graded(form, offset=0):
    """Scar of four equal sectors, at 100, 65, 50 and 30 % of its maximum."""
    heart = form.heart(form.sector(0, 160))
    for start, value in (40, 65), (80, 50), (120, 30):
        heart.image[heart.scar & form.sector(start, start + 40)] = value
    return dataclasses.replace(heart, image=heart.image + offset)


def volumes_ml(zones):
    return [zones.core_ml, zones.border_ml, zones.faint_ml]


@pytest.mark.parametrize("kind", GRIDS)
def test_the_cuts_divide_the_scar(kind):
    heart = graded(shape(kind))
    zones, ninth_ml = find_zones(heart), heart.volume_ml(heart.wall) / 9
    assert volumes_ml(zones) == pytest.approx([2 * ninth_ml, ninth_ml, ninth_ml], rel=0.03)
    assert sum(volumes_ml(zones)) == pytest.approx(heart.volume_ml(heart.scar))
    assert np.array_equal(zones.border, heart.image == 50)
    assert find_zones(stored_otherwise(heart)).record() == zones.record()


def test_the_cuts_can_be_moved():
    heart = graded(STACK)
    zones = find_zones(heart, core_cut=0.8, border_cut=0.25)
    assert np.array_equal(zones.core, heart.image == 100)
    assert np.array_equal(zones.border, heart.scar & ~zones.core)


@pytest.mark.parametrize("offset", [2000, -60])
def test_without_a_true_zero_they_are_measured_from_remote_muscle(offset):
    zones = find_zones(graded(STACK, offset))
    assert zones.baseline == pytest.approx(MUSCLE + offset)
    assert np.array_equal(zones.border, graded(STACK).image == 50)
    assert "no true zero" in zones.notes[0]


def test_the_readers_remote_segment_is_used():
    heart, remote = graded(STACK, 2000), STACK.wall & STACK.sector(200, 230)
    heart.image[remote] += 7
    assert find_zones(dataclasses.replace(heart, remote=remote)).baseline == pytest.approx(2007 + MUSCLE)


def test_erased_scar_is_in_no_zone_and_does_not_set_the_maximum():
    heart = graded(STACK)
    erased = heart.image == 100
    zones = find_zones(dataclasses.replace(heart, scar=heart.scar & ~erased))
    assert zones.maximum == 65 and not (zones.core | zones.border)[erased].any()
    assert f"{heart.volume_ml(erased):.2f} mL" in zones.notes[0]


def test_no_reflow_is_core():
    heart = STACK.heart(STACK.sector(0, 120))
    heart.image[STACK.wall & STACK.sector(30, 90) & (STACK.depth < 0.5) & (STACK.height_mm < 40)] = MUSCLE
    assert np.array_equal(find_zones(heart).core, heart.scar)


def test_a_healthy_heart_has_no_core_and_painted_muscle_is_not_graded():
    heart = STACK.heart()
    assert volumes_ml(find_zones(heart)) == [0, 0, 0]
    zones = find_zones(dataclasses.replace(heart, scar=heart.wall & STACK.sector(0, 60)))
    assert volumes_ml(zones) == [None] * 3 and not zones.core.any()


@pytest.mark.parametrize("cuts", [(0.4, 0.6), (0.5, 0.5), (60, 40), (0.6, 0), (np.nan, 0.4)])
def test_bad_cuts_are_refused(cuts):
    with pytest.raises(InputError, match="cut"):
        find_zones(STACK.heart(), *cuts)
