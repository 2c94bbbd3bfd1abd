"""What earlier releases wrote still opens whole."""

import json

import pytest

from helpers import read_table
from ScarSegLib import ReadingList, export_table, load_model, read_case_list, run_batch, segment
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.cohort.batch_note import BatchNote
from ScarSegLib.cohort.case_folder import CaseFolder
from ScarSegLib.reading.review_file import load_review
from ScarSegLib.scar.segments import AUTOMATIC_SCAR, SCAR


def volume_ml(mask):
    return mask.voxels.sum() * mask.grid.voxel_ml


def test_models_give_the_scar_that_they_gave(stored):
    folder, expected = stored
    case = read_case_list(folder / "cases.csv")[0].load()
    for method, scar_ml in expected["models"].items():
        result = segment(case, method, load_model(folder / f"{method}.json"))
        assert result.burden.scar_ml == pytest.approx(scar_ml, rel=0.02)
        assert any("trained on this very scan" in warning for warning in result.warnings)


def test_a_batchs_result_is_known_as_its_cases(stored):
    folder, _ = stored
    scar = CaseFolder(folder / "batch" / "phantom").scar_of(prepare(read_case_list(folder / "cases.csv")[0].load()))
    record = json.loads((folder / "batch" / "phantom" / "result.json").read_bytes())
    assert volume_ml(scar.masks[SCAR]) == pytest.approx(record["scar_ml"])
    assert scar.probability.voxels.max() > 0.5


def test_a_review_keeps_its_corrections_even_through_a_new_batch(stored):
    folder, expected = stored
    assert run_batch(read_case_list(folder / "cases.csv"), folder / "batch").rows[0]["status"] == "ok"
    reading = ReadingList(folder / "batch", "A")
    review = load_review(reading.items[0].path)
    assert volume_ml(review.scar.masks[SCAR]) == pytest.approx(expected["corrected_ml"])
    assert volume_ml(review.scar.masks[AUTOMATIC_SCAR]) < expected["corrected_ml"]
    assert [landmark.label for landmark in review.anatomy.landmarks] == ["Apex"]
    (row,) = read_table(export_table(reading))
    assert (row["status"], row["comment"], row["sensitivity"]) == ("accepted", "Painted in slice 2", "0.7")
    assert float(row["scar_ml"]) == pytest.approx(expected["corrected_ml"])


def test_a_version_1_batch_with_a_wall_of_8_mm_still_follows_the_image(tmp_path):
    note = {"format_version": 1, "case_list": "a.csv", "chamber": "lv", "anatomy": {"wall_mm": 8.0}, "failures": {}}
    (tmp_path / ".batch.json").write_text(json.dumps(note))
    assert BatchNote.load(tmp_path).anatomy == {"wall_mm": None, "find": False}
