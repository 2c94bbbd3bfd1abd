"""From a thin wall's brightness to the probability of scar."""

from dataclasses import dataclass

import numpy as np

from ....anatomy.coarse import local_mean
from ....anatomy.sheet import Sheet
from ....image.arrays import filled
from .lookalikes import Sightlines
from .survey import Survey

# Brightness is in units of the blood's SD, as in `Survey`.
_BRIGHT_SD = 3.0  # only voxels near something this bright are looked at
_FAINT_SD = 1.8  # what is fainter does not count towards a lesion's peak
_DENOISING_MM = 0.5
_POOLING_MM = 1.0
_CORE_MM = 1.5
_PEAK_MM = 2.5
_BESIDE_MM = 2.0
_NEIGHBOUR_MM = (1.2, 2.0)
_VALVE_VOTE_MM = 4.0
_FAT_VOTE = 0.2
_FLAT = 0.85  # the length of a lesion's mean outward direction; a valve faces one way, an ablation ring every way
_BRIGHTEST_WALL = 0.02  # the share of the wall that sets the level of the scan's brightest scar


@dataclass(frozen=True)
class Trial:
    core_sd: float  # a lesion's core is this far above healthy wall,
    core_of_brightest: float  # and this share of the scan's brightest scar
    edge_sd: float  # its edge is this far above healthy wall,
    edge_of_peak: float  # and this share of the peak nearby
    dark_mixing: float  # the share of a dark neighbour's signal that is given back to a voxel
    bright_mixing: float  # the share of brightness beside the wall that is taken away
    healthy_sd: tuple[float, float]  # the range within which the wall's median is taken for its healthy level
    valve_vote: float  # wall is a valve where more of the bright voxels nearby lie between two blood pools,
    valve_lesion: float  # and so is a whole flat lesion with more of its voxels there


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is measured at the candidate voxels before any setting plays a part."""

    candidates: np.ndarray
    sheet: Sheet
    brightness: np.ndarray
    core: np.ndarray  # pooled along the wall
    peak: np.ndarray  # of the lesion nearby
    darkest_neighbour: np.ndarray
    beside: np.ndarray  # the mean on both sides of the wall
    outward: np.ndarray  # unit vectors
    valve_vote: np.ndarray
    fat_vote: np.ndarray
    wall_level: float
    wall_voxels: int


@dataclass(frozen=True, eq=False)
class Lesions:
    probability: np.ndarray  # of each candidate voxel
    core_level: float
    edge_level: float


def gather_evidence(survey: Survey) -> Evidence:
    region, wall, spacing_mm = survey.prepared.region, survey.prepared.wall, survey.prepared.spacing_mm
    whole = Sheet(region, spacing_mm)
    denoised = whole.pooled(survey.brightness[region], _DENOISING_MM)
    pooled = whole.pooled(denoised, _further_mm(_DENOISING_MM, _POOLING_MM))
    core = whole.pooled(pooled, _further_mm(_POOLING_MM, _CORE_MM))
    kept = (whole.pooled(pooled > _BRIGHT_SD, _POOLING_MM) > 0.01) & (denoised > 0)
    candidates, brightness = filled(region, kept), denoised[kept]
    sheet = Sheet(candidates, spacing_mm)
    sightlines = Sightlines(survey, candidates, sheet)
    weights = (brightness - _FAINT_SD).clip(0) ** 2 + 1e-3
    steps_mm = np.multiply.outer(_NEIGHBOUR_MM, np.vstack([np.eye(3), -np.eye(3)]))
    neighbours = survey.brightness_at(sightlines.points_mm + steps_mm[:, :, None]).mean(axis=0)
    return Evidence(
        candidates=candidates,
        sheet=sheet,
        brightness=brightness,
        core=core[kept],
        peak=sheet.weighted_mean(brightness, weights, _PEAK_MM),
        darkest_neighbour=neighbours.min(axis=0),
        beside=local_mean(survey.brightness, ~wall, spacing_mm, _BESIDE_MM)[candidates],
        outward=sightlines.outward,
        valve_vote=sheet.weighted_mean(sightlines.like_a_valve(), weights, _VALVE_VOTE_MM),
        fat_vote=sheet.weighted_mean(sightlines.is_fat(), weights, _CORE_MM),
        wall_level=float(np.median(pooled[wall[region]])),
        wall_voxels=int(np.count_nonzero(wall)),
    )


def find_lesions(evidence: Evidence, setting: Trial) -> Lesions:
    """A voxel is as likely as the least likely of: no valve or fat, within a lesion's edge, and that lesion real."""
    healthy = float(np.clip(evidence.wall_level, *setting.healthy_sd))
    spill = setting.bright_mixing * evidence.beside.clip(0)
    lookalike = np.maximum(evidence.valve_vote / setting.valve_vote, evidence.fat_vote / _FAT_VOTE)
    in_wall = _chance(1 - lookalike, 0.25)

    edge_level = healthy + setting.edge_sd
    edge = np.maximum(edge_level, setting.edge_of_peak * evidence.peak)
    unmixed = evidence.brightness - spill - setting.dark_mixing * evidence.darkest_neighbour.clip(None, 0)
    within_edge = np.minimum(in_wall, _chance(unmixed - edge, 0.2 * edge))

    core = np.where(in_wall > 0.5, evidence.core - spill, 0)
    brightest = _highest(core, round(_BRIGHTEST_WALL * evidence.wall_voxels))
    core_level = max(healthy + setting.core_sd, setting.core_of_brightest * brightest)
    is_core = _chance(core - core_level, 0.15 * core_level)
    real = _of_whole_lesions(is_core, within_edge > 0.5, evidence, setting)
    return Lesions(np.minimum(within_edge, real), core_level, edge_level)


def _of_whole_lesions(is_core: np.ndarray, in_lesion: np.ndarray, evidence: Evidence, setting: Trial) -> np.ndarray:
    """A lesion is as real as its best core, unless it is a valve. Its fringe shares its fate."""
    lesion = evidence.sheet.parts(in_lesion)
    sizes = np.bincount(lesion)
    best = np.zeros(len(sizes))
    np.maximum.at(best, lesion, is_core[in_lesion])
    valve_share = np.bincount(lesion, evidence.valve_vote[in_lesion]) / sizes
    facing = np.linalg.norm([np.bincount(lesion, part) for part in evidence.outward[in_lesion].T], axis=0) / sizes
    no_valve = np.maximum(_chance(setting.valve_lesion - valve_share, 0.1), _chance(_FLAT - facing, 0.05))
    real = is_core.copy()
    real[in_lesion] = np.minimum(best, no_valve)[lesion]
    return np.where(in_lesion, real, evidence.sheet.weighted_mean(real, in_lesion + 0.02, _POOLING_MM))


def _chance(margin: np.ndarray, width: float | np.ndarray) -> np.ndarray:
    """The logistic function: 0.5 at no margin, and 0.73 at one width."""
    return 0.5 + 0.5 * np.tanh(margin / width / 2)


def _highest(values: np.ndarray, rank: int) -> float:
    return float(np.partition(values, -rank - 1)[-rank - 1]) if rank < len(values) else 0.0


def _further_mm(done_mm: float, wanted_mm: float) -> float:
    return float(np.sqrt(wanted_mm**2 - done_mm**2))
