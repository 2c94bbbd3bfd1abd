"""Prints the figures of docs/learned.md: python Testing/Benchmarks/learned.py FOLDER_OF_REAL_SCANS"""

import sys
from pathlib import Path

import numpy as np
from other_ventricles import BOTH, FOLDS, ONE_HEART, SEEDS, as_thin_slices, emidec, row, summary
from scipy.stats import spearmanr

from ScarSegLib import METHODS, make_case, make_phantom
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.methods.learned import TRAINER
from ScarSegLib.phantom import SCAR_PATTERNS
from ScarSegLib.scar.pipeline import segment_prepared

SPLITS = (10,)  # not used while choosing the design
TRAINING_PHANTOMS = 10


def run(prepared, model=None):
    return segment_prepared(prepared, METHODS["learned" if model else "auto"], {}, model)


def folds_of(hearts, seed):
    patients = [ONE_HEART.get(heart.name, heart.name) for heart in hearts]
    order = list(np.random.default_rng(seed).permutation(sorted(set(patients))))
    return np.array([order.index(patient) % FOLDS for patient in patients])


def held_out_models(samples, folds, most=None):
    """For each case, a model from the other folds, or from `most` of their cases."""
    order = np.random.default_rng(0).permutation(len(samples))
    models = [TRAINER.train([samples[at] for at in order if folds[at] != fold][:most], {}) for fold in range(FOLDS)]
    return [models[fold] for fold in folds]


def agreement(title, hearts, models, roles=BOTH):
    results = [run(heart.prepared(roles), model) for heart, model in zip(hearts, models, strict=True)]
    scores = np.array(
        [heart.score(result.prepared, result.cropped_scar) for heart, result in zip(hearts, results, strict=True)]
    )
    records, scarred = [result.record() for result in results], ~np.isnan(scores[:, 0])
    difficulty = np.array([record["difficulty"]["score"] if record["difficulty"] else 1 for record in records])
    tracking = spearmanr(difficulty[scarred], 1 - scores[scarred, 0])[0], spearmanr(difficulty, scores[:, 1])[0]
    ranges = [record["range"]["scar_percent"] if record["range"] else (1, 0) for record in records]
    held = sum(low <= heart.percent <= high for heart, (low, high) in zip(hearts, ranges, strict=True) if heart.percent)
    row(title, *summary(scores), *(f"{each:.2f}" for each in tracking), f"{held} of {scarred.sum()}")


def left_ventricles(folder):
    hearts = list(emidec(folder))
    prepared = [heart.prepared() for heart in hearts]
    samples = [
        TRAINER.sample(one, heart.labels[one.case.box] >= 3) for one, heart in zip(prepared, hearts, strict=True)
    ]
    row("EMIDEC", "Dice", "Burden error", "Healthy under 1 %", "Difficulty: 1 - Dice", "Difficulty: burden", "In range")
    agreement("auto", hearts, [None] * len(hearts))
    for seed in SPLITS:
        models = held_out_models(samples, folds_of(hearts, seed))
        agreement(f"Split {seed}", hearts, models)
    agreement("Applied to the cavity alone", hearts, models, ["cavity"])
    agreement("Applied to thin slices", [as_thin_slices(heart) for heart in hearts], models)
    for most in (10,):
        agreement(f"From {most} cases", hearts, held_out_models(samples, folds_of(hearts, SPLITS[-1]), most))
    for pattern in SCAR_PATTERNS["lv"]:
        compare(f"Applied to phantoms, {pattern}", (phantom("lv", seed, pattern) for seed in SEEDS), models[0])


def phantom(chamber, seed, pattern):
    heart = make_phantom(chamber, seed, pattern)
    prepared = prepare(make_case(heart.image, chamber, **heart.masks))
    return prepared, heart.truth.voxels[prepared.case.box]


def compare(title, cases, model):
    """Mean Dice or, for healthy hearts, mean false scar in ml: of `auto`, then of the model."""

    def score(result, truth):
        scar = result.cropped_scar
        if truth.any():
            return 2 * scar[truth].sum() / (scar.sum() + truth.sum())
        return scar.sum() * result.prepared.case.scan_grid.voxel_ml

    scores = [[score(run(prepared, each), truth) for each in (None, model)] for prepared, truth in cases]
    row(title, *(f"{mean:.2f}" for mean in np.mean(scores, axis=0)))


def thin_walls(chamber):
    patterns = SCAR_PATTERNS[chamber]
    cases = (phantom(chamber, seed, patterns[seed % len(patterns)]) for seed in range(TRAINING_PHANTOMS))
    model = TRAINER.train([TRAINER.sample(*case) for case in cases], {})
    for pattern in patterns:
        compare(f"{chamber}, {pattern}", (phantom(chamber, seed, pattern) for seed in SEEDS), model)


if __name__ == "__main__":
    left_ventricles(Path(sys.argv[1]) / "emidec")
    for chamber in "la", "rv":
        thin_walls(chamber)
