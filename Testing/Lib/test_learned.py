"""test_pipeline.py holds `learned` to the invariances of every method."""

import dataclasses
import json
import subprocess
import sys

import numpy as np
import pytest

from helpers import ROOT, dice, model_for, phantom, read_table, restored
from ScarSegLib import CHAMBERS, InputError, Volume, load_model, make_case, read_image, save_model, segment
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.cli import main
from ScarSegLib.methods.learned import training
from ScarSegLib.methods.learned.context import FEATURE_COUNT
from ScarSegLib.methods.learned.networks import Ensemble
from ScarSegLib.methods.model import Model


@pytest.fixture
def brief_training(monkeypatch):
    monkeypatch.setattr(training, "_DRAWS", 10_000)


def case_of(heart):
    return make_case(heart.image, heart.chamber, **heart.masks)


def trained(hearts, truth_of=lambda heart: heart.truth.voxels):
    prepared = [prepare(case_of(heart)) for heart in hearts]
    samples = [
        training.TRAINER.sample(one, truth_of(heart)[one.case.box]) for one, heart in zip(prepared, hearts, strict=True)
    ]
    return training.TRAINER.train(samples, {"networks": 1})


def by_hand(slope=12.0, bias=-6.0, cases=20):
    """One unit that passes on the first feature, which is `auto`'s probability."""
    weights = np.eye(FEATURE_COUNT, 1)[None]
    data = Ensemble(weights, np.zeros((1, 1)), np.full((1, 1), slope), np.full(1, bias)).data()
    return Model("learned", "lv", {"networks": 1}, ["checksum"] * cases, data)


def segment_words(files, *more):
    masks = ["--cavity", files / "cavity.nii.gz", "--wall", files / "wall.nii.gz"]
    words = ["segment", files / "lge.nii.gz", "--chamber", "lv", *masks, "--method", "learned", "--out", files / "out"]
    return list(map(str, [*words, *more]))


class TestTraining:
    @pytest.mark.parametrize("chamber", CHAMBERS)
    def test_it_finds_the_scar_of_a_heart_that_it_has_not_seen(self, chamber):
        result = segment(case_of(phantom(chamber)), "learned", model_for("learned", chamber))
        assert dice(result.scar.voxels, phantom(chamber).truth.voxels) > 0.8

    @pytest.mark.usefixtures("brief_training")
    def test_it_learns_a_centres_habit(self):
        """This centre does not count no-reflow as scar, which `auto` does."""

        def without_core(heart):
            return heart.truth.voxels & (heart.image.voxels > 0.5 * np.median(heart.image.voxels[heart.truth.voxels]))

        model = trained([phantom("lv", seed, "no-reflow") for seed in (1, 2)], without_core)
        heart = phantom("lv", 0, "no-reflow")
        core, case = heart.truth.voxels & ~without_core(heart), case_of(heart)
        found = segment(case, "learned", model).scar.voxels
        assert found[core].mean() < 0.3 < 0.8 < segment(case).scar.voxels[core].mean()
        assert dice(found, without_core(heart)) > 0.9

    @pytest.mark.usefixtures("brief_training")
    def test_the_same_cases_give_the_same_model(self):
        assert trained([phantom("lv", 1)]) == trained([phantom("lv", 1)]) != trained([phantom("lv", 2)])

    def test_numpy_predicts_what_scikit_learn_does(self):
        rng = np.random.default_rng(0)
        mean, sd = rng.normal(size=FEATURE_COUNT), rng.uniform(0.1, 2, FEATURE_COUNT)
        inputs = rng.normal(size=(2000, FEATURE_COUNT))
        networks = [training.fit_network(inputs, inputs[:, 0] > inputs[:, 1] ** 2, seed) for seed in (0, 1)]
        expected = np.mean([network.predict_proba(inputs)[:, 1] for network in networks], axis=0)
        stored = json.loads(json.dumps(training.ensemble_of(networks, mean, sd).data()))
        assert np.ptp(expected) > 0.5
        assert Ensemble.of_data(stored).probability(inputs * sd + mean) == pytest.approx(expected, abs=1e-9)

    def test_healthy_hearts_alone_teach_nothing(self):
        with pytest.raises(InputError, match="both scar and healthy"):
            trained([phantom("lv", 0, "none")])

    @pytest.mark.usefixtures("brief_training")
    def test_evaluate_holds_out_five_folds(self, cohort, tmp_path, capsys):
        words = ["evaluate", str(cohort / "cases.csv"), "--methods", "learned:networks=1", "--out", str(tmp_path)]
        assert main([*words, "--jobs", "1"]) == 0
        assert "by patient: 5 folds" in capsys.readouterr().out
        *infarcts, healthy = read_table(tmp_path / "scores.csv")
        assert min(float(row["dice"]) for row in infarcts) > 0.85 and float(healthy["scar_percent"]) < 1

    @pytest.mark.usefixtures("brief_training")
    def test_a_trained_model_is_applied_without_scikit_learn(self, cohort, files):
        model = files / "model.json"
        words = ["train", str(cohort / "cases.csv"), "--method", "learned", "--set", "networks=1", "--out", str(model)]
        assert main([*words, "--jobs", "1"]) == 0
        code = "import sys; sys.modules['sklearn'] = None; from ScarSegLib.cli import main; exit(main(sys.argv[1:]))"
        subprocess.run([sys.executable, "-c", code, *segment_words(files, "--model", model)], cwd=ROOT, check=True)
        expected = segment(case_of(phantom("lv")), "learned", load_model(model)).scar.voxels
        assert expected.any() and np.array_equal(read_image(files / "out" / "scar.nii.gz").voxels, expected)

    def test_padding_and_extreme_voxels_change_next_to_nothing(self):
        heart, model = phantom("lv"), model_for("learned", "lv")
        expected, grid = segment(case_of(heart), "learned", model).scar.voxels, heart.image.grid
        masks = {role: restored(mask, padding=2) for role, mask in heart.masks.items()}
        padded = segment(make_case(restored(heart.image, padding=2), "lv", **masks), "learned", model)
        assert np.array_equal(padded.scar.sampled_on(grid), expected)
        voxels = heart.image.voxels.astype(float)
        voxels.flat[np.random.default_rng(0).choice(np.flatnonzero(heart.masks["wall"].voxels), 10)] = [1e6, -1e6] * 5
        spiked = segment(make_case(Volume(voxels, grid), "lv", **heart.masks), "learned", model)
        assert dice(spiked.scar.voxels, expected) > 0.99

    def test_sensitivity_moves_the_result_without_recomputing(self):
        case, model = case_of(phantom("lv")), model_for("learned", "lv")
        result = segment(case, "learned", model)
        low, high = result.record()["range"]["scar_ml"]
        assert low < result.burden.scar_ml < high
        assert result.with_sensitivity(0.8).burden == segment(case, "learned", model, sensitivity=0.8).burden


