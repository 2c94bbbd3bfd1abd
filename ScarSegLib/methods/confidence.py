"""How sure a method is, of each voxel and of the scan."""

from dataclasses import dataclass

import numpy as np

from .parameters import Parameters, parameter

# The burden's range is read at these sensitivities.
RANGE_SENSITIVITIES = (0.25, 0.75)
_SMALL_SHARE = 0.05  # of the wall; keeps a few doubtful voxels from making a scan hard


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


def doubtful_share(probability: np.ndarray) -> float:
    """How much of what may be scar is neither clearly scar nor clearly muscle."""
    if probability.max() <= 0.5:
        return 0.0
    possible, clear = np.mean(probability > 0.25), np.mean(probability > 0.75)
    return float((possible - clear) / (possible + _SMALL_SHARE))
