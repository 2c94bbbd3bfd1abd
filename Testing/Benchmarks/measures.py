"""The figures of docs/measures.md: PYTHONPATH=Testing python Testing/Benchmarks/measures.py [EMIDEC's cases.csv]"""

import csv
import dataclasses
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from hearts import GRIDS, shape
from helpers import dice, heart_with
from ScarSegLib import load_case, read_image, segment
from ScarSegLib.case.landmarks import RV_INSERTION, Landmark
from ScarSegLib.measures.long_axis import find_long_axis
from ScarSegLib.measures.ventricle import measure_ventricle


def shapes():
    print("Worst error, in points, of: mean transmurality, its maximum, wall over 50 %, a segment's burden")
    for kind in GRIDS:
        form, errors = shape(kind), []
        for percent in 25, 40, 60, 75, 100:
            found = measure_ventricle(form.heart(form.sector(120, 240) & (form.depth < percent / 100)))
            depths = found.transmurality_mean_percent - percent, found.transmurality_max_percent - percent
            errors.append([*depths, found.transmural_wall_percent - (percent > 50) * 100 / 3])
        burdens = [0, 0, 0, 100, 100, 0] * 2 + [0, 0, 100 * 75 / 90, 50, 100 / 3]
        worst = np.abs(np.subtract([each.scar_percent for each in found.segments], burdens)).max()
        print(kind, np.abs(errors).max(axis=0).round(1), worst.round(1))


def emidec(listing):
    no_reflow, coverage = {"experts' scar": [], "auto's scar": []}, Counter()
    for row in csv.DictReader(listing.read_text().splitlines()):
        image, cavity, wall = (f"{listing.parent}/{row[key]}" for key in ("image", "cavity", "wall"))
        result = segment(load_case(image, "lv", cavity=cavity, wall=wall))
        labels = read_image(cavity.removesuffix(":1")).voxels[result.prepared.case.box]
        heart, truth = heart_with(result.prepared, labels >= 3), labels == 4
        for rows, scar in (
            zip(no_reflow.values(), (heart.scar, result.cropped_scar), strict=True) if heart.scar.any() else ()
        ):
            found = measure_ventricle(dataclasses.replace(heart, scar=scar)).no_reflow
            rows.append([heart.volume_ml(found), heart.volume_ml(truth), dice(found, truth) if truth.any() else 0])
        coverage.update(_coverage(heart))
    for name, rows in no_reflow.items():
        found, true, overlap = np.array(rows).T
        has = true > 0
        print(
            f"No-reflow in {name}: found in {np.sum(found[has] > 0)}/{has.sum()}, and in {np.sum(found[~has] > 0)}/"
            f"{np.sum(~has)} without (at most {found[~has].max():.1f} mL); Dice {overlap[has].mean():.2f}; mean "
            f"{found[has].mean():.1f} mL against {true[has].mean():.1f}; r {np.corrcoef(found, true)[0, 1]:.2f}"
        )
    print(*sorted(coverage.items()), sep="\n")


def _coverage(heart):
    """Slice 0 is the apex's. Coverage does not depend on where round the wall the point is."""
    slices = np.flatnonzero(heart.wall.any(axis=(1, 2)))
    axis, third = find_long_axis(heart), round(len(slices) / 3)
    yield "whole", "apex", ("right" if axis.direction[2] < 0 else "wrong") if axis.tapers else "not told"
    middle = len(slices) // 2
    point = Landmark(RV_INSERTION, axis.centres_mm[middle] + [0, -axis.radii_mm[middle] - 8, 0])
    for name, kept, numbers in (
        ("whole", slices, (1, 13, 17)),
        ("no base", slices[:-third], (1,)),
        ("no apex", slices[third:], (13,)),
    ):
        drawn = np.isin(np.arange(len(heart.wall)), kept)[:, None, None]
        cut = dataclasses.replace(heart, wall=heart.wall & drawn, cavity=heart.cavity & drawn, landmarks=(point,))
        segments = measure_ventricle(cut).segments
        for number in numbers:
            yield name, f"segment {number}", segments[number - 1].record()["status"] if segments else "none named"


if __name__ == "__main__":
    shapes()
    if len(sys.argv) > 1:
        emidec(Path(sys.argv[1]))
