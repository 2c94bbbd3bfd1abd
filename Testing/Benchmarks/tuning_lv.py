"""Prints the figures of docs/auto-left-ventricle.md: python Testing/Benchmarks/tuning_lv.py FOLDER_OF_REAL_SCANS"""

import csv
import dataclasses
import itertools
import sys
import time
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.stats import spearmanr

from ScarSegLib import Grid, InputError, Volume, load_case, make_case, make_phantom, read_image
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.errors import NotAssessable
from ScarSegLib.methods.auto.thick_wall import assess
from ScarSegLib.methods.auto.thick_wall.lesions import Constants, find_lesions
from ScarSegLib.methods.auto.thick_wall.signal import measure_signal
from ScarSegLib.phantom import SCAR_PATTERNS, UNASSESSABLE_PATTERNS

GRID = {
    "edge": (0.6, 0.64, 0.68, 0.72),
    "drift": (0.3, 0.5, 0.7),
    "spill": (0.7, 1.0, 1.3),
    "least_excess_ml": (0.3, 0.4, 0.5, 0.6, 0.8),
}
FOLDS, REPEATS = 5, 20
ONE_HEART = {"Case_P072": "Case_P059"}  # nearly the same image, so they share a fold
SEEDS = range(100, 110)  # not used while choosing any constant
BOTH = ("cavity", "wall")


@dataclasses.dataclass(frozen=True)
class Heart:
    """`labels` are 1 for the cavity, 2 for muscle and more for scar."""

    name: str
    image: Volume
    labels: np.ndarray

    def prepared(self, roles=BOTH, **options):
        masks = {"cavity": self.labels == 1, "wall": self.labels >= 2}
        volumes = {role: Volume(masks[role], self.image.grid) for role in roles}
        return prepare(make_case(self.image, "lv", **volumes, **options, find=False))

    @property
    def percent(self):
        return 100 * np.sum(self.labels >= 3) / np.sum(self.labels >= 2)

    def score(self, prepared, scar):
        """Dice, burden error, and whether a healthy heart is under 1 %; NaN where one does not apply."""
        truth, percent = self.labels >= 3, 100 * scar.sum() / prepared.wall.sum()
        if not truth.any():
            return np.nan, percent, percent < 1
        return (
            2 * truth[prepared.case.box][scar].sum() / (scar.sum() + truth.sum()),
            abs(percent - self.percent),
            np.nan,
        )


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def case_list(folder):
    return list(csv.DictReader((folder / "cases.csv").read_text().splitlines()))


def emidec(folder):
    for entry in case_list(folder):
        labels = read_image(folder / entry["truth"].partition(":")[0]).voxels
        yield Heart(entry["case"], read_image(folder / entry["image"]), labels)


def phantoms(pattern, chamber="lv"):
    for seed in SEEDS:
        heart = make_phantom(chamber, seed, pattern)
        labels = np.where(heart.masks["wall"].voxels, 2 + heart.truth.voxels, heart.masks["cavity"].voxels)
        yield Heart(pattern, heart.image, labels)


def assessment_of(prepared):
    try:
        return assess(prepared)
    except NotAssessable:
        return None


def summary(scores):
    overlap, error, clean = np.transpose(scores)
    overlap, clean = overlap[~np.isnan(overlap)], clean[~np.isnan(clean)]
    return (
        f"{overlap.mean():.3f}" if overlap.size else "",
        f"{error.mean():.2f}",
        f"{clean.mean():.0%}" if clean.size else "",
    )


def best_setting(scores):
    """The greatest sum of the margins over the three targets, each in units of about its standard error."""
    overlap, error, clean = np.nanmean(scores, axis=1).T
    return np.argmax(overlap / 0.015 - error / 0.35 + clean / 0.08)


