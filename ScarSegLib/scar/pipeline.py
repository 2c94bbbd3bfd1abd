"""The one path from a case to a result, which every interface takes."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..anatomy.prepare import PreparedCase, prepare
from ..case.case import Case
from ..errors import InputError, NotAssessable
from ..methods.method import Finding, Method
from ..methods.model import Model
from ..methods.registry import DEFAULT_METHOD, find_method
from .scar import Result

_MOST_UNKNOWN = 0.02


def segment(case: Case, /, method: str = DEFAULT_METHOD, model: Model | None = None, **parameters: object) -> Result:
    """Find and measure the scar. Keywords set the method's parameters."""
    return segment_prepared(prepare(case), find_method(method), parameters, model)


def segment_prepared(
    prepared: PreparedCase, method: Method, parameters: Mapping[str, object], model: Model | None = None
) -> Result:
    settings = settings_for(method, prepared.case.chamber.key, parameters, model)
    if (unknown := prepared.case.unknown) is not None and unknown[prepared.region].mean() > _MOST_UNKNOWN:
        share = unknown[prepared.region].mean()
        raise InputError(f"{share:.0%} of the wall's voxels are not numbers (NaN) in the scan. Exclude that part.")
    try:
        finding, doubt = method.find_scar(prepared, settings), None
    except NotAssessable as error:
        finding, doubt = Finding(np.zeros_like(prepared.wall)), str(error)
    return Result(prepared, finding, method.name, settings.values(), model, doubt)


def settings_for(method: Method, chamber: str, parameters: Mapping[str, object], model: Model | None) -> Any:
    """The method's parameters, checked against the model and completed from it."""
    settings: Any = method.parameters.parse(parameters, chamber)
    if model is None:
        if method.needs_model:
            raise InputError(
                f"The method {method.name} needs a model. Make one from labelled cases with 'scarseg train --method "
                f"{method.name}', or use {DEFAULT_METHOD}, which needs none."
            )
        return settings
    if method.trainer is None:
        raise InputError(f"The method {method.name} takes no model, and this one is for {model.method}.")
    if model.method != method.trainer.name:
        raise InputError(f"The model is for the method {model.method}, not {method.name}.")
    if model.chamber != chamber:
        raise InputError(f"The model was trained on the chamber {model.chamber}, and cannot be used on {chamber}.")
    trained = {key: value for key, value in model.parameters.items() if key in settings.described()}
    for key, value in trained.items():
        if key in parameters and getattr(settings, key) != value:
            raise InputError(f"The model was trained with {key}={value}. Train another to change that.")
    return dataclasses.replace(settings, model=model, **trained)
