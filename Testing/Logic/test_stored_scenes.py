"""What earlier releases wrote still opens whole in Slicer."""

import pytest

from ScarSegLib import ReadingList
from ScarSegLib.scar.segments import PINNED
from ScarSegSlicer.choices import Choices
from ScarSegSlicer.session import ReviewSession


def test_a_scene_has_its_corrected_scar_and_is_not_out_of_date(stored, scene):
    folder, expected = stored
    assert scene.ReadFromMRB(str(folder / "scene.mrb"), True)
    choices = Choices.load(scene.GetFirstNodeByName("ScarSeg"))
    output = choices.shown_output()
    assert output.measure()["scar_ml"] == pytest.approx(expected["corrected_ml"])
    assert (output.sensitivity, output.inputs) == (0.7, choices.fingerprint())
    assert output.read().masks[PINNED].voxels.any()


def test_an_accepted_review_is_still_accepted_when_opened(stored, scene):
    folder, expected = stored
    reading, choices = ReadingList(folder / "batch", "A"), Choices()
    session = ReviewSession(scene, reading)
    session.open(reading.items[0], choices)
    assert choices.shown_output().measure()["scar_ml"] == pytest.approx(expected["corrected_ml"])
    assert session.review(choices).status == "accepted"