def cross_validate(hearts):
    settings = [Constants(**dict(zip(GRID, values, strict=True))) for values in itertools.product(*GRID.values())]
    scores = np.zeros((len(settings), len(hearts), 3))
    for column, heart in enumerate(hearts):
        prepared = heart.prepared()
        signal = measure_signal(prepared)
        for line, setting in enumerate(settings):
            scores[line, column] = heart.score(prepared, find_lesions(signal, setting).probability > 0.5)

    patients = [ONE_HEART.get(heart.name, heart.name) for heart in hearts]
    healthy = {patient: heart.percent == 0 for patient, heart in zip(patients, hearts, strict=True)}
    held_out = np.zeros((REPEATS, len(hearts), 3))
    for repeat in range(REPEATS):
        order = sorted(np.random.default_rng(repeat).permutation(list(healthy)), key=healthy.get)
        folds = np.array([order.index(patient) % FOLDS for patient in patients])
        for fold in range(FOLDS):
            held_out[repeat, folds == fold] = scores[best_setting(scores[:, folds != fold]), folds == fold]
    row(f"Cross-validated, {FOLDS} folds x {REPEATS}", *summary(held_out.reshape(-1, 3)))
    means = np.nanmean(held_out, axis=1)
    print("Least and most of the repeats:", means.min(axis=0).round(3), means.max(axis=0).round(3))
    print("Chosen on all:", settings[best_setting(scores)], "\nIn use:", Constants())


def agreement(title, hearts, roles, **options):
    scores, volume_errors, refused = [], [], 0
    for heart in hearts:
        prepared = heart.prepared(roles, **options)
        assessment = assessment_of(prepared)
        refused += assessment is None
        scores.append(heart.score(prepared, assessment.probability > 0.5 if assessment else prepared.wall & False))
        volume_errors.append(abs(prepared.wall.sum() / np.sum(heart.labels >= 2) - 1))
    row(title, *summary(scores), f"{refused} of {len(hearts)}", f"{np.mean(volume_errors):.1%}")


def confidence(hearts):
    table = []
    for heart in hearts:
        prepared = heart.prepared()
        start = time.perf_counter()
        assessment = assess(prepared)
        elapsed_ms = 1000 * (time.perf_counter() - start)
        low, high = (100 * np.sum(assessment.probability > cut) / prepared.wall.sum() for cut in (0.75, 0.25))
        overlap, error, _ = heart.score(prepared, assessment.probability > 0.5)
        table.append((overlap, error, assessment.difficulty, low <= heart.percent <= high, high - low, elapsed_ms))
    overlap, error, difficulty, held, width, elapsed_ms = np.transpose(table)
    scarred = ~np.isnan(overlap)
    for title, among in ("infarcts", scarred), ("healthy", ~scarred):
        print(
            f"Range holds the burden, {title}: {held[among].sum():.0f} of {among.sum()}, {width[among].mean():.1f} wide"
        )
    for title, errors, among in ("1 - Dice, infarcts", 1 - overlap, scarred), ("burden, infarcts", error, scarred):
        print(f"Difficulty against {title}: {spearmanr(difficulty[among], errors[among])[0]:.2f}")
    print(f"Difficulty against burden, all: {spearmanr(difficulty, error)[0]:.2f}")
    print(f"Median time: {np.median(elapsed_ms):.0f} ms")


def as_magnitude(heart):
    """Folded about a zero just below the muscle's level."""
    muscle, blood = (np.median(heart.image.voxels[heart.labels == label]) for label in (2, 1))
    voxels = np.abs(heart.image.voxels - muscle + 0.15 * (blood - muscle))
    return dataclasses.replace(heart, image=Volume(voxels, heart.image.grid))


def as_thin_slices(heart):
    voxels = ndimage.zoom(heart.image.voxels.astype(np.float32), (5, 1, 1), order=1, mode="nearest", grid_mode=True)
    grid = Grid.from_spacing(voxels.shape, heart.image.grid.spacing_mm / (5, 1, 1))
    return Heart(heart.name, Volume(voxels, grid), heart.labels.repeat(5, axis=0))


