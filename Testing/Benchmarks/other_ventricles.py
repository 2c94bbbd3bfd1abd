"""The last tables of docs/auto-left-ventricle.md: python Testing/Benchmarks/other_ventricles.py FOLDER_OF_REAL_SCANS"""

import csv
import dataclasses
import sys
from pathlib import Path

import numpy as np
from scipy import ndimage

from ScarSegLib import Grid, InputError, Volume, load_case, make_case, make_phantom, read_image
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.errors import NotAssessable
from ScarSegLib.methods.auto.thick_wall import assess
from ScarSegLib.phantom import SCAR_PATTERNS, UNASSESSABLE_PATTERNS

FOLDS = 5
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


def agreement(title, hearts, roles, **options):
    scores, volume_errors, refused = [], [], 0
    for heart in hearts:
        prepared = heart.prepared(roles, **options)
        assessment = assessment_of(prepared)
        refused += assessment is None
        scores.append(heart.score(prepared, assessment.probability > 0.5 if assessment else prepared.wall & False))
        volume_errors.append(abs(prepared.wall.sum() / np.sum(heart.labels >= 2) - 1))
    row(title, *summary(scores), f"{refused} of {len(hearts)}", f"{np.mean(volume_errors):.1%}")


def as_thin_slices(heart):
    voxels = ndimage.zoom(heart.image.voxels.astype(np.float32), (5, 1, 1), order=1, mode="nearest", grid_mode=True)
    grid = Grid.from_spacing(voxels.shape, heart.image.grid.spacing_mm / (5, 1, 1))
    return Heart(heart.name, Volume(voxels, grid), heart.labels.repeat(5, axis=0))


def middle_slice(heart):
    labels, voxels = (each[[len(each) // 2]] for each in (heart.labels, heart.image.voxels))
    return Heart(heart.name, Volume(voxels, Grid.from_spacing(voxels.shape, heart.image.grid.spacing_mm)), labels)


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
    agreement("EMIDEC, as thin slices", [as_thin_slices(heart) for heart in hearts], BOTH)
    agreement("EMIDEC, the middle slice alone", [middle_slice(heart) for heart in hearts], BOTH)
    for pattern in SCAR_PATTERNS["lv"]:
        simulated = list(phantoms(pattern))
        for roles in BOTH, ["cavity"]:
            agreement(f"Phantoms, {pattern}, {' and '.join(roles)}", simulated, roles)

    row("Fault", "Cases", "Refused", "Refused, cavity only", "Passed with a warning")
    refusals("EMIDEC as it is", hearts)
    refusals("A strong flare", map(with_flare, hearts))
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
