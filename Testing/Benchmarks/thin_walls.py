"""Prints the figures of docs/auto-thin-walls.md.

python Testing/Benchmarks/thin_walls.py FOLDER_OF_REAL_SCANS [atrium] [ventricle] [phantoms] [refusals] [alignment]
"""

import csv
import dataclasses
import functools
import itertools
import sys
import time
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from thin_cases import (
    Trial,
    best_simple_method,
    blends,
    laid_on,
    mean_move_mm,
    moved,
    random_move,
    row,
    shifted_ventricle,
    utah_scans,
)

from ScarSegLib import InputError, Volume, load_case, make_case, make_phantom, read_image, segment
from ScarSegLib.anatomy.alignment import align_to_scan
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.errors import NotAssessable
from ScarSegLib.methods.auto import assess
from ScarSegLib.phantom import SCAR_PATTERNS, UNASSESSABLE_PATTERNS

FIRST_SEED = 1000  # no seed from here on was used while choosing a constant
SEEDS, VENTRICLE_SEEDS = range(FIRST_SEED, FIRST_SEED + 8), range(FIRST_SEED, FIRST_SEED + 30)


@functools.cache
def utah(data):
    return list(utah_scans(data))


@functools.cache
def emidec(data):
    folder = data / "emidec"
    entries = csv.DictReader((folder / "cases.csv").read_text().splitlines())
    files = [(read_image(folder / each["image"]), read_image(folder / each["truth"].split(":")[0])) for each in entries]
    return [(image, Volume(labels.voxels == 1, labels.grid)) for image, labels in files]


@functools.cache
def phantom(chamber, seed, pattern):
    return make_phantom(chamber, seed, pattern)


@dataclasses.dataclass(frozen=True)
class Score:
    """A scan that is not assessable scores as empty."""

    dice: float = 0.0
    percent: float = 0.0
    difficulty: float = 1.0
    refused: bool = False


def score_of(trial):
    try:
        assessment = assess(trial.prepared)
    except NotAssessable:
        return Score(refused=True)
    scar = assessment.probability > 0.5
    dice = trial.dice(scar) if trial.truth.any() else 0.0
    return Score(dice, 100 * scar[trial.prepared.wall].mean(), assessment.difficulty)


def against_simple_methods(title, trials):
    scores = [score_of(trial) for trial in trials]
    dice, (name, simple) = np.array([each.dice for each in scores]), best_simple_method(trials)
    tracking = spearmanr([each.difficulty for each in scores], 1 - dice)[0]
    row(title, "Mean Dice", "Not assessable", "Difficulty against error", f"Best simple method: {name}")
    row(len(trials), dice.mean(), sum(each.refused for each in scores), tracking, simple)


def atrium(data):
    trials = []
    for heart, (image, cavity, ablated) in enumerate(utah(data)):
        if not ablated:
            trials += blends(prepare(make_case(image, "la", cavity=cavity, find=False)), heart, FIRST_SEED)
    against_simple_methods("Blends", trials)
    carma(data / "carma")


def carma(folder):
    files = {"wall": folder / "autoscar-wall.nrrd", "cavity": folder / "autoscar-endo.nrrd"}
    theirs = read_image(folder / "CMRToolkitAutomaticLeftAtrialScarTest.nrrd").voxels != 0
    row("CARMA", "Status", "Burden (%)", "Dice with their k-means")
    for roles in ("wall", "cavity"), ("wall",):
        result = segment(
            load_case(folder / "autoscar-data.nrrd", "la", **{role: files[role] for role in roles}, find=False)
        )
        scar = result.scar.voxels != 0
        overlap = 2 * np.sum(scar & theirs) / (scar.sum() + theirs.sum())
        row(" and ".join(roles), result.status, result.burden and result.burden.scar_percent, overlap)


def ventricle(_):
    against_simple_methods("Ventricles, cavity up to 3 mm off", [shifted_ventricle(seed) for seed in VENTRICLE_SEEDS])
    percent = np.array([score_of(shifted_ventricle(seed, "none")).percent for seed in VENTRICLE_SEEDS])
    print(f"Healthy ones under 1 %: {np.mean(percent < 1):.0%}")


