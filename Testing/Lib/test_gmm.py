"""The Fallot thesis's methods."""

import dataclasses
import functools
import json

import numpy as np
import pytest

from helpers import dice, phantom, positions_mm
from ScarSegLib import InputError, Volume, load_model, make_case, save_model, segment
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.methods.class_mixtures import TRAINER
from ScarSegLib.methods.model import Model
from ScarSegLib.numerics.gaussians import Mixture, fuzzy_membership
from ScarSegLib.numerics.histogram import Histogram

KIN = ["gmm", "gmm-fwhm", "gmm-growcut", "grabcut"]


@functools.cache
def case(chamber, seed=0):
    return make_case(phantom(chamber, seed).image, chamber, **phantom(chamber, seed).masks)


@functools.cache
def trained(chamber):
    """On another heart than `case`'s default."""
    truth = phantom(chamber, 1).truth.voxels[case(chamber, 1).box]
    return TRAINER.train([TRAINER.sample(prepare(case(chamber, 1)), truth)], {})


def two_gaussians(share=0.5):
    """Other tissue at 0.2 and scar at 0.8, so the posterior is a logistic curve."""
    data = {
        name: {"weights": [1], "means": [mean], "variances": [0.04]} for name, mean in [("other", 0.2), ("scar", 0.8)]
    }
    return Model("gmm", "la", {"components": 1}, [], {**data, "scar_share": share})


def block(draw):
    """A case that is all wall, whose image is `draw(z, y, x)`."""
    grid, position = positions_mm((3, 1, 1), 20)
    image = draw(*position).astype(float)
    return make_case(Volume(image, grid), "la", wall=Volume(np.ones(grid.shape, bool), grid)), image, position


def test_the_mixture_is_as_likely_as_scikit_learns():
    from sklearn import mixture

    rng = np.random.default_rng(0)
    values = np.r_[rng.rayleigh(0.1, 6000), rng.normal(0.55, 0.05, 3000), rng.uniform(0.6, 1, 1000)].round(3)
    levels, counts = np.unique(values, return_counts=True)
    histogram = Histogram(levels[None], counts)
    ours = Mixture.of_members(histogram, fuzzy_membership(histogram, 11), 1e-4).refined(histogram, 1e-4)
    theirs = mixture.GaussianMixture(11, random_state=0).fit(values[:, None])
    assert len(ours.weights) == 11
    assert ours.log_density(values[None]).mean() >= theirs.score(values[:, None])


def test_a_mixture_of_several_features_has_the_normal_density():
    from scipy import stats

    mean, covariance = np.array([1.0, -2.0]), np.array([[2, 0.8], [0.8, 0.5]])
    samples = np.random.default_rng(0).multivariate_normal(mean, covariance, 5000).T
    fitted = Mixture.of_members(Histogram(samples, np.ones(5000)), np.ones((1, 5000)), 1e-6)
    expected = stats.multivariate_normal(samples.mean(axis=1), np.cov(samples, bias=True)).logpdf(samples.T)
    assert fitted.log_density(samples) == pytest.approx(expected)


@pytest.mark.parametrize(("share", "prior", "confidence"), [(0.5, 0, 0.55), (0.1, 0, 0.55), (0.1, 0.5, 0.9)])
def test_scar_is_where_bayes_rule_says(share, prior, confidence):
    ramp, image, _ = block(lambda z, y, x: 300 + 7 * (x + 20 + y / 41))
    odds = confidence / (1 - confidence) * (1 / (prior or share) - 1)
    cut, scaled = 0.5 + 0.04 * np.log(odds) / 0.6, (image - image.min()) / np.ptp(image)
    scar = segment(ramp, "gmm", two_gaussians(share), scar_prior=prior, confidence=confidence).cropped_scar
    assert scaled[scar].min() == pytest.approx(cut, abs=0.002) == scaled[~scar].max()


def test_growing_stops_at_half_the_seeds_maximum_and_as_published_stays_in_the_slice():
    def draw(z, y, x):
        return np.select([(z == 0) & (np.hypot(x, y) < 2), np.abs(x) < 5, np.abs(x) < 9, x > 15], [100, 52, 48, 52], 0)

    lesion, _, (z, _, x) = block(draw)
    flat, solid = (segment(lesion, "gmm-fwhm", two_gaussians(0.1), grow=grow).cropped_scar for grow in ("slices", "3d"))
    assert np.array_equal(flat, (np.abs(x) < 5) & (z == 0))
    assert np.array_equal(solid, np.abs(x) < 5)


