"""What was found arrives as segments and points, which remember that."""

import numpy as np
import pytest

from helpers import chest
from ScarSegLib import Landmark, make_case, segment
from ScarSegSlicer import finding, nodes, points
from ScarSegSlicer.choices import Choices
from ScarSegSlicer.logic import ScarLogic
from ScarSegSlicer.sample import add_sample


@pytest.fixture
def choices(scene):
    chosen = Choices()
    chosen.choose_scan(add_sample(scene, chest("lv")))
    return chosen


def applied(choices):
    if finding.is_needed(choices):
        finding.add_what_is_missing(choices)
    return ScarLogic().segment(**choices.arguments())


@pytest.mark.parametrize("chamber", ["lv", "la", "rv"])
def test_the_logic_and_the_panels_steps_give_the_apis_result(scene, chamber):
    heart = chest(chamber)
    expected, scan = segment(make_case(heart.image, chamber)), add_sample(scene, heart)
    scripted, choices = ScarLogic().segment(scan, None, chamber), Choices()
    choices.choose_scan(scan)
    assert choices.anatomy is scripted.anatomy_node
    assert not finding.is_needed(choices)
    assert choices.fingerprint() == scripted.inputs
    for output in scripted, applied(choices):
        assert np.array_equal(output.scar().sampled_on(heart.image.grid), expected.scar.voxels)
        record = output.read().now
        assert (record.anatomy, record.difficulty) == (expected.now.anatomy, expected.now.difficulty)


def test_an_edit_is_kept_and_recorded_even_through_a_saved_scene(choices, paint, reloaded):
    before = applied(choices).measure()
    stroke = np.zeros(chest("lv").image.grid.shape, bool)
    stroke[5, : stroke.shape[1] // 2] = True
    paint(choices.anatomy, choices.segments("wall")[0], choices.scan, stroke, erase=True)
    choices.landmarks.SetNthControlPointPosition(0, np.add(choices.landmarks.GetNthControlPointPosition(0), 1))
    again = Choices()
    again.fill_gaps(reloaded(choices.scan.GetScene()))
    after = applied(again).measure()
    assert after["anatomy"] == {"cavity": "found", "wall": "edited", "RV insertion": "edited"}
    assert after["wall_ml"] < before["wall_ml"]


def test_another_chamber_is_found_anew_and_the_first_comes_back(choices):
    left = applied(choices).measure()
    choices.choose_chamber("rv")
    choices.fill_gaps(choices.scan.GetScene())
    assert choices.chamber == "rv"
    assert choices.missing() is None and finding.is_needed(choices)
    assert "RV insertion" not in applied(choices).measure()["anatomy"]
    choices.choose_chamber("lv")
    assert applied(choices).measure() == left


def test_a_click_inside_replaces_what_was_found(choices):
    applied(choices)
    count, pool = len(nodes.segment_names(choices.anatomy)), choices.read_anatomy().parts("cavity")[0]
    points.place(choices.landmarks, Landmark("Inside", pool.grid.points_mm(pool.voxels).mean(axis=0)))
    finding.forget_what_was_found(choices)
    assert finding.is_needed(choices)
    assert applied(choices).measure()["anatomy"]["Inside"] == "given"
    assert len(nodes.segment_names(choices.anatomy)) == count


def test_a_segment_with_no_role_is_not_passed_over(choices):
    choices.anatomy = nodes.add_segmentation(choices.scan, "mine")
    choices.anatomy.GetSegmentation().AddEmptySegment("Segment_1")
    assert "which segment" in choices.missing()