def middle_slice(heart):
    labels, voxels = (each[[len(each) // 2]] for each in (heart.labels, heart.image.voxels))
    return Heart(heart.name, Volume(voxels, Grid.from_spacing(voxels.shape, heart.image.grid.spacing_mm)), labels)


def with_masks_of(heart, other, centred):
    affine = other.image.grid.affine.copy()
    if centred:
        centres = [each.image.grid.affine @ [*np.argwhere(each.labels == 1).mean(axis=0), 1] for each in (heart, other)]
        affine[:, 3] += centres[0] - centres[1]
    labels = Volume(other.labels, Grid(other.labels.shape, affine)).sampled_on(heart.image.grid)
    return dataclasses.replace(heart, labels=labels)


def shifted(heart, by_mm, turn):
    axis, sign = 1 + turn % 2, (-1) ** (turn // 2)
    steps = sign * round(by_mm / heart.image.grid.spacing_mm[axis])
    return dataclasses.replace(heart, labels=np.roll(heart.labels, steps, axis))


def with_flare(heart):
    """A smooth patch on the wall, 10 mm in SD and three slices deep, that adds 2.5 times the contrast of blood."""
    image, wall = heart.image.voxels, np.argwhere(heart.labels >= 2)
    z, y, x = (index - centre for index, centre in zip(np.indices(image.shape), wall[len(wall) // 2], strict=True))
    patch = np.exp(-0.5 * (np.hypot(y, x) * heart.image.grid.spacing_mm[1] / 10) ** 2) * (np.abs(z) <= 1)
    contrast = np.median(image[heart.labels == 1]) - np.median(image[heart.labels == 2])
    return dataclasses.replace(heart, image=Volume(image + 2.5 * contrast * patch, heart.image.grid))


def refusals(title, hearts):
    def outcome(heart, roles):
        try:
            return "warned" if assess(heart.prepared(roles)).warnings else "passed"
        except InputError:
            return "refused"

    outcomes = np.array([[outcome(heart, roles) for roles in (BOTH, ["cavity"])] for heart in hearts])
    row(title, len(outcomes), *np.sum(outcomes == "refused", axis=0), np.sum(outcomes[:, 0] == "warned"))


def main():
    data = Path(sys.argv[1])
    hearts = list(emidec(data / "emidec"))
    row("Data", "Mean Dice", "Burden error (points)", "Healthy under 1 %", "Not assessable", "Wall volume error")
    cross_validate(hearts)
    for roles in BOTH, ["wall"], ["cavity"]:
        agreement(f"EMIDEC, {' and '.join(roles)}", hearts, roles)
    agreement("EMIDEC, 8 mm shell", hearts, ["cavity"], wall_mm=8)
    agreement("EMIDEC, as magnitude images", [as_magnitude(heart) for heart in hearts], BOTH)
    agreement("EMIDEC, as thin slices", [as_thin_slices(heart) for heart in hearts], BOTH)
    agreement("EMIDEC, the middle slice alone", [middle_slice(heart) for heart in hearts], BOTH)
    for pattern in SCAR_PATTERNS["lv"]:
        simulated = list(phantoms(pattern))
        for roles in BOTH, ["cavity"]:
            agreement(f"Phantoms, {pattern}, {' and '.join(roles)}", simulated, roles)
    confidence(hearts)

    row("Fault", "Cases", "Refused", "Refused, cavity only", "Passed with a warning")
    refusals("EMIDEC as it is", hearts)
    pairs = [
        (heart, hearts[(index + step) % len(hearts)]) for step in (7, 23, 41) for index, heart in enumerate(hearts)
    ]
    refusals("Another patient's masks, as stored", (with_masks_of(*pair, centred=False) for pair in pairs))
    refusals("Another patient's masks, centred", (with_masks_of(*pair, centred=True) for pair in pairs))
    for by_mm in 3, 6, 9:
        refusals(f"Masks {by_mm} mm off", (shifted(heart, by_mm, turn) for turn, heart in enumerate(hearts)))
    refusals("A smooth flare", map(with_flare, hearts))
    for pattern in UNASSESSABLE_PATTERNS["lv"]:
        refusals(f"Phantoms, {pattern}", phantoms(pattern))
    for chamber in "la", "rv":
        refusals(f"Phantoms of {chamber}", phantoms("none", chamber))
    utah = data / "utah2018"
    atria = (
        load_case(utah / entry["image"], "lv", cavity=utah / entry["cavity"], find=False) for entry in case_list(utah)
    )
    refused = [assessment_of(prepare(case)) is None for case in atria]
    row("Utah atria", len(refused), "", sum(refused), "")


if __name__ == "__main__":
    main()
