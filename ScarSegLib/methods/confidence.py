"""How sure a method is, of each voxel and of the scan."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..parameters import Parameters, parameter

# The burden's range is read at these sensitivities.
RANGE_SENSITIVITIES = (0.25, 0.75)


@dataclass(frozen=True)
class SensitivityParameters(Parameters):
    sensitivity: float = parameter(0.5, "Sensitivity", "Higher values call less certain tissue scar.", 0.05, 0.95)


@dataclass(frozen=True, eq=False)
class Confidence:
    """`probability` covers the case's crop. `difficulty` runs from 0 (easy) to 1, and `reason` names its main cause."""

    probability: np.ndarray
    difficulty: float
    reason: str


def scar_at(probability: np.ndarray, sensitivity: float) -> np.ndarray:
    return probability > np.float32(1 - sensitivity)
