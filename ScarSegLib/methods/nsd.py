"""Scar is more than n standard deviations above the mean of unenhanced tissue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..anatomy.reference import usual_reference
from ..errors import InputError
from .levels import normalised
from .method import Answer, Method
from .model import ModelParameters, Trainer
from .parameters import Parameters, parameter


@dataclass(frozen=True)
class NsdParameters(ModelParameters):
    n: float = parameter(
        5.0, "n", "Standard deviations above the reference's mean.", 0, 100, by_chamber={"la": 3.3, "rv": 9.0}
    )


def find_scar(prepared: PreparedCase, parameters: NsdParameters) -> Answer:
    if parameters.model:
        image, name, mask = normalised(prepared), "other cases, normalised", None
        mean, sd = _statistics(parameters.model.data)
    else:
        reference = usual_reference(prepared)
        image, name, mask = prepared.image.astype(float), reference.name, reference.mask
        mean, sd = reference.mean_and_sd(image)
    if sd == 0:
        raise InputError(f"The {name} has a single intensity, so it has no standard deviation.")
    threshold = mean + parameters.n * sd
    details = {"reference": name, "reference_mean": mean, "reference_sd": sd}
    details["normalised_threshold" if parameters.model else "threshold"] = threshold
    return Answer(prepared.region & (image > threshold), details, reference=mask)


def _summarise(prepared: PreparedCase, _: np.ndarray) -> tuple[float, float]:
    return usual_reference(prepared).mean_and_sd(normalised(prepared))


def _fit(by_case: Sequence[tuple[float, float]], _: Parameters) -> dict[str, Any]:
    return dict(zip(("mean", "sd"), np.mean(by_case, axis=0).tolist(), strict=True))


def _statistics(data: Mapping[str, Any]) -> tuple[float, float]:
    if data["sd"] < 0:
        raise ValueError("its SD is negative")
    return float(data["mean"]), float(data["sd"])


METHOD = Method(
    name="nsd",
    title="n standard deviations",
    description=(
        "Thresholds at the mean + n SD of the remote segment. Without one, it takes the blood pool (atrium), the "
        "septum (right ventricle) or the darkest sector (left ventricle). With a model, it takes other cases' values."
    ),
    parameters=NsdParameters,
    find_scar=find_scar,
    trainer=Trainer("nsd", Parameters, _summarise, _fit, check=_statistics, needs_truth=False),
)