def test_growcut_decides_only_the_unsure_and_by_their_neighbours():
    def draw(z, y, x):
        return np.select([x < -15, x < -10, x < -5, x < 5, x < 10], [100, 70, 51, 0, 51], 30)

    strips, _, (_, _, x) = block(draw)
    assert np.array_equal(segment(strips, "gmm", two_gaussians()).cropped_scar, x < -10)
    assert np.array_equal(segment(strips, "gmm-growcut", two_gaussians()).cropped_scar, x < -5)


@pytest.mark.parametrize("chamber", ["la", "rv", "lv"])
@pytest.mark.parametrize("method", KIN)
def test_they_find_phantom_scar_with_a_model_and_without(chamber, method):
    with_model, alone = (segment(case(chamber), method, model) for model in (trained(chamber), None))
    assert min(dice(result.scar.voxels, phantom(chamber).truth.voxels) for result in (with_model, alone)) > 0.6
    assert ["fitted to this scan" in " ".join(result.warnings) for result in (with_model, alone)] == [False, True]


def test_grabcuts_energy_never_rises_and_gamma_smooths_the_result():
    from scipy import ndimage

    results = [segment(case("lv"), "grabcut", trained("lv"), gamma=gamma, rounds=20) for gamma in (0, 2, 20)]
    for result in results:
        energies = result.details["energies"]
        assert np.diff(energies).max() < 1e-3 and energies[-1] < energies[0] - 1
    pieces = [ndimage.label(result.cropped_scar)[1] for result in results]
    assert pieces[0] > pieces[1] >= pieces[2] > 0
    assert len({result.cropped_scar.tobytes() for result in results}) == 3


def test_a_stored_model_gives_the_same_scar_and_knows_its_training_scans(tmp_path):
    save_model(trained("lv"), tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert model == trained("lv")
    assert len(model.data["scar"]["means"]) == len(model.data["other"]["means"]) == 11
    assert ["this very scan" in " ".join(segment(case("lv", seed), "gmm", model).warnings) for seed in (0, 1)] == [0, 1]


@pytest.mark.parametrize(
    ("method", "chamber", "parameters", "message"),
    [
        ("gmm", "la", {}, "trained on the chamber lv"),
        ("nsd", "lv", {}, "for the method gmm, not nsd"),
        ("otsu", "lv", {}, "takes no model"),
        ("gmm", "lv", {"components": 3}, "trained with components=11"),
    ],
)
def test_a_model_is_refused_where_it_does_not_belong(method, chamber, parameters, message):
    with pytest.raises(InputError, match=message):
        segment(case(chamber), method, trained("lv"), **parameters)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "newer ScarSeg"),
        ({"format": "other"}, "not a ScarSeg model"),
        ({"method": "magic"}, "does not know 'magic'"),
        ({"data": {}}, "lacks"),
        ({"data": {**two_gaussians().data, "scar_share": 1}}, "share of scar"),
        ({"data": {**two_gaussians().data, "scar_share": float("nan")}}, "not a ScarSeg model"),
        ({"data": {**two_gaussians().data, "scar": {"weights": [1], "means": [1], "variances": [-1]}}}, "variances"),
    ],
)
def test_a_damaged_model_is_refused_and_not_overwritten(tmp_path, change, message):
    stored = {"format": "ScarSeg model", "format_version": 1, **dataclasses.asdict(two_gaussians()), **change}
    (tmp_path / "model.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=f"model.json: .*{message}"):
        load_model(tmp_path / "model.json")
    with pytest.raises(InputError, match="not overwritten"):
        save_model(two_gaussians(), tmp_path / "model.json")


def test_a_model_knows_its_scan_whether_the_wall_is_given_or_derived():
    heart = phantom("lv")
    derived = prepare(make_case(heart.image, "lv", cavity=heart.masks["cavity"], find=False))
    given = prepare(
        make_case(heart.image, "lv", cavity=heart.masks["cavity"], wall=derived.case.on_scan_grid(derived.wall))
    )
    other = prepare(make_case(phantom("lv", 1).image, "lv", cavity=heart.masks["cavity"], find=False))
    for trained, applied in (derived, given), (given, derived):
        model = TRAINER.train([TRAINER.sample(trained, heart.truth.voxels[trained.case.box])], {})
        assert model.has_seen(applied)
        assert not model.has_seen(other)
