"""What a method is and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..anatomy.prepare import PreparedCase
from .confidence import Confidence
from .model import Trainer
from .parameters import Parameters


@dataclass(frozen=True, eq=False)
class Answer:
    """The scar, inside the case's region, and what was decided on the way (`details` must fit in JSON).

    `reference` is the tissue that the scar was judged against, where the method has one to show. A method that
    gives a `confidence` has `SensitivityParameters`, and its scar is `scar_at` that sensitivity.
    """

    scar: np.ndarray
    details: dict[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    reference: np.ndarray | None = None
    why_empty: str = "nothing in the wall is bright enough for this method."
    confidence: Confidence | None = None


@dataclass(frozen=True)
class Method:
    """A method with a `trainer` can take a model, and its parameters are `ModelParameters`."""

    name: str
    title: str
    description: str
    parameters: type[Parameters]
    find_scar: Callable[[PreparedCase, Any], Answer]
    trainer: Trainer | None = None
    needs_model: bool = False
