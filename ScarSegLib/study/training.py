"""Training on a case list: one model from all of it, or one for each fold of a cross-validation."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..anatomy.finder.model import ANATOMY, AnatomyModel
from ..anatomy.prepare import prepare
from ..cohort.case_list import ListedCase
from ..cohort.workers import Failure, Workers, attempt
from ..errors import InputError
from ..methods.model import Model, Sample, Trainer
from ..methods.registry import TRAINERS, find_method
from .anatomy_training import train_anatomy
from .folds import assign_folds
from .labelled import check_labelled, load_labelled

type Training = tuple[str, tuple[tuple[str, Any], ...]]  # a trainer's name and parameters
type Models = dict[Training, Model | Failure]


def train(
    cases: Sequence[ListedCase],
    method: str,
    parameters: Mapping[str, object] | None = None,
    workers: Workers | None = None,
) -> Model | AnatomyModel:
    """Every case must be usable: a model that silently lacked some would not be the one asked for."""
    if method.lower() == ANATOMY:
        return train_anatomy(cases, parameters or {}, workers or Workers())
    trainer = _trainer(method)
    trainer.parameters.parse(parameters or {})
    if trainer.check_installed:
        trainer.check_installed()
    if trainer.needs_truth:
        check_labelled(cases)
    samples = [by_trainer[trainer.name] for by_trainer in _samples(cases, [trainer.name], workers or Workers())]
    if failures := [
        f"{case.name}: {one}" for case, one in zip(cases, samples, strict=True) if isinstance(one, Failure)
    ]:
        raise InputError("\n  ".join(["No model was trained. Mend or remove these cases:", *failures]))
    return trainer.train([sample for sample in samples if isinstance(sample, Sample)], parameters or {})


def held_out_models(
    cases: Sequence[ListedCase],
    trainings: Sequence[Training],
    folds: int | None,
    workers: Workers,
    anatomy_model: AnatomyModel | None,
) -> list[Models]:
    """For each case, models of its chamber that never saw its patient."""
    samples = _samples(cases, sorted({name for name, _ in trainings}), workers, anatomy_model)
    tasks, users = [], []
    for training in trainings:
        name, parameters = training
        own = [by_trainer[name] for by_trainer in samples]
        scans = [one.scan if isinstance(one, Sample) else str(index) for index, one in enumerate(own)]
        fold_of = assign_folds([case.patient for case in cases], scans, folds or TRAINERS[name].folds)
        places = list(zip(fold_of, (case.chamber for case in cases), strict=True))
        for fold, chamber in dict.fromkeys(places):
            others = [
                one
                for one, at in zip(own, fold_of, strict=True)
                if at != fold and isinstance(one, Sample) and one.chamber == chamber
            ]
            tasks.append((name, others, dict(parameters)))
            users.append([(index, training) for index, place in enumerate(places) if place == (fold, chamber)])
    models: list[Models] = [{} for _ in cases]
    for task, model in workers.as_finished("Training", _fit, tasks):
        for index, training in users[task]:
            models[index][training] = model
    return models


def _trainer(method: str) -> Trainer:
    if trainer := find_method(method).trainer:
        return trainer
    raise InputError(f"The method {method} is not trained. These are: {', '.join([*TRAINERS, ANATOMY])}.")


def _samples(
    cases: Sequence[ListedCase], names: Sequence[str], workers: Workers, anatomy_model: AnatomyModel | None = None
) -> list[Mapping[str, Sample | Failure]]:
    outcomes = workers.map("Reading", _summarise, [(case, names, anatomy_model) for case in cases])
    return [dict.fromkeys(names, outcome) if isinstance(outcome, Failure) else outcome for outcome in outcomes]


def _summarise(
    listed: ListedCase, names: Sequence[str], anatomy_model: AnatomyModel | None
) -> Mapping[str, Sample | Failure]:
    if any(TRAINERS[name].needs_truth for name in names):
        prepared, truth = load_labelled(listed, anatomy_model)
        scar = truth.cropped_scar
    else:
        prepared = prepare(listed.load(anatomy_model=anatomy_model))
        scar = np.zeros_like(prepared.wall)
    return {name: attempt(TRAINERS[name].sample, prepared, scar) for name in names}


def _fit(name: str, samples: Sequence[Sample], parameters: Mapping[str, object]) -> Model:
    if not samples:
        raise InputError("The list has no other patient with this chamber to train on.")
    return TRAINERS[name].train(samples, parameters)
