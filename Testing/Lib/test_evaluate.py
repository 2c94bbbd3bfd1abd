"""`scarseg train`, `evaluate` and `search` on a small cohort."""

import dataclasses
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from helpers import dice, phantom, read_table
from ScarSegLib import (
    InputError,
    Volume,
    evaluate,
    find_consensus,
    load_case,
    load_model,
    read_case_list,
    read_image,
    save_evaluation,
    save_result,
    search,
    search_grid,
    segment,
    train,
)
from ScarSegLib.cli import main
from ScarSegLib.formats.images import write_image
from ScarSegLib.study.search import score_trials


@pytest.fixture
def cases(cohort):
    return read_case_list(cohort / "cases.csv")


def changed(case, /, **cells):
    return dataclasses.replace(case, cells={**case.cells, **cells})


def dice_of(case, method, model=None, **parameters):
    return dice(segment(case.load(), method, model, **parameters).scar.voxels, read_image(case.mask("truth")[0]).voxels)


def test_the_command_scores_each_setting_as_segment_would(cohort, cases, tmp_path):
    assert (
        main(["evaluate", str(cohort / "cases.csv"), "--methods", "otsu,nsd:n=3,nsd:n=5", "--out", str(tmp_path)]) == 0
    )
    scores = {(row["case"], row["method"]): row for row in read_table(tmp_path / "scores.csv")}
    expected = [dice_of(case, "nsd", n=3) for case in cases[:4]]
    assert [float(scores[name, "nsd:n=3"]["dice"]) for name in "0123"] == pytest.approx(expected)
    assert scores["4", "otsu"]["dice"] == "" and float(scores["4", "otsu"]["false_scar_ml"]) > 1
    summary = read_table(tmp_path / "summary.csv")[1]
    assert (summary["scarred"], summary["healthy"]) == ("4", "1")
    assert float(summary["mean_dice"]) == pytest.approx(np.mean(expected))
    assert len(read_table(tmp_path / "tests.csv")) == 2 * 3


@pytest.mark.parametrize(("method", "entry"), [("gmm", "gmm"), ("nsd", "nsd:trained=yes")])
def test_a_trained_method_never_sees_the_patient_that_it_is_scored_on(cases, method, entry):
    cases = [changed(case, patient=patient) for case, patient in zip(cases, ["Ann", "ANN", "b", "c", "d"], strict=True)]
    for folds, trained_on in [(None, [2, 3, 4]), (2, [2, 4])]:
        expected = dice_of(cases[0], method, train([cases[index] for index in trained_on], method))
        assert evaluate(cases, entry, folds).scores[0]["dice"] == pytest.approx(expected, abs=1e-12)
    assert expected != dice_of(cases[0], method, train(cases, method))


def test_a_given_model_is_not_scored_on_its_own_training_scans(cases):
    scores = evaluate(cases, "gmm", model=train(cases[:2], "gmm")).scores
    assert [row["status"] for row in scores] == ["failed"] * 2 + ["ok"] * 3


def test_failures_are_counted(cases, tmp_path):
    write_image(Volume(phantom("lv").image.voxels + 2000, phantom("lv").image.grid), tmp_path / "offset.nrrd")
    cases[:3] = (
        changed(cases[0], image=str(tmp_path / "offset.nrrd")),
        changed(cases[1], image="no.nii"),
        changed(cases[2], truth=""),
    )
    evaluation = evaluate(cases, "iir:ratio=0.6")
    (summary,) = evaluation.summary.values()
    assert (summary["cases"], summary["failed"], summary["missed"]) == (5, 3, 1)
    assert summary["mean_dice"] == pytest.approx(dice_of(cases[3], "iir", ratio=0.6) / 2)
    assert evaluation.scores[0]["scar_ml"] is None
    for row, cause in zip(evaluation.scores, ["true zero", "[image]: no such file", "no true scar"], strict=False):
        assert cause in row["message"]
    with pytest.raises(InputError, match=r"(?s)No model was trained.*no\.nii"):
        train(cases, "gmm")


