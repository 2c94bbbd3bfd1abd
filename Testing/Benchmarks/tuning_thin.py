"""Prints the figures of docs/auto-thin-walls.md.

python Testing/Benchmarks/tuning_thin.py FOLDER_OF_REAL_SCANS [atrium] [ventricle] [phantoms] [refusals] [alignment]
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
    shifted_ventricle,
    utah_scans,
)

from ScarSegLib import InputError, Volume, load_case, make_case, make_phantom, read_image, segment
from ScarSegLib.anatomy.alignment import align_to_scan
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case.chambers import LEFT_ATRIUM, RIGHT_VENTRICLE
from ScarSegLib.errors import NotAssessable
from ScarSegLib.methods.auto.doubts import difficulty_of
from ScarSegLib.methods.auto.thin_wall import SETTINGS
from ScarSegLib.methods.auto.thin_wall.checks import check_assessable
from ScarSegLib.methods.auto.thin_wall.difficulty import doubts_about
from ScarSegLib.methods.auto.thin_wall.lesions import find_lesions, gather_evidence
from ScarSegLib.methods.auto.thin_wall.survey import survey_scan
from ScarSegLib.phantom import SCAR_PATTERNS, UNASSESSABLE_PATTERNS

GRIDS = {
    LEFT_ATRIUM: {
        "core_sd": (4.0, 4.5, 5.0),
        "edge_sd": (3.2, 3.6, 4.0),
        "edge_of_peak": (0.5, 0.55),
        "valve_lesion": (0.3, 0.35, 0.4),
    },
    RIGHT_VENTRICLE: {"core_sd": (3.0, 4.0, 5.0), "edge_sd": (3.0, 4.0, 5.0), "edge_of_peak": (0.5, 0.55, 0.6)},
}
FOLDS, REPEATS = 5, 20
FIRST_SEED = 1000  # no seed from here on was used while choosing a constant
SEEDS, VENTRICLE_SEEDS = range(FIRST_SEED, FIRST_SEED + 8), range(FIRST_SEED, FIRST_SEED + 30)


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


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


def settings_of(chamber):
    """The one in use, and then the grid."""
    grid, in_use = GRIDS[chamber], SETTINGS[chamber]
    return [
        in_use,
        *(dataclasses.replace(in_use, **dict(zip(grid, at, strict=True))) for at in itertools.product(*grid.values())),
    ]


@dataclasses.dataclass(frozen=True)
class Scores:
    """Of one scan, at each setting. One that is not assessable scores as empty."""

    dice: np.ndarray
    percent: np.ndarray
    difficulty: float = 1.0
    refused: bool = False


def scores_of(trial, settings):
    prepared = trial.prepared
    try:
        check_assessable(survey := survey_scan(prepared))
    except NotAssessable:
        return Scores(*np.zeros((2, len(settings))), refused=True)
    evidence = gather_evidence(survey)
    lesions = [find_lesions(evidence, setting) for setting in settings]
    scar = np.array([each.probability > 0.5 for each in lesions])
    hits, in_wall = (scar[:, mask[evidence.candidates]].sum(axis=1) for mask in (trial.truth, prepared.wall))
    dice = 2 * hits / (scar.sum(axis=1) + trial.truth.sum()).clip(1)
    return Scores(
        dice, 100 * in_wall / evidence.wall_voxels, difficulty_of(doubts_about(survey, evidence, lesions[0]))[0]
    )


def held_out_choices(groups, merit):
    """For each repeat and heart, the setting of the grid that `merit` prefers on the other folds' hearts."""
    choices = np.zeros((REPEATS, len(groups)), int)
    for repeat in range(REPEATS):
        folds = np.argsort(np.lexsort([np.random.default_rng(repeat).random(len(groups)), groups])) % FOLDS
        for fold in range(FOLDS):
            choices[repeat, folds == fold] = 1 + merit(folds != fold)[1:].argmax()
    return choices


def auc(percent, ablated):
    ahead = percent[ablated][:, None] - percent[~ablated]
    return np.mean((ahead > 0) + (ahead == 0) / 2, axis=(0, 1))


def against_simple_methods(title, trials, scores):
    name, simple = best_simple_method(trials)
    print(f"{title}: best simple method {name}, {simple:.3f}; half its error is Dice {(1 + simple) / 2:.3f}")
    tracking = spearmanr([each.difficulty for each in scores], [1 - each.dice[0] for each in scores])[0]
    print(
        f"Not assessable: {sum(each.refused for each in scores)} of {len(scores)}; difficulty vs error {tracking:.2f}"
    )


