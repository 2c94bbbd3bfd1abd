"""What earlier releases wrote still opens whole in Slicer."""

import pytest

from ScarSegLib import ReadingList

slicer = pytest.importorskip("slicer", reason="slicer-core is not installed; it has wheels for Python 3.10 to 3.13.")

from ScarSegSlicer.session import ReviewSession  # noqa: E402
from ScarSegSlicer.settings import Settings  # noqa: E402


def test_a_scene_has_its_corrected_scar_and_is_not_out_of_date(stored, scene):
    folder, expected = stored
    assert scene.ReadFromMRB(str(folder / "scene.mrb"), True)
    settings = Settings.load(scene.GetFirstNodeByName("ScarSeg"))
    output = settings.shown_output()
    assert output.measure()["scar_ml"] == pytest.approx(expected["corrected_ml"])
    assert (output.sensitivity, output.inputs) == (0.7, settings.inputs_checksum())
    assert output.corrected_voxels().voxels.any()


def test_an_accepted_review_is_still_accepted_when_opened(stored, scene):
    folder, expected = stored
    reading, settings = ReadingList(folder / "batch", "A"), Settings()
    session = ReviewSession(scene, reading)
    session.open(reading.items[0], settings)
    assert settings.shown_output().measure()["scar_ml"] == pytest.approx(expected["corrected_ml"])
    assert session.review(settings).status == "accepted"