def test_true_scar_beyond_a_derived_walls_crop_still_counts(cases, tmp_path):
    truth = phantom("lv").truth.voxels.copy()
    truth[:, :5, :5] = True
    write_image(Volume(truth, phantom("lv").image.grid), tmp_path / "truth.nrrd")
    case = changed(cases[0], wall="", truth=str(tmp_path / "truth.nrrd"))
    assert evaluate([case], "otsu").scores[0]["dice"] == pytest.approx(dice_of(case, "otsu"))


def test_a_whole_label_file_is_not_taken_as_the_truth(cases):
    (row,) = evaluate([changed(cases[0], truth="0/truth.nii.gz|0/cavity.nii.gz")], "otsu").scores
    assert "covers most of the blood pool" in row["message"]


def test_a_sweep_gives_the_best_n_of_each_case(cases):
    evaluation = evaluate(cases[:3], "nsd:n=2..15")
    best = [max(range(2, 16), key=lambda n: dice_of(case, "nsd", n=n)) for case in cases[:3]]
    assert [row["method"] for row in evaluation.tables["best"]] == [f"nsd:n={n}" for n in best]
    assert len(evaluation.compared) == 2 and len(evaluation.summary) == 15


def test_several_raters_give_a_consensus_and_their_variation(cases, tmp_path):
    thresholds, percents, rated = {"truth_a": 200, "truth_b": 260, "truth_c": 330, "truth_a_2": 230}, [], []
    for seed, case in enumerate(cases[:4]):
        heart = phantom("lv", seed, None)
        wall = heart.masks["wall"]
        masks = [Volume(wall.voxels & (heart.image.voxels > level), wall.grid) for level in thresholds.values()]
        for name, mask in zip(thresholds, masks, strict=True):
            write_image(mask, tmp_path / f"{seed}{name}.nrrd")
        percents.append([100 * mask.voxels.sum() / wall.voxels.sum() for mask in masks])
        rated.append(changed(case, truth="", **{name: str(tmp_path / f"{seed}{name}.nrrd") for name in thresholds}))
    evaluation, percents = evaluate(rated, "otsu"), np.array(percents)
    tables, consensus = evaluation.tables, find_consensus(masks[:3], wall)
    assert tables["scores"][-1]["true_scar_ml"] == pytest.approx(consensus.record()["scar_ml"])
    assert tables["raters"][-2]["sensitivity"] == pytest.approx(consensus.raters[2].sensitivity)
    inter, intra = ([row[f"{kind}_observer_sd"] for row in tables["observers"]] for kind in ("inter", "intra"))
    assert inter == pytest.approx(percents[:, :3].std(axis=1, ddof=1))
    assert intra == pytest.approx(percents[:, [0, 3]].std(axis=1, ddof=1))
    (found,) = (row["pearson_r"] for row in tables["correlations"] if row["raters_measure"] == "inter_observer_sd")
    assert found == pytest.approx(np.corrcoef(inter, [row["burden_error"] for row in tables["scores"]])[0, 1])
    save_evaluation(evaluation, tmp_path / "out")
    assert "Intra-observer SD" in (tmp_path / "out" / "evaluation.html").read_text()


def test_the_page_stands_alone_and_keeps_names_as_text(cases, tmp_path):
    name = "=<script>&</script>"
    save_evaluation(evaluate([changed(cases[0], case=name), *cases[1:]], "otsu,nsd:n=2..4"), tmp_path)
    text = (tmp_path / "evaluation.html").read_text()
    page = ElementTree.fromstring(re.sub("<meta.*?>", "", text))
    assert not re.search("<script|src=|href=|url[(]", text)
    assert name in [title.text for title in page.iter("title")]
    assert len(list(page.iter("svg"))) == 5 + 2 * 3 + 1  # boxes, two plots a method, and the sweep
    assert read_table(tmp_path / "scores.csv")[0]["case"] == f"'{name}"