def test_training_without_scikit_learn_says_how_to_install_it(cohort, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "sklearn.neural_network", None)
    assert main(["train", str(cohort / "cases.csv"), "--method", "learned", "--out", str(tmp_path / "model")]) == 2
    message = capsys.readouterr().err
    assert "pip install scikit-learn" in message and "slicer.util.pip_install" in message


def test_it_is_refused_without_a_model(files, capsys):
    assert main(segment_words(files)) == 2
    assert "scarseg train --method learned" in capsys.readouterr().err


def test_it_is_refused_on_another_chamber():
    with pytest.raises(InputError, match="trained on the chamber lv, and cannot be used on la"):
        segment(case_of(phantom("la")), "learned", by_hand())


def test_what_auto_cannot_judge_is_not_assessable():
    result = segment(case_of(phantom("lv", 0, "failed-nulling")), "learned", by_hand())
    assert result.status == "not assessable" and "nulled" in result.message


def test_a_model_from_few_cases_says_so():
    assert "fewer than 20 cases" in segment(case_of(phantom("lv")), "learned", by_hand(cases=19)).warnings[0]


def test_a_model_at_odds_with_auto_says_so():
    agreeing, blind = (segment(case_of(phantom("lv")), "learned", by_hand(slope)) for slope in (12, 0))
    assert not agreeing.warnings and agreeing.record()["difficulty"]["score"] < 0.5
    assert "disagree" in blind.warnings[0] and blind.record()["difficulty"]["score"] > 0.9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"features_version": 0}, "another version"),
        ({"hidden_weights": [[[1.0]]]}, "do not fit"),
        ({"hidden_biases": []}, "do not fit"),
        ({"hidden_biases": 3}, "cannot be used"),
        ({"output_weights": [[1], [1, 2]]}, "cannot be used"),
        ({"output_biases": ["text"]}, "cannot be used"),
        ({"output_biases": [None]}, "missing or absurd"),
        ({"output_biases": [1e300]}, "missing or absurd"),
        ({"output_biases": [10**400]}, "cannot be used"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, change, message):
    model = by_hand()
    save_model(dataclasses.replace(model, data={**model.data, **change}), tmp_path / "model.json")
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "model.json")
