import numpy as np
import pytest
import slicer

from helpers import dice, phantom
from phantom_nodes import add_phantom
from ScarSegLib import Volume, Workers, make_case, segment
from ScarSegLib.measures.lesions import lesion_points_mm
from ScarSegSlicer import corrections, drawing, nodes, opinions
from ScarSegSlicer.choices import Choices
from ScarSegSlicer.logic import ScarLogic

HEART = phantom("lv")
HEALTHY = HEART.masks["wall"].voxels & ~HEART.truth.voxels
STROKE = HEALTHY & (np.arange(len(HEALTHY)) == 1)[:, None, None]


@pytest.fixture
def choices(scene):
    add_phantom(scene, HEART)
    chosen = Choices()
    chosen.fill_gaps(scene)
    return chosen


@pytest.fixture
def output(choices):
    return ScarLogic().segment(**choices.arguments())


def voxels(output):
    return output.scar().sampled_on(HEART.image.grid)


def automatic(sensitivity=0.5):
    return segment(make_case(HEART.image, "lv", **HEART.masks), sensitivity=sensitivity).scar.voxels == 1


def test_the_slider_gives_what_the_method_would_and_is_recorded(output):
    corrections.set_sensitivity(output, 0.9)
    assert np.array_equal(voxels(output), automatic(0.9))
    assert automatic(0.9).sum() > automatic().sum()
    assert (output.measure()["parameters"], output.measure()["edited"]) == ({"sensitivity": 0.9}, [])
    assert output.provenance["parameters"] == {"sensitivity": 0.5}


def test_strokes_outlast_any_slide(output, paint):
    added, erased = automatic(0.9) & ~automatic(), automatic() & ~automatic(0.1)
    paint(output.scar_node, output.scar_id, output.scan, added | STROKE)
    paint(output.scar_node, output.scar_id, output.scan, erased, erase=True)
    for sensitivity in 0.9, 0.1, 0.5:
        corrections.set_sensitivity(output, sensitivity)
        assert np.array_equal(voxels(output), (automatic(sensitivity) | added | STROKE) & ~erased)


def test_undo_takes_back_a_slide_with_its_record(output, paint):
    editor = paint(output.scar_node, output.scar_id, output.scan, STROKE)
    editor.SaveStateForUndo()
    corrections.set_sensitivity(output, 0.9)
    editor.Undo()
    editor.Undo()
    assert (output.sensitivity, output.measure()["edited"]) == (0.5, [])
    corrections.set_sensitivity(output, 0.8)
    assert np.array_equal(voxels(output), automatic(0.8))


def test_back_to_automatic_forgets_strokes_and_slides(output, paint):
    paint(output.scar_node, output.scar_id, output.scan, STROKE)
    corrections.set_sensitivity(output, 0.9)
    corrections.back_to_automatic(output)
    assert np.array_equal(voxels(output), automatic())
    assert (output.sensitivity, output.measure()["edited"]) == (0.5, [])


def test_the_limit_trims_strokes_but_keeps_what_was_let_in(output, paint):
    blood, limit = HEART.masks["cavity"].voxels, corrections.StrokeLimit(output)
    let_in = blood & (np.arange(len(blood)) == 4)[:, None, None]
    for stroke, is_enforced in (let_in, False), (blood | STROKE, True):
        paint(output.scar_node, output.scar_id, output.scan, stroke)
        limit.check(is_enforced)
    assert np.array_equal(voxels(output), automatic() | let_in | STROKE)


def test_one_click_removes_a_lesion_and_another_brings_it_back(output):
    point = lesion_points_mm(output.scar())[0]
    corrections.toggle_lesion(output, point)
    assert voxels(output).sum() < 0.1 * automatic().sum()
    corrections.toggle_lesion(output, point)
    assert dice(voxels(output), HEART.truth.voxels) > 0.7
    assert not (voxels(output) & ~HEART.masks["wall"].voxels).any()


def test_a_scan_that_cannot_be_judged_has_no_number_until_the_reader_draws(choices, paint):
    slicer.util.updateVolumeFromArray(choices.scan, -HEART.image.voxels.astype(np.float32))
    output = ScarLogic().segment(**choices.arguments())
    assert (output.measure()["status"], output.measure()["scar_ml"]) == ("not assessable", None)
    paint(output.scar_node, output.scar_id, output.scan, STROKE)
    record = output.measure()
    assert record["scar_ml"] == pytest.approx(STROKE.sum() * HEART.image.grid.voxel_ml)
    assert "could not judge" in record["warnings"][0]


@pytest.mark.parametrize("change", ["anatomy", "role", "scan"])
def test_a_change_of_scan_or_anatomy_makes_the_result_out_of_date(choices, output, paint, reloaded, change):
    copy = Choices()
    copy.fill_gaps(reloaded(choices.scan.GetScene()))
    state = choices.inputs_state()
    assert choices.fingerprint() == copy.fingerprint() == output.inputs
    if change == "anatomy":
        paint(choices.anatomy, choices.segments("wall")[0], choices.scan, STROKE, erase=True)
    elif change == "role":
        choices.roles[choices.segments("wall")[0]] = ""
    else:
        slicer.util.updateVolumeFromArray(choices.scan, HEART.image.voxels + 1)
    assert choices.fingerprint() != output.inputs
    assert choices.inputs_state() != state


def test_anatomy_can_be_drawn_from_nothing_and_its_derived_wall_edited(scene, paint):
    choices = Choices(scan=nodes.add_volume(scene, HEART.image, "scan"), chamber="lv")
    cavity = drawing.segment_to_draw(choices, "cavity")
    paint(choices.anatomy, cavity, choices.scan, HEART.masks["cavity"].voxels)
    derived = ScarLogic().segment(**choices.arguments()).measure()
    wall = drawing.segment_to_draw(choices, "wall")
    assert ScarLogic().segment(**choices.arguments()).measure()["wall_ml"] == derived["wall_ml"]
    paint(choices.anatomy, wall, choices.scan, STROKE, erase=True)
    assert ScarLogic().segment(**choices.arguments()).measure()["wall_ml"] < derived["wall_ml"]


def test_a_segment_is_recognised_by_its_terminology(choices):
    segment = choices.anatomy.GetSegmentation().GetNthSegment(0)
    segment.SetName("Segment_7")
    segment.SetTag(
        "TerminologyEntry", "List~SCT^123037004^Anatomical Structure~SCT^87878005^Left ventricle of heart~^^"
    )
    choices.choose_anatomy(choices.anatomy)
    assert choices.segments("cavity") == ["Left ventricle blood pool"]


def test_a_second_opinion_shows_where_methods_disagree_and_survives_a_refusal(choices):
    outcomes, node = opinions.ask(choices, ["auto", "otsu", "learned"], Workers())
    first, second = (outcomes[name].scar.voxels == 1 for name in ("auto", "otsu"))
    agreed, disputed = (nodes.read_segment(node, name) for name in nodes.segment_names(node))
    assert np.array_equal(Volume.sampled_on(agreed, HEART.image.grid), first & second)
    assert np.array_equal(disputed.sampled_on(HEART.image.grid), first ^ second)
    assert outcomes["learned"].message
