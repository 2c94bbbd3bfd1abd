import numpy as np
import pytest

from helpers import dice, phantom
from ScarSegLib import InputError, Volume, make_case, segment
from ScarSegLib.measures.lesions import lesion_points_mm

slicer = pytest.importorskip("slicer", reason="slicer-core is not installed; it has wheels for Python 3.10 to 3.13.")

from ScarSegLib import Workers  # noqa: E402
from ScarSegSlicer import corrections, drawing, nodes, opinions  # noqa: E402
from ScarSegSlicer.logic import ScarLogic  # noqa: E402
from ScarSegSlicer.sample import add_phantom  # noqa: E402
from ScarSegSlicer.settings import Settings  # noqa: E402

HEART = phantom("lv")
HEALTHY = HEART.masks["wall"].voxels & ~HEART.truth.voxels
STROKE = HEALTHY & (np.arange(len(HEALTHY)) == 1)[:, None, None]


@pytest.fixture
def settings(scene):
    add_phantom(scene, HEART)
    chosen = Settings()
    chosen.fill_gaps(scene)
    return chosen


@pytest.fixture
def output(settings):
    return ScarLogic().segment(**settings.arguments())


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


def test_the_fence_trims_strokes_but_keeps_what_was_let_in(output, paint):
    blood, fence = HEART.masks["cavity"].voxels, corrections.Fence(output)
    let_in = blood & (np.arange(len(blood)) == 4)[:, None, None]
    for stroke, is_closed in (let_in, False), (blood | STROKE, True):
        paint(output.scar_node, output.scar_id, output.scan, stroke)
        fence.check(is_closed)
    assert np.array_equal(voxels(output), automatic() | let_in | STROKE)


def test_one_click_removes_a_lesion_and_another_brings_it_back(output):
    point = lesion_points_mm(output.scar())[0]
    corrections.toggle_lesion(output, point)
    assert voxels(output).sum() < 0.1 * automatic().sum()
    corrections.toggle_lesion(output, point)
    assert dice(voxels(output), HEART.truth.voxels) > 0.7
    assert not (voxels(output) & ~HEART.masks["wall"].voxels).any()


def test_a_click_on_healthy_muscle_or_beside_the_heart_adds_nothing(output):
    darkest = np.argwhere(HEALTHY)[HEART.image.voxels[HEALTHY].argmin()]
    for index, message in (darkest, "Nothing is enhanced"), ((0, 0, 0), "Click on a lesion"):
        with pytest.raises(InputError, match=message):
            corrections.toggle_lesion(output, (HEART.image.grid.affine @ [*index, 1])[:3])
    assert output.is_untouched()


def test_a_scan_that_cannot_be_judged_has_no_number_until_the_reader_draws(settings, paint):
    slicer.util.updateVolumeFromArray(settings.scan, -HEART.image.voxels.astype(np.float32))
    output = ScarLogic().segment(**settings.arguments())
    assert (output.measure()["status"], output.measure()["scar_ml"]) == ("not assessable", None)
    paint(output.scar_node, output.scar_id, output.scan, STROKE)
    record = output.measure()
    assert record["scar_ml"] == pytest.approx(STROKE.sum() * HEART.image.grid.voxel_ml)
    assert "could not judge" in record["warnings"][0]


@pytest.mark.parametrize("change", ["anatomy", "role", "scan"])
def test_a_change_of_scan_or_anatomy_makes_the_result_out_of_date(settings, output, paint, reloaded, change):
    copy = Settings()
    copy.fill_gaps(reloaded(settings.scan.GetScene()))
    state = settings.inputs_state()
    assert settings.inputs_checksum() == copy.inputs_checksum() == output.inputs
    if change == "anatomy":
        paint(settings.anatomy, settings.segments("wall")[0], settings.scan, STROKE, erase=True)
    elif change == "role":
        settings.roles[settings.segments("wall")[0]] = ""
    else:
        slicer.util.updateVolumeFromArray(settings.scan, HEART.image.voxels + 1)
    assert settings.inputs_checksum() != output.inputs
    assert settings.inputs_state() != state


def test_anatomy_can_be_drawn_from_nothing_and_its_derived_wall_edited(scene, paint):
    settings = Settings(scan=nodes.add_volume(scene, HEART.image, "scan"), chamber="lv")
    cavity = drawing.segment_to_draw(settings, "cavity")
    paint(settings.anatomy, cavity, settings.scan, HEART.masks["cavity"].voxels)
    derived = ScarLogic().segment(**settings.arguments()).measure()
    wall = drawing.segment_to_draw(settings, "wall")
    assert ScarLogic().segment(**settings.arguments()).measure()["wall_ml"] == derived["wall_ml"]
    paint(settings.anatomy, wall, settings.scan, STROKE, erase=True)
    assert ScarLogic().segment(**settings.arguments()).measure()["wall_ml"] < derived["wall_ml"]


def test_a_segment_is_recognised_by_its_terminology(settings):
    segment = settings.anatomy.GetSegmentation().GetNthSegment(0)
    segment.SetName("Segment_7")
    segment.SetTag(
        "TerminologyEntry", "List~SCT^123037004^Anatomical Structure~SCT^87878005^Left ventricle of heart~^^"
    )
    settings.choose_anatomy(settings.anatomy)
    assert settings.segments("cavity") == ["Left ventricle blood pool"]


def test_a_second_opinion_shows_where_methods_disagree_and_survives_a_refusal(settings):
    outcomes, node = opinions.ask(settings, ["auto", "otsu", "learned"], Workers())
    first, second = (outcomes[name].scar.voxels == 1 for name in ("auto", "otsu"))
    agreed, disputed = (nodes.read_segment(node, name) for name in nodes.segment_names(node))
    assert np.array_equal(Volume.sampled_on(agreed, HEART.image.grid), first & second)
    assert np.array_equal(disputed.sampled_on(HEART.image.grid), first ^ second)
    assert outcomes["learned"].message
