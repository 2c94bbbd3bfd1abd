"""Statistics that a few extreme voxels cannot move."""

import numpy as np

_SD_PER_MAD = 1.4826
_MAXIMUM_PERCENTILE = 99


def robust_maximum(values: np.ndarray) -> float:
    return float(np.percentile(values, _MAXIMUM_PERCENTILE))


def robust_sd(residuals: np.ndarray) -> float:
    return _SD_PER_MAD * float(np.median(np.abs(residuals)))