def atrium(data):
    settings, ablated = settings_of(LEFT_ATRIUM), np.array([scan[2] for scan in utah(data)])
    atria = [prepare(make_case(image, "la", cavity=cavity, find=False)) for image, cavity, _ in utah(data)]
    real = [scores_of(Trial(heart, each, each.wall & False), settings) for heart, each in enumerate(atria)]
    trials = [trial for heart in np.flatnonzero(~ablated) for trial in blends(atria[heart], heart, FIRST_SEED)]
    blended, hearts = [scores_of(trial, settings) for trial in trials], [trial.heart for trial in trials]
    percent, dice = np.array([each.percent for each in real]), np.array([each.dice for each in blended])

    def merit(among):
        """The sum of the margins, each in units of about its standard error."""
        too_much = (np.median(percent[among & ~ablated], axis=0) - 1.5).clip(0)
        return auc(percent[among], ablated[among]) / 0.06 + dice[among[hearts]].mean(axis=0) / 0.02 - too_much / 0.7

    def figures(choice):
        chosen = percent[np.arange(len(atria)), choice]
        overlap = dice[np.arange(len(trials)), choice[hearts]].mean()
        return auc(chosen, ablated), np.median(chosen[ablated]), np.median(chosen[~ablated]), overlap

    row("Atrium", "AUC", "Median after", "Median before", "Dice of blends")
    row("As shipped", *figures(np.zeros(len(atria), int)))
    repeats = np.array([figures(choice) for choice in held_out_choices(ablated, merit)])
    for title, summary in ("Cross-validated", np.mean), ("Least of the repeats", np.min), ("Most", np.max):
        row(title, *summary(repeats, axis=0))
    print("Chosen on all:", settings[1 + merit(ablated | True)[1:].argmax()])
    draws = np.random.default_rng(0).integers(len(atria), size=(2000, len(atria)))
    print("AUC, 95 % by bootstrap:", np.percentile([auc(percent[at, 0], ablated[at]) for at in draws], [2.5, 97.5]))
    print(f"Utah scans not assessable: {sum(each.refused for each in real)} of {len(real)}")
    against_simple_methods("Blends", trials, blended)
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
    settings, trials = settings_of(RIGHT_VENTRICLE), [shifted_ventricle(seed) for seed in VENTRICLE_SEEDS]
    scarred = [scores_of(trial, settings) for trial in trials]
    dice, hearts = np.array([each.dice for each in scarred]), np.arange(len(trials))
    percent = np.array([scores_of(shifted_ventricle(seed, "none"), settings).percent for seed in VENTRICLE_SEEDS])

    def merit(among):
        return dice[among].mean(axis=0) / 0.01 + np.mean(percent[among] < 1, axis=0) / 0.05

    row("Right ventricle, cavity up to 3 mm off", "Mean Dice", "Healthy under 1 %")
    for title, choice in ("As shipped", 0), ("Cross-validated", held_out_choices(hearts * 0, merit)):
        row(title, dice[hearts, choice].mean(), f"{np.mean(percent[hearts, choice] < 1):.0%}")
    print("Chosen on all:", settings[1 + merit(hearts >= 0)[1:].argmax()])
    against_simple_methods("Ventricles", trials, scarred)


def phantoms(_):
    row("Phantoms", "Mean Dice", "Healthy under 1 %", "Most in a healthy one (%)", "Not assessable")
    masks = ("cavity", "wall", "exclude"), ("cavity", "exclude"), ("cavity",), ("wall",)
    for chamber, roles in itertools.product(SETTINGS, masks):
        scores = []
        for pattern, seed in itertools.product(SCAR_PATTERNS[chamber.key], SEEDS):
            heart = phantom(chamber.key, seed, pattern)
            case = make_case(heart.image, chamber.key, **{role: heart.masks[role] for role in roles}, find=False)
            scores.append(scores_of(Trial(seed, prepare(case), heart.truth.voxels[case.box]), [SETTINGS[chamber]]))
        dice = np.mean([each.dice for each in scores[: len(SEEDS)]])
        healthy = np.array([each.percent for each in scores[len(SEEDS) :]])
        refused = sum(each.refused for each in scores)
        row(f"{chamber.key}, {' and '.join(roles)}", dice, f"{np.mean(healthy < 1):.0%}", healthy.max(), refused)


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
