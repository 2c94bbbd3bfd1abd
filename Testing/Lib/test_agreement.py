"""The measures, statistics and folds behind an evaluation."""

import numpy as np
import pytest
from scipy import stats

from ScarSegLib import Grid, InputError
from ScarSegLib.study.agreement import measure_agreement
from ScarSegLib.study.entries import parse_entries
from ScarSegLib.study.folds import assign_folds
from ScarSegLib.study.statistics import rank_sum_p, signed_rank_p


def test_the_measures_of_two_bars():
    wall, scar, truth = np.zeros((3, 1, 1, 100), bool)
    wall[..., :50], scar[..., 10:20], truth[..., 15:35] = True, True, True
    found = measure_agreement(scar, truth, wall, Grid.from_spacing(wall.shape, (10, 5, 2)))
    assert (found.dice, found.xor_overlap) == pytest.approx((1 / 3, 1 - 20 / 50))
    assert (found.scar_percent, found.burden_error, found.volume_error_ml) == pytest.approx((20, 20, 1))
    assert found.surface_distance_mm == pytest.approx(2 * (15 + 120) / 30)
    healthy = measure_agreement(scar, np.zeros_like(scar), wall, Grid.from_spacing(wall.shape, (10, 5, 2)))
    assert (healthy.dice, healthy.false_scar_ml, healthy.surface_distance_mm) == (None, pytest.approx(1), None)


def test_the_rank_sum_test_gives_the_thesis_p_values():
    """Its table 5 compares 13 cases with 13, so each value without ties belongs to one whole number of exchanges."""
    attainable = set()
    for exchanges in range(85):
        first = np.clip(exchanges - 13 * np.arange(13), 0, 13) - 0.5 + np.arange(13) * 1e-3
        attainable.add(round(rank_sum_p(first, np.arange(13.0)), 6))
    assert {0.005619, 0.411924, 0.001031, 0.051329, 0.572684, 0.040239, 0.681618} <= attainable


@pytest.mark.parametrize("seed", range(5))
def test_the_paired_test_is_exact_with_and_without_ties(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.normal(0.4, 1, 20), rng.normal(0, 1, 20)
    assert signed_rank_p(first, second) == pytest.approx(stats.wilcoxon(first, second, method="exact").pvalue)
    tied = rng.choice([-2.0, -1, 1, 2, 3], 9)
    every = stats.wilcoxon(tied, method=stats.PermutationMethod(n_resamples=np.inf))
    assert signed_rank_p(np.r_[tied, 0], np.zeros(10)) == pytest.approx(every.pvalue)
    assert signed_rank_p(first, first) == rank_sum_p(np.ones(5), np.ones(5)) == 1


@pytest.mark.parametrize("count", [None, 2, 3])
@pytest.mark.parametrize("seed", range(10))
def test_a_patient_or_a_scan_is_never_in_two_folds(seed, count):
    rng = np.random.default_rng(seed)
    patients, scans = rng.integers(0, 15, 24).astype(str), rng.integers(0, 80, 24).astype(str)
    folds = np.array(assign_folds(patients, scans, count))
    for keys in patients, scans:
        assert all(len(set(folds[keys == key])) == 1 for key in keys)
    assert len(set(folds)) == count if count else len(set(folds)) > 5


def test_entries_have_settings_and_sweeps():
    entries = parse_entries(" Auto, nsd:n=3.0,nsd:n=3, nsd:n=2..4,gmm:components=3/5:confidence=.2/.55:trained=no")
    assert [entry.label for entry in entries[:5]] == ["auto", "nsd:n=3", "nsd:n=2", "nsd:n=3", "nsd:n=4"]
    assert [bool(entry.sweep) for entry in entries] == [False] * 2 + [True] * 7
    assert (entries[-1].parameters, entries[-1].training) == ({"components": 5, "confidence": 0.55}, None)
    assert len({entry.training for entry in parse_entries("gmm,grabcut:gamma=1/2,gmm-fwhm:components=11")}) == 1


@pytest.mark.parametrize(
    "text", ["", "nsd:3", "nsd:n=9..2", "nsd:n=1:n=2", "otsu:trained=yes", "grabcut:gamma=0..1000"]
)
def test_a_bad_entry_is_refused(text):
    with pytest.raises(InputError):
        parse_entries(text)
