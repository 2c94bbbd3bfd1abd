"""From a thin wall's brightness to the probability of scar. No step is all or nothing, so neither is the answer."""

from dataclasses import dataclass

import numpy as np

from .survey import Survey

_BRIGHTEST_WALL = 0.02  # the share of the wall that sets the level of the scan's brightest scar
_DOUBT = 0.17  # the share by which a voxel's strength varies with the mask and the grid
_NOISE_DOUBT = 1.5  # noise adds this, divided by the span


@dataclass(frozen=True)
class Levels:
    edge_sd: float  # a lesion's edge is this far above healthy wall,
    edge_of_peak: float  # and this share of its peak
    core_sd: float  # a lesion fades if its core is lower than this,
    core_of_brightest: float  # or than this share of the scan's brightest scar


@dataclass(frozen=True, eq=False)
class Evidence:
    """Arrays have a value for each of `voxels`. Brightness is in units of the blood's SD, as in `Survey`."""

    voxels: np.ndarray
    height: np.ndarray  # above healthy wall
    peak: np.ndarray  # the height of the lesion nearby
    core: np.ndarray  # the same, with lone specks averaged away
    is_wall: np.ndarray  # 1, falling to 0 in valves and fat
    healthy: float = 0.0  # above blood
    unit: float = 1.0  # what one SD of the levels is worth in this scan


@dataclass(frozen=True, eq=False)
class Lesions:
    probability: np.ndarray  # of each of the evidence's voxels
    core_level: float  # above blood
    edge_level: float


def find_lesions(survey: Survey, evidence: Evidence, levels: Levels) -> Lesions:
    """A voxel's strength is 1 at the edge of a lesion that is bright enough, and is no valve or fat."""
    height = evidence.height * evidence.is_wall
    brightest = _highest(height, round(_BRIGHTEST_WALL * np.count_nonzero(survey.prepared.wall)))
    edge = levels.edge_sd * evidence.unit
    core = max(levels.core_sd * evidence.unit, levels.core_of_brightest * brightest)
    strength = height / np.maximum(edge, levels.edge_of_peak * evidence.peak) * (evidence.core / core).clip(0, 1)
    doubt = float(np.hypot(_DOUBT, _NOISE_DOUBT / survey.span))
    probability = 0.5 + 0.5 * np.tanh((strength - 1) / doubt / 2)
    return Lesions(probability, evidence.healthy + core, evidence.healthy + edge)


def falling[T: (float, np.ndarray)](value: T, half_at: float, steepness: float = 3) -> T:
    """From 1 at 0 towards 0."""
    return 1 / (1 + (value / half_at) ** steepness)


def _highest(values: np.ndarray, rank: int) -> float:
    return float(np.partition(values, -rank - 1)[-rank - 1]) if rank < len(values) else 0.0
