"""The one path from a case to its scar, which every interface takes."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..anatomy.completion import HeartNotFound
from ..anatomy.finder.model import ANATOMY
from ..anatomy.prepare import PreparedCase, prepare
from ..case.case import Case
from ..errors import InputError, NotAssessable
from ..image.volume import Volume
from ..measures.burden import measure_burden
from ..methods.auto.doubts import Doubt, difficulty_of
from ..methods.confidence import RANGE_SENSITIVITIES, Confidence, scar_at
from ..methods.method import Answer, Method
from ..methods.model import Model
from ..methods.parameters import Value
from ..methods.registry import DEFAULT_METHOD, find_method
from .record import MANUAL, Difficulty, Record
from .scar import Scar
from .segments import AUTOMATIC_SCAR, BLOOD, REFERENCE, SCAR, WALL

_MOST_UNKNOWN = 0.02


def segment(case: Case, /, method: str = DEFAULT_METHOD, model: Model | None = None, **parameters: object) -> Scar:
    """Find and measure the scar. Keywords set the method's parameters."""
    return segment_prepared(prepare(case), find_method(method), parameters, model)


def segment_prepared(
    prepared: PreparedCase, method: Method, parameters: Mapping[str, object], model: Model | None = None
) -> Scar:
    checked = checked_parameters(method, prepared.case.chamber.key, parameters, model)
    if (unknown := prepared.case.unknown) is not None and unknown[prepared.region].mean() > _MOST_UNKNOWN:
        share = unknown[prepared.region].mean()
        raise InputError(f"{share:.0%} of the wall's voxels are not numbers (NaN) in the scan. Exclude that part.")
    try:
        if prepared.case.why_not_lge:
            raise NotAssessable(prepared.case.why_not_lge)
        answer, message = method.find_scar(prepared, checked), None
    except NotAssessable as error:
        answer, message = Answer(np.zeros_like(prepared.wall)), str(error)
    return _scar(prepared, answer, method.name, checked.values(), model, message)


def blank_scar(prepared: PreparedCase) -> Scar:
    """For a reader who draws it from nothing."""
    return _scar(prepared, Answer(np.zeros_like(prepared.wall), why_empty="none has been drawn."), MANUAL, {})


def unfound_record(error: HeartNotFound, chamber: str, method: Method, parameters: Mapping[str, Value]) -> Record:
    return Record(
        chamber=chamber,
        method=method.name,
        parameters=parameters,
        message=str(error),
        spacing_mm=error.scan_grid.spacing_mm[::-1].tolist(),
        slice_axis=2 - error.scan_grid.slice_axis,
    )


def checked_parameters(method: Method, chamber: str, parameters: Mapping[str, object], model: Model | None) -> Any:
    """The method's parameters, checked against the model and completed from it."""
    checked: Any = method.parameters.parse(parameters, chamber)
    if model is None:
        if method.needs_model:
            raise InputError(
                f"The method {method.name} needs a model. Make one from labelled cases with 'scarseg train --method "
                f"{method.name}', or use {DEFAULT_METHOD}, which needs none."
            )
        return checked
    if model.method == ANATOMY:
        raise InputError("This model finds the anatomy: give it as anatomy_model when the case is made.")
    if method.trainer is None:
        raise InputError(f"The method {method.name} takes no model, and this one is for {model.method}.")
    if model.method != method.trainer.name:
        raise InputError(f"The model is for the method {model.method}, not {method.name}.")
    if model.chamber != chamber:
        raise InputError(f"The model was trained on the chamber {model.chamber}, and cannot be used on {chamber}.")
    trained = {key: value for key, value in model.parameters.items() if key in checked.described()}
    for key, value in trained.items():
        if key in parameters and getattr(checked, key) != value:
            raise InputError(f"The model was trained with {key}={value}. Train another to change that.")
    return dataclasses.replace(checked, model=model, **trained)


def _scar(
    prepared: PreparedCase,
    answer: Answer,
    method: str,
    parameters: Mapping[str, Value],
    model: Model | None = None,
    message: str | None = None,
) -> Scar:
    case, confidence = prepared.case, answer.confidence
    record = Record(
        chamber=case.chamber.key,
        method=method,
        parameters=parameters,
        model=model.summary() if model else None,
        message=message,
        range=_likely_range(prepared, confidence) if confidence else None,
        difficulty=_difficulty(confidence, case) if confidence else None,
        anatomy={name: origin.value for name, origin in case.anatomy.all_origins().items()},
        finder=case.finder,
        wall=prepared.wall_origin,
        alignment=case.alignment,
        spacing_mm=case.scan_grid.spacing_mm[::-1].tolist(),
        slice_axis=2 - case.slice_axis,
        details=answer.details,
        input_sha256=case.fingerprint,
        notes=(*prepared.warnings, *answer.warnings, *_notes(prepared, answer, model)),
        why_empty=f"No scar found: {answer.why_empty}",
    )
    parts = {SCAR: answer.scar, WALL: prepared.wall, BLOOD: prepared.cavity, REFERENCE: answer.reference}
    masks = {part: Volume(mask, case.grid).trimmed() for part, mask in parts.items() if mask is not None}
    probability = Volume(confidence.probability, case.grid) if confidence else None
    scar = Scar(record, {**masks, AUTOMATIC_SCAR: masks[SCAR]}, probability, record.sensitivity, found_in=prepared)
    return dataclasses.replace(scar, automatic=scar.now)


def _difficulty(confidence: Confidence, case: Case) -> Difficulty:
    if case.finder is None:
        return Difficulty(confidence.difficulty, confidence.reason)
    doubts = [
        Doubt(confidence.difficulty, confidence.reason),
        Doubt(case.finder.doubt, "anatomy that was hard to find"),
    ]
    return Difficulty(*difficulty_of(doubts))


def _likely_range(prepared: PreparedCase, confidence: Confidence) -> dict[str, list[float]]:
    voxel_ml = prepared.case.scan_grid.voxel_ml
    ends = [measure_burden(scar_at(confidence.probability, at), prepared.wall, voxel_ml) for at in RANGE_SENSITIVITIES]
    return {key: [getattr(end, key) for end in ends] for key in ("scar_percent", "scar_ml")}


def _notes(prepared: PreparedCase, answer: Answer, model: Model | None) -> Iterator[str]:
    case = prepared.case
    if model and model.has_seen(prepared):
        yield "The model was trained on this very scan, so the result says nothing of its accuracy."
    if case.unknown is not None and (count := np.count_nonzero(case.unknown & prepared.region)):
        yield f"{count} voxels of the wall were not numbers (NaN), and were filled in from their neighbours."
    if case.remote is not None and answer.reference is not case.remote:
        yield "The remote segment was not used by this method with these settings."
