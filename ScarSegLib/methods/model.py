"""What is learned from other cases, and how."""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..case.case import Case
from ..case.identity import tissue_fingerprint
from ..errors import InputError
from .parameters import Parameters, Value


@dataclasses.dataclass(frozen=True)
class ModelSummary:
    """What a result records of its model."""

    method: str
    cases: int
    sha256: str


@dataclasses.dataclass(frozen=True)
class Model:
    """Plain data that fits in JSON. `scans` has a checksum of each training scan, and names nobody."""

    method: str
    chamber: str
    parameters: dict[str, Value]
    scans: list[str]
    data: dict[str, Any]

    def has_seen(self, prepared: PreparedCase) -> bool:
        """Whether it was trained on this scan, with these masks, the blood pool alone or the measured wall."""
        case = prepared.case
        masks = [mask for mask in (_drawn(case), prepared.wall | prepared.cavity, case.cavity) if mask is not None]
        return any(tissue_fingerprint(case.image[mask]) in self.scans for mask in masks)

    def summary(self) -> ModelSummary:
        text = json.dumps(dataclasses.asdict(self), sort_keys=True)
        return ModelSummary(self.method, len(self.scans), hashlib.sha256(text.encode()).hexdigest())


@dataclasses.dataclass(frozen=True)
class ModelParameters(Parameters):
    model: Model | None = None


@dataclasses.dataclass(frozen=True)
class Sample:
    """All that training keeps of one case."""

    chamber: str
    scan: str
    content: Any


@dataclasses.dataclass(frozen=True)
class Trainer:
    """`summarise` reduces a case and its true scar to what `fit` needs. `check` raises on a damaged model's data."""

    name: str
    parameters: type[Parameters]
    summarise: Callable[[PreparedCase, np.ndarray], Any]
    fit: Callable[[Sequence[Any], Any], dict[str, Any]]
    check: Callable[[Mapping[str, Any]], object]
    needs_truth: bool = True  # if not, the method is usually run without a model
    folds: int | None = None  # for cross-validation, where leaving one out would take too long
    check_installed: Callable[[], object] | None = None  # raises if `fit` lacks a package

    def sample(self, prepared: PreparedCase, truth: np.ndarray) -> Sample:
        case = prepared.case
        return Sample(case.chamber.key, tissue_fingerprint(case.image[_drawn(case)]), self.summarise(prepared, truth))

    def train(self, samples: Sequence[Sample], parameters: Mapping[str, object]) -> Model:
        chambers = sorted({sample.chamber for sample in samples})
        if not chambers:
            raise InputError("There is no case to train on.")
        if len(chambers) > 1:
            raise InputError(f"A model is for one chamber, but the cases are of {' and '.join(chambers)}.")
        settings = self.parameters.parse(parameters, chambers[0])
        data = self.fit([sample.content for sample in samples], settings)
        return Model(self.name, chambers[0], settings.values(), sorted(sample.scan for sample in samples), data)


def _drawn(case: Case) -> np.ndarray:
    return np.logical_or.reduce([mask for mask in (case.cavity, case.wall) if mask is not None])
