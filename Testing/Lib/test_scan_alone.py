"""From a scan without masks, or with only a blood pool, through the API, the command line and a reading list."""

import json

import numpy as np
import pytest

from helpers import chest, dice, noise_image, read_table
from ScarSegLib import (
    Analysis,
    InputError,
    Landmark,
    NotAssessable,
    ReadingList,
    Volume,
    evaluate,
    examine,
    load_case,
    load_model,
    make_case,
    read_case_list,
    read_image,
    save_phantom,
    segment,
)
from ScarSegLib.anatomy import completion
from ScarSegLib.case.landmarks import points_by_key
from ScarSegLib.cli import main
from ScarSegLib.formats.images import write_image
from ScarSegLib.reading.opening import ready_to_read, stored_review
from ScarSegLib.reading.review_file import load_review, save_review


@pytest.fixture
def scans(tmp_path, monkeypatch):
    """A left ventricle and a scan without a heart, and their list."""
    monkeypatch.chdir(tmp_path)
    save_phantom(chest("lv"), "heart")
    write_image(noise_image(chest("lv").image.grid), "noise.nii.gz")
    rows = [
        "case,chamber,image,truth",
        "heart,lv,heart/lge.nii.gz,heart/truth.nii.gz",
        "noise,lv,noise.nii.gz,heart/truth.nii.gz",
    ]
    (tmp_path / "cases.csv").write_text("\n".join(rows))
    return tmp_path


def opened(source):
    reading_list = ReadingList(source, "Ada", chamber="lv")
    first = reading_list.items[0]
    return ready_to_read(
        stored_review(reading_list, first), first, read_image(first.case.image), Analysis()
    ), first.path


@pytest.mark.parametrize(
    ("chamber", "found"),
    [
        ("lv", {"cavity", "wall", "RV insertion"}),
        ("la", {"cavity", "LSPV", "LIPV", "RSPV", "RIPV", "LAA", "MV"}),
        ("rv", {"cavity", "exclude", "septum"}),
    ],
)
def test_the_scar_is_measured_in_anatomy_that_is_called_found(chamber, found):
    result = segment(make_case(chest(chamber).image, chamber))
    assert result.now.anatomy == dict.fromkeys(found, "found")
    assert result.now.wall.clipped == (chamber != "lv")
    assert dice(result.scar.voxels, chest(chamber).truth.voxels) > 0.6
    assert result.now.difficulty.score >= result.now.finder.doubt


def test_an_atriums_blood_pool_is_kept_and_gets_its_openings_and_gaps():
    heart = chest("la")
    own = next(one for one in heart.landmarks if one.key == "MV")
    case = make_case(heart.image, "la", cavity=heart.masks["cavity"], landmarks=[own])
    assert np.array_equal(case.on_scan_grid(case.cavity).voxels, heart.masks["cavity"].voxels)
    assert points_by_key(case.landmarks)["MV"] is own.point_mm
    result = segment(case)
    assert {name for name, origin in result.now.anatomy.items() if origin == "given"} == {"cavity", "MV"}
    assert len([path for path in examine(result.heart).gaps.paths if not path.note]) >= 4


def test_nothing_is_found_beside_a_given_wall_or_with_finding_turned_off():
    heart = chest("lv")
    assert make_case(heart.image, "lv", **heart.masks).finder is None
    assert make_case(heart.image, "lv", cavity=heart.masks["cavity"], find=False).wall is None
    with pytest.raises(InputError, match="finding turned off"):
        make_case(heart.image, "lv", find=False)


def test_a_chosen_thickness_wins_over_the_wall_that_was_found():
    wall = segment(make_case(chest("lv").image, "lv", wall_mm=7)).now.wall
    assert (wall.source, wall.thickness_mm) == ("derived", 7)


def test_a_click_inside_the_chamber_finds_the_same_heart():
    heart = chest("lv")
    click = Landmark("Inside", heart.image.grid.points_mm(heart.masks["cavity"].voxels).mean(axis=0))
    case = make_case(heart.image, "lv", landmarks=[click])
    assert dice(case.on_scan_grid(case.cavity).voxels, heart.masks["cavity"].voxels) > 0.85


