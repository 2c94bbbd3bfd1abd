"""Prints the tables of docs/validation.md: python Testing/Benchmarks/accuracy.py [FOLDER_OF_REAL_SCANS]"""

import re
import sys
import tempfile
from pathlib import Path

import numpy as np

from ScarSegLib import InputError, Workers, evaluate, make_phantom, read_case_list, save_phantom, segment
from ScarSegLib.formats.tables import write_table

SEEDS = range(100, 110)  # not used while choosing any constant
ENTRIES = (
    "auto,learned,nsd,nsd:n=2,nsd:n=3,fwhm,iir,otsu,kmeans,mixture,gmm,gmm-fwhm,gmm-growcut,grabcut,grabcut:gamma=2"
)
THESIS = "gmm-fwhm,gmm-growcut,gmm,nsd:n=9:trained=yes"
UNTRAINED = ("auto", "nsd", "iir", "kmeans")


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def phantom_cases(chamber, folder):
    """Each seed with scar and without, with its true wall and exclusions."""
    rows = []
    for seed in SEEDS:
        for scar in None, "none":
            heart, name = make_phantom(chamber, seed, scar), f"{seed}-{scar or 'scarred'}"
            save_phantom(heart, folder / name)
            files = {"image": "lge", "truth": "truth", **{role: role for role in heart.masks}}
            rows.append(
                {"case": name, "patient": seed, **{key: f"{name}/{file}.nii.gz" for key, file in files.items()}}
            )
    write_table(rows, folder / "cases.csv")
    return read_case_list(folder / "cases.csv", chamber)


def cell(summary):
    if summary["mean_dice"] is None:
        return "refused"
    return "{mean_dice:.2f} / {mean_burden_error:.1f} / {healthy_clean}".format(**summary)


def ablation_row(method, cases, ablated):
    def burden(case):
        try:
            return segment(case, method).record()["scar_percent"] or 0
        except InputError:
            return 0

    percent = np.array([burden(case) for case in cases])
    after, before = percent[ablated], percent[~ablated]
    auc = (np.sign(after[:, None] - before).mean() + 1) / 2
    row(f"`{method}`", f"{auc:.2f}", f"{np.median(after):.1f} %", f"{np.median(before):.1f} %", str(np.sum(after == 0)))


def thesis_table(cohorts, workers):
    """As in the thesis: only hearts with scar, and the median Dice."""
    scarred = {
        title: [case for case in cases if not re.search("none|_N", case.name)] for title, cases in cohorts.items()
    }
    summaries = [evaluate(cases, THESIS, workers=workers).summary for cases in scarred.values()]
    row("Method", *cohorts)
    for label in summaries[0]:
        row(f"`{label}`", *(f"{summary[label]['median_dice']:.2f}" for summary in summaries))


def main():
    data = Path(sys.argv[1]) if sys.argv[1:] else None
    with tempfile.TemporaryDirectory() as folder, Workers(2) as workers:
        cohorts = {"EMIDEC": read_case_list(data / "emidec" / "cases.csv")} if data else {}
        cohorts.update({f"{key.upper()} phantoms": phantom_cases(key, Path(folder, key)) for key in ("la", "rv")})
        summaries = [evaluate(cases, ENTRIES, workers=workers).summary for cases in cohorts.values()]
        row("Method", *cohorts)
        for label in summaries[0]:
            row(f"`{label}`", *(cell(summary[label]) for summary in summaries))
        print()
        thesis_table(cohorts, workers)
    if data:
        listed = read_case_list(data / "utah2018" / "cases.csv", "la")
        cases, ablated = (
            [case.load(find=False) for case in listed],
            np.array([case.other["ablated"] == "yes" for case in listed]),
        )
        print()
        row("Method", "AUC", "Median after ablation", "Median before", "Ablated, no scar found")
        for method in UNTRAINED:
            ablation_row(method, cases, ablated)


if __name__ == "__main__":
    main()