def phantoms(_):
    row("Phantoms", "Mean Dice", "Healthy under 1 %", "Most in a healthy one (%)", "Not assessable")
    masks = ("cavity", "wall", "exclude"), ("cavity", "exclude"), ("cavity",), ("wall",)
    for chamber, roles in itertools.product(("la", "rv"), masks):
        scores = []
        for pattern, seed in itertools.product(SCAR_PATTERNS[chamber], SEEDS):
            heart = phantom(chamber, seed, pattern)
            case = make_case(heart.image, chamber, **{role: heart.masks[role] for role in roles}, find=False)
            scores.append(score_of(Trial(prepare(case), heart.truth.voxels[case.box])))
        dice = np.mean([each.dice for each in scores[: len(SEEDS)]])
        healthy = np.array([each.percent for each in scores[len(SEEDS) :]])
        refused = sum(each.refused for each in scores)
        row(f"{chamber}, {' and '.join(roles)}", dice, f"{np.mean(healthy < 1):.0%}", healthy.max(), refused)


def count_refusals(title, chamber, scans):
    def outcome(image, masks):
        try:
            result = segment(make_case(image, chamber, **masks, find=False))
        except InputError:
            return "refused"
        return (
            "refused"
            if result.message
            else "warned"
            if set(result.now.notes) - set(result.prepared.warnings)
            else "passed"
        )

    outcomes = [outcome(*scan) for scan in scans]
    row(f"{chamber}: {title}", len(outcomes), outcomes.count("refused"), outcomes.count("warned"))


def with_others_cavities(scans, step):
    return [(scan[0], laid_on(scans[(index + step) % len(scans)][1], scan[1])) for index, scan in enumerate(scans)]


def refusals(data):
    def by_cavity(scans):
        return ((scan[0], {"cavity": scan[1]}) for scan in scans)

    row("Fault", "Cases", "Refused", "Passed with a warning")
    count_refusals("Utah as it is", "la", by_cavity(utah(data)))
    count_refusals("Utah, another patient's mask, centred", "la", by_cavity(with_others_cavities(utah(data), 11)))
    count_refusals("Utah atria", "rv", by_cavity(utah(data)))
    for chamber in "la", "rv":
        count_refusals("EMIDEC left ventricles", chamber, by_cavity(emidec(data)))
        for pattern in UNASSESSABLE_PATTERNS[chamber]:
            hearts = [make_phantom(chamber, seed, pattern) for seed in SEEDS[:5]]
            scans = [(each.image, masks) for each in hearts for masks in (each.masks, {"cavity": each.masks["cavity"]})]
            count_refusals(f"phantoms, {pattern}", chamber, scans)


def aligned(image, cavity):
    try:
        return align_to_scan(image, cavity).matrix
    except InputError:
        return None


def alignment(data):
    sets = {"Utah": utah(data), "EMIDEC": emidec(data)}
    for chamber, patterns in SCAR_PATTERNS.items():
        hearts = [phantom(chamber, seed, patterns[0]) for seed in SEEDS]
        sets[f"Phantoms, {chamber}"] = [(heart.image, heart.masks["cavity"]) for heart in hearts]
    row("Cavities", "Cases", "In place: left", "refused", "most moved (mm)", "Moved: refused",
        "error, median / 90th / worst (mm)", "made worse", "Another's: refused", "Median time (s)")  # fmt: skip
    for title, scans in sets.items():
        drifts_mm, errors_mm, worse, seconds = [], [], 0, []
        for seed, (image, cavity, *_) in enumerate(scans, FIRST_SEED):
            if (matrix := aligned(image, cavity)) is not None:
                drifts_mm.append(mean_move_mm(cavity, matrix))
            rng, start = np.random.default_rng(seed), time.process_time()
            move = random_move(cavity, rng, rng.uniform(4, 12), rng.uniform(0, 6))
            matrix = aligned(image, moved(cavity, move))
            seconds.append(time.process_time() - start)
            if matrix is not None:
                errors_mm.append(mean_move_mm(cavity, matrix @ move))
                worse += errors_mm[-1] > mean_move_mm(cavity, move)
        in_place = drifts_mm.count(0), len(scans) - len(drifts_mm), max(drifts_mm)
        errors = " / ".join(f"{error:.1f}" for error in np.percentile(errors_mm, [50, 90, 100]))
        others = sum(aligned(*scan) is None for scan in with_others_cavities(scans, 11))
        row(title, len(scans), *in_place, len(scans) - len(errors_mm), errors, worse, others, np.median(seconds))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (atrium, ventricle, phantoms, refusals, alignment)}
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