def test_no_number_comes_from_a_scan_without_the_chamber():
    stack = chest("lv").image
    for scan, chamber in (noise_image(stack.grid), "lv"), (Volume(0 * stack.voxels, stack.grid), "lv"), (stack, "la"):
        with pytest.raises(NotAssessable):
            make_case(scan, chamber)


def test_the_command_saves_what_was_found_so_that_it_can_be_given_back(scans):
    assert main(["segment", "heart/lge.nii.gz", "--chamber", "lv", "--report", "--out", "out"]) == 0
    assert np.array_equal(read_image("out/scar.nii.gz").voxels, segment(make_case(chest("lv").image, "lv")).scar.voxels)
    labels = read_image("out/anatomy.nii.gz").voxels
    assert dice(labels == 1, chest("lv").masks["cavity"].voxels) > 0.85
    assert "found automatically" in (scans / "out/report.html").read_text(encoding="utf-8")
    masks = {"cavity": "out/anatomy.nii.gz:1", "wall": "out/anatomy.nii.gz:2", "landmarks": "out/anatomy.mrk.json"}
    again = segment(load_case("heart/lge.nii.gz", "lv", **masks))
    assert np.array_equal(again.scar.voxels, read_image("out/scar.nii.gz").voxels)


def test_a_batch_has_no_number_for_a_missing_heart_and_its_reader_finds_nothing_twice(scans, monkeypatch):
    assert main(["batch", "cases.csv", "--jobs", "1", "--report", "--out", "out"]) == 0
    heart, noise = read_table(scans / "out/results.csv")
    assert (heart["status"], heart["wall_source"], noise["status"], noise["scar_ml"]) == (
        "ok",
        "found",
        "not assessable",
        "",
    )
    assert "click" in noise["message"].lower()
    assert not read_image("out/noise/scar.nii.gz").voxels.any()

    monkeypatch.delattr(completion, "find_anatomy")
    review, path = opened(scans / "out")
    assert review.scar.burden.scar_ml == pytest.approx(float(heart["scar_ml"]))
    save_review(review, path, None)
    assert set(load_review(path).anatomy.all_origins().values()) == {"found"}


def test_a_folder_of_patients_needs_only_their_scans(tmp_path):
    (tmp_path / "patients/1").mkdir(parents=True)
    write_image(chest("lv").image, tmp_path / "patients/1/scan.nii.gz")
    assert opened(tmp_path / "patients")[0].scar.burden.scar_ml > 5


def test_an_evaluation_counts_the_scar_of_a_missing_heart_as_missed(scans):
    heart, noise = evaluate(read_case_list("cases.csv"), "auto").scores
    assert heart["dice"] > 0.6
    assert (noise["status"], noise["dice"]) == ("not assessable", 0)


@pytest.mark.extras
def test_a_centres_model_is_trained_stored_and_used_for_its_own_chamber(scans):
    (scans / "own.csv").write_text("case,image,cavity,wall\n1,heart/lge.nii.gz,heart/cavity.nii.gz,heart/wall.nii.gz")
    assert (
        main(["train", "own.csv", "--chamber", "lv", "--method", "anatomy", "--set", "steps=3", "--out", "m.json"]) == 0
    )
    assert main(["segment", "heart/lge.nii.gz", "--chamber", "lv", "--model", "m.json", "--out", "out"]) == 0
    record, model = json.loads((scans / "out/result.json").read_bytes()), load_model("m.json")
    assert record["finder"]["model_sha256"] == model.sha256
    assert any("trained on this very scan" in warning for warning in record["warnings"])
    assert (
        "trained on this scan"
        in evaluate(read_case_list("cases.csv")[:1], "auto", anatomy_model=model).scores[0]["message"]
    )
    with pytest.raises(InputError, match="for the chamber lv"):
        make_case(chest("lv").image, "rv", anatomy_model=model)

    stored = json.loads((scans / "m.json").read_bytes())
    stored["data"]["arrays"] = {name: text[8:] for name, text in stored["data"]["arrays"].items()}
    (scans / "m.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match="cannot be used"):
        load_model("m.json")