def test_a_trained_model_is_used_by_segment(cohort, cases, tmp_path):
    model, words = tmp_path / "model.json", ["train", str(cohort / "cases.csv"), "--set", "components=4", "--method"]
    assert main([*words, "gmm", "--out", str(model)]) == 0
    assert load_model(model) == train(cases, "gmm", {"components": 4})
    assert main([*words, "gmm", "--out", str(cohort / "cases.csv")]) == main([*words, "otsu", "--out", "unused"]) == 2
    masks = ["--cavity", *cases[0].mask("cavity"), "--wall", *cases[0].mask("wall")]
    words = [
        "segment",
        *cases[0].mask("image"),
        "--chamber",
        "lv",
        *masks,
        "--method",
        "gmm-fwhm",
        "--model",
        str(model),
    ]
    assert main([*words, "--out", str(tmp_path)]) == 0
    expected = segment(cases[0].load(), "gmm-fwhm", load_model(model))
    assert np.array_equal(read_image(tmp_path / "scar.nii.gz").voxels, expected.scar.voxels)
    assert expected.parameters["components"] == 4


def test_the_default_search_is_the_papers_size_and_has_its_winners():
    grid = search_grid()
    assert len(set(grid)) == len(grid) == pytest.approx(2304, rel=0.02)
    assert {(setting.features, setting.clusters) for setting in grid} >= {
        ("intensity", 4),
        ("intensity+information_correlation_2", 5),
        ("intensity+uniformity+information_correlation_2", 6),
        ("intensity+maximum_probability", 6),
    }


def test_the_search_ranks_by_the_scores_that_evaluate_gives(cohort, cases, tmp_path):
    grid = ["--features", "intensity,sobel,entropy", "--windows", "3,7", "--clusters", "3..4"]
    assert main(["search", str(cohort / "cases.csv"), *grid, "--out", str(tmp_path)]) == 0
    ranking = read_table(tmp_path / "ranking.csv")
    summary = evaluate(cases, ",".join(row["entry"] for row in ranking)).summary
    for key in "mean_dice", "mean_xor_overlap", "mean_burden_error":
        assert [float(row[key]) for row in ranking] == pytest.approx([row[key] for row in summary.values()])
    assert len(ranking) == (3 + 4 * 2) * 2
    assert np.diff([float(row["mean_dice"]) for row in ranking]).max() <= 0


def test_a_stopped_search_continues_and_redoes_only_what_changed(cases, tmp_path, monkeypatch):
    grid, calls = search_grid("entropy", [3], [3, 4]), []
    undisturbed = search(cases, tmp_path / "whole", grid)

    def stopped_at_the_third(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return score_trials(*arguments)

    monkeypatch.setattr("ScarSegLib.study.search_run.score_trials", stopped_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        search(cases, tmp_path, grid)
    assert (search(cases, tmp_path, grid), len(calls)) == (undisturbed, 6)
    assert search([changed(cases[0], truth="1/truth.nii.gz"), *cases[1:]], tmp_path, grid) != undisturbed
    assert len(calls) == 7


@pytest.mark.parametrize("name", ["scar.nii.gz", "scar.seg.nrrd", "consensus.nrrd", "consensus.seg.nrrd"])
def test_a_truth_that_came_from_a_method_is_pointed_out(files, tmp_path, name):
    save_result(segment(load_case(files / "lge.nii.gz", "lv", wall=files / "wall.nii.gz"), "otsu"), tmp_path)
    if name.startswith("consensus"):
        main(["consensus", str(tmp_path / "scar.nii.gz"), str(files / "truth.nii.gz"), "--out", str(tmp_path / name)])
    (tmp_path / "cases.csv").write_text(f"case,image,wall,truth\na,in/lge.nii.gz,in/wall.nii.gz,{name}\n")
    evaluation = evaluate(read_case_list(tmp_path / "cases.csv", "lv"), "otsu")
    assert evaluation.scores[0]["truth_origin"] == "otsu"
    assert "started from the output of otsu" in evaluation.notes[0]
