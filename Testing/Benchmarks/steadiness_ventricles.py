"""Prints the tables of docs/auto-left-ventricle.md: python Testing/Benchmarks/steadiness_ventricles.py REAL_SCANS"""

import argparse
from pathlib import Path

import numpy as np
from other_ventricles import row
from ventricle_forms import FORMS, MISTAKES, emidec

from ScarSegLib import InputError, segment


def result_of(heart):
    """None if there is no number."""
    try:
        result = segment(heart.case())
    except InputError:
        return None
    return None if result.now.message else result


def scores(heart):
    """Dice, the burden's error, whether that is gross, and whether a gross error is hidden from the reader."""
    truth, result = heart.labels > 2, result_of(heart)
    if result is None:
        return 0 if truth.any() else np.nan, np.nan, True, False
    scar, percent = result.scar.voxels != 0, result.burden.scar_percent
    error = abs(percent - heart.percent)
    is_gross = (error > 10 or percent == 0) if truth.any() else percent > 3
    low, high = result.now.range["scar_percent"]
    is_hidden = is_gross and (result.now.difficulty.reason == "a clear scan" or not low <= heart.percent <= high)
    return 2 * (scar & truth).sum() / (scar.sum() + truth.sum()) if truth.any() else np.nan, error, is_gross, is_hidden


def summary_row(title, hearts, table):
    overlap, error, gross, hidden = np.array(table, float).T
    healthy = np.array([heart.percent == 0 for heart in hearts])
    means = f"{np.nanmean(overlap):.2f}", f"{np.nanmean(error):.1f}"
    shares = (error[healthy] < 1).mean(), np.isnan(error).mean(), gross.mean(), hidden.mean()
    row(title, *means, *(f"{100 * share:.0f}" for share in shares))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="with emidec in it")
    parser.add_argument("--design", action="store_true", help="the two thirds that were looked at, not those set aside")
    options = parser.parse_args()
    hearts, everything = list(emidec(options.data, set_aside=not options.design)), []
    row("Form", "Dice", "Burden error", "Healthy under 1 %, %", "No number, %", "Gross errors, %", "Hidden, %")
    for title, form in FORMS.items():
        table = [scores(form(heart, np.random.default_rng(index))) for index, heart in enumerate(hearts)]
        summary_row(title, hearts, table)
        everything += table
    summary_row("All forms", hearts * len(FORMS), everything)
    row("Mistake", "Given a number, %")
    for title, mistake in MISTAKES.items():
        passed = [result_of(mistake(heart, hearts[index - 7])) is not None for index, heart in enumerate(hearts)]
        row(title, f"{100 * np.mean(passed):.0f}")


if __name__ == "__main__":
    main()
