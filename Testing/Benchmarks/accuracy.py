"""Prints the tables of docs/validation.md: python Testing/Benchmarks/accuracy.py [FOLDER_OF_REAL_SCANS]"""

import csv
import sys
from pathlib import Path

import numpy as np

from ScarSegLib import METHODS, load_case, make_case, make_phantom, read_image, segment
from ScarSegLib.phantom import SCAR_PATTERNS

SEEDS = range(100, 110)  # not used while choosing any constant
UNTRAINED = [name for name, method in METHODS.items() if not method.needs_model]


def row(*cells):
    print("| " + " | ".join(cells) + " |")


def agreement(title, cases):
    """`cases` are each a case, its true scar on the scan's grid, and its true burden."""
    for method in UNTRAINED:
        overlaps, errors, healthy = [], [], []
        for case, truth, true_percent in cases:
            result = segment(case, method)
            errors.append(abs(result.burden.scar_percent - true_percent))
            if truth.any():
                overlaps.append(2 * result.scar.voxels[truth].sum() / (result.cropped_scar.sum() + truth.sum()))
            else:
                healthy.append(result.burden.scar_percent < 1)
        missed = f"{np.sum(np.equal(overlaps, 0))} of {len(overlaps)}"
        clean = f"{sum(healthy)} of {len(healthy)}"
        row(title, f"`{method}`", f"{np.mean(overlaps):.2f}", missed, f"{np.mean(errors):.1f}", clean)


def case_list(folder):
    return list(csv.DictReader((folder / "cases.csv").read_text().splitlines()))


def emidec(folder, roles):
    for entry in case_list(folder):
        labels = read_image(folder / entry["truth"].partition(":")[0]).voxels
        case = load_case(folder / entry["image"], "lv", **{role: folder / entry[role] for role in roles})
        yield case, labels >= 3, 100 * np.sum(labels >= 3) / np.sum(labels >= 2)


def phantoms(hearts, roles):
    for heart in hearts:
        case = make_case(heart.image, heart.chamber, **{role: heart.masks.get(role) for role in roles})
        yield case, heart.truth.voxels, heart.record()["scar_percent"]


def utah(folder):
    entries = case_list(folder)
    cases = [load_case(folder / entry["image"], "la", cavity=folder / entry["cavity"]) for entry in entries]
    ablated = np.array([entry["ablated"] == "yes" for entry in entries])
    for method in UNTRAINED:
        burden = np.array([segment(case, method).burden.scar_percent for case in cases])
        after, before = burden[ablated], burden[~ablated]
        auc = (np.sign(after[:, None] - before).mean() + 1) / 2
        none = f"{np.sum(after == 0)} of {len(after)}"
        row(f"`{method}`", f"{auc:.2f}", f"{np.median(after):.1f} %", f"{np.median(before):.1f} %", none)


def main():
    data = Path(sys.argv[1]) if sys.argv[1:] else None
    row("Data", "Method", "Mean Dice", "Scar missed", "Burden error (points)", "Healthy under 1 %")
    if data:
        agreement("EMIDEC, expert wall", list(emidec(data / "emidec", ["cavity", "wall"])))
        agreement("EMIDEC, cavity only", list(emidec(data / "emidec", ["cavity"])))
    for chamber, patterns in SCAR_PATTERNS.items():
        hearts = [make_phantom(chamber, seed, scar) for seed in SEEDS for scar in patterns]
        agreement(f"{chamber.upper()} phantoms, derived wall", list(phantoms(hearts, ["cavity", "exclude"])))
        if "exclude" in hearts[0].masks:
            agreement(f"{chamber.upper()} phantoms, no exclusions", list(phantoms(hearts, ["cavity"])))
    if data:
        print()
        row("Method", "AUC", "Median after ablation", "Median before", "Ablated, no scar found")
        utah(data / "utah2018")


if __name__ == "__main__":
    main()
