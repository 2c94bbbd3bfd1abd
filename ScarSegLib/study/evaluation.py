"""Scoring methods against the truth on every case of a list."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from ..anatomy.completion import HeartNotFound
from ..anatomy.finder.model import AnatomyModel
from ..anatomy.prepare import PreparedCase
from ..case.mask_files import read_masks
from ..cohort.case_list import ListedCase
from ..cohort.workers import Failure, Workers, attempt
from ..errors import InputError
from ..formats.tables import Row
from ..image.volume import Volume, on_scan
from ..methods.model import Model
from ..methods.registry import TRAINERS
from ..scar.pipeline import segment_prepared
from ..scar.record import Status
from ..scar.scar import Scar
from .agreement import AGREEMENT_MEASURES
from .comparison import Evaluation
from .entries import Entry, parse_entries
from .labelled import check_labelled, load_labelled
from .observers import score_raters
from .statistics import column
from .training import Models, held_out_models
from .truth import Truth


def evaluate(
    cases: Sequence[ListedCase],
    methods: str,
    folds: int | None = None,
    model: Model | None = None,
    workers: Workers | None = None,
    anatomy_model: AnatomyModel | None = None,
) -> Evaluation:
    """Trained methods are cross-validated by patient, unless `model` is theirs."""
    entries, workers = parse_entries(methods), workers or Workers()
    check_labelled(cases)
    if folds is not None and folds < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
    distinct = list({entry.label: entry for entry in entries}.values())
    trainings = list(dict.fromkeys(entry.training for entry in distinct if entry.training))
    fixed: Models = {training: model for training in trainings if model and training[0] == model.method}
    if model and not fixed:
        raise InputError(f"The model is for {model.method}, which is not among the trained methods.")
    crossed = [training for training in trainings if training not in fixed]
    models = held_out_models(cases, crossed, folds, workers, anatomy_model) if crossed else [{} for _ in cases]

    scores, readings = [], []
    tasks = [(case, distinct, {**own, **fixed}, anatomy_model) for case, own in zip(cases, models, strict=True)]
    for case, outcome in zip(cases, workers.map("Scoring", _score_case, tasks), strict=True):
        if isinstance(outcome, Failure):
            unscored = {
                "status": Status.FAILED,
                "message": case.without_paths(outcome.message),
                **dict.fromkeys(AGREEMENT_MEASURES),
            }
            outcome = [unscored] * len(distinct), []
        for entry, score in zip(distinct, outcome[0], strict=True):
            row = {"case": case.name, "chamber": case.chamber, "method": entry.label, **score}
            scores.append(case.with_carried(row))
        readings += outcome[1]
    return Evaluation(entries, scores, readings, _notes(cases, scores, {name for name, _ in crossed}, folds))


def _score_case(
    listed: ListedCase, entries: Sequence[Entry], models: Models, anatomy_model: AnatomyModel | None
) -> tuple[list[Row], list[Row]]:
    try:
        prepared, truth = load_labelled(listed, anatomy_model)
    except HeartNotFound as error:
        return [_unfound_score(listed, error)] * len(entries), []
    if prepared.case.finder and anatomy_model and anatomy_model.has_seen(listed.read_scan()):
        raise InputError("The anatomy model was trained on this scan, so it cannot be scored on it.")
    scores = [_score(attempt(_segment, prepared, entry, models), truth) for entry in entries]
    origin = {"truth_origin": "+".join(sorted(truth.made_by))} if truth.made_by else {}
    return [{**score, **origin} for score in scores], [{"case": listed.name, **row} for row in score_raters(truth)]


def _segment(prepared: PreparedCase, entry: Entry, models: Models) -> Scar:
    model = models[entry.training] if entry.training else None
    if isinstance(model, Failure):
        raise InputError(model.message)
    if model and model.has_seen(prepared):
        raise InputError("The model was trained on this scan, so it cannot be scored on it.")
    return segment_prepared(prepared, entry.method, entry.parameters, model)


def _score(outcome: Scar | Failure, truth: Truth) -> Row:
    """A method that gave no answer is scored as if it had found nothing, but is not said to have."""
    status = Status.FAILED if isinstance(outcome, Failure) else outcome.status
    if isinstance(outcome, Scar) and status == Status.OK:
        agreement = asdict(truth.agreement(outcome.cropped_scar))
        difficulty = outcome.now.difficulty and outcome.now.difficulty.score
        notes = {"difficulty": difficulty, "warnings": " ".join(outcome.warnings)}
        return {"status": Status.OK, "message": None, **agreement, **notes}
    agreement = asdict(truth.agreement(np.zeros_like(truth.cropped_scar)))
    unknown = dict.fromkeys(("scar_percent", "scar_ml", "false_scar_ml"))
    return {"status": status, "message": outcome.message, **agreement, **unknown}


def _unfound_score(listed: ListedCase, error: HeartNotFound) -> Row:
    """Any true scar counts as missed. Without a wall, there is no true burden to compare with."""
    blank = Volume(np.broadcast_to(0, error.scan_grid.shape), error.scan_grid)
    true = on_scan(
        error.scan_grid,
        [
            part
            for key in listed.cells
            if key.startswith("truth")
            for part in read_masks(listed.mask(key), role="truth", scan=blank)
        ],
    )
    true_ml = int(np.count_nonzero(true.voxels)) * true.grid.voxel_ml if true.voxels.size else 0.0
    scores = {**dict.fromkeys(AGREEMENT_MEASURES), "true_scar_ml": true_ml, "dice": 0.0 if true_ml else None}
    return {"status": Status.NOT_ASSESSABLE, "message": str(error), **scores}


def _notes(cases: Sequence[ListedCase], scores: list[Row], trainers: set[str], folds: int | None) -> list[str]:
    notes = []
    for name in sorted(trainers):
        count = folds or TRAINERS[name].folds
        notes.append(
            f"Models for {name} were cross-validated by patient: {f'{count} folds' if count else 'leave one out'}."
        )
    if derived := {row["case"]: row["truth_origin"] for row in scores if "truth_origin" in row}:
        methods = ", ".join(sorted({name for origin in derived.values() for name in origin.split("+")}))
        notes.append(
            f"In {len(derived)} of {len(cases)} cases the truth started from the output of {methods}. That flatters "
            "the method, and those that resemble it. Only blinded readings are independent."
        )
    if len({case.chamber for case in cases}) > 1:
        notes.append("The list mixes chambers, and the summary pools them.")
    if unscored := len({row["case"] for row in scores if row["true_scar_ml"] is None}):
        notes.append(f"{unscored} of {len(cases)} cases could not be read. They count as failed, and are in no mean.")
    if unscored < len(cases) and not any(column(scores, "true_scar_ml")):
        notes.append("No case has any true scar. If some should, check the labels in the column 'truth'.")
    return notes
