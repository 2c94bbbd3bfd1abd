"""What a method is and what it returns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..parameters import Parameters

# How a warning that explains an empty result begins.
NO_SCAR = "No scar found"


@dataclass(frozen=True, eq=False)
class Finding:
    """The scar, inside the case's region, and what was decided on the way (`details` must fit in JSON)."""

    scar: np.ndarray
    details: dict[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    description: str
    parameters: type[Parameters]
    find_scar: Callable[[PreparedCase, Any], Finding]
