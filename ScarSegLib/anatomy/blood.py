"""The blood pool, against which enhancement is judged."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..image.arrays import enclosed_by, ramp
from ..numerics.robust import robust_sd
from .prepare import PreparedCase
from .shapes import shrunk

BLOOD_MARGIN_MM = 2.0
_FEWEST_BLOOD_VOXELS = 30


@dataclass(frozen=True, eq=False)
class Blood:
    """`level` is what blood would measure at each voxel, given the coil's bias; `sd` is its noise around that."""

    level: np.ndarray
    median: float
    sd: float


def cavity_of(prepared: PreparedCase) -> np.ndarray:
    """The cavity or, if none was given, what the wall encloses."""
    return prepared.cavity if prepared.cavity.any() else enclosed_by(prepared.wall)


def blood_pool(cavity: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """Blood away from the wall."""
    pool = shrunk(cavity, spacing_mm, BLOOD_MARGIN_MM)
    if np.count_nonzero(pool) < _FEWEST_BLOOD_VOXELS:
        raise InputError(
            "There is too little blood pool to compare the wall with. Give the blood pool (cavity) as well as the "
            "wall, and check that the wall mask is hollow."
        )
    return pool


def fit_blood(image: np.ndarray, pool: np.ndarray) -> Blood:
    """A linear trend through the pool, fitted without its outliers: trabeculae, valves and scar."""
    where = np.unravel_index(np.flatnonzero(pool), pool.shape)
    centre = [index.mean() for index in where]
    terms = np.array([*(index - middle for index, middle in zip(where, centre, strict=True)), np.ones(len(where[0]))])
    values = image[where].astype(float)
    median = float(np.median(values))
    residuals = values - median
    for _ in range(2):
        typical = terms * (np.abs(residuals) <= 2.5 * robust_sd(residuals))
        trend = np.linalg.lstsq(typical @ terms.T, typical @ values, rcond=None)[0]
        residuals = values - trend @ terms
    return Blood(ramp(image.shape, trend[:3], trend[3] - trend[:3] @ centre), median, robust_sd(residuals))
