"""From the left ventricle's signal to a probability of scar.

A voxel is as likely to be scar as the weakest of three claims: that the heart has a lesion at all, that the voxel's
own lesion is more than an artefact, and that the voxel lies within that lesion's edge.
"""

import itertools
from dataclasses import dataclass

import numpy as np
import scipy

from ....anatomy.slices import blurred, percentile_by_level
from ....image.grid import stack_axis
from .dark_cores import shut_in
from .signal import Signal, mean_in_wall

DRIFT = 0.5  # the share of blood's drift that the edge follows
_EDGE = 0.68  # of the lesions' mean enhancement
_LEAST_EXCESS_ML = 0.4  # of a lesion that is as likely as not
_PEAK_PERCENTILE = 97
_LEAST_PEAK = 0.5
_CEILING = 1.3  # times the peak
_SPILL_MM = 3.0
_SMOOTHING_MM = 0.8
_CONTEXT_MM = 5.0
_CONTEXT_SHARE = 0.2
_BRIGHTEST_MUSCLE = 0.4  # or a slice that is mostly scar would look healthy
_END_SLICE_WEIGHT = 0.5  # the apex mixes with fat, and the base with the outflow tract
_SATELLITE_SHARE = 0.5  # of the least excess; beside one lesion, another is more likely
_EDGE_SOFTNESS = 0.22  # of the edge's level
_STEEPNESS = 1.25  # the odds of a lesion grow as this power of its excess
_CLEAR_OF_BLOOD = 0.02  # the blurred cavity is this faint 3 mm into the wall
_CUTS = (0.05, 0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True, eq=False)
class Lesions:
    probability: np.ndarray
    no_reflow: np.ndarray
    edge_level: float
    peak: float
    excess_ml: float  # of the strongest lesion
    certainty: float  # that there is a lesion at all


def find_lesions(signal: Signal) -> Lesions:
    wall = signal.wall
    drift = DRIFT * signal.drift + signal.glow
    peak = max(float(np.percentile((signal.smooth - drift[wall])[signal.pure], _PEAK_PERCENTILE)), _LEAST_PEAK)
    enhancement = _enhancement(signal, signal.image - drift, peak)
    excess_ml = _excess_ml(signal, enhancement)

    # A first cut, halfway from muscle to the mean of blood and the peak, shows whether there is scar and how bright.
    first_level = (1 + peak) / 4
    lesion_ml = _sum_by_lesion(signal, enhancement > first_level, excess_ml)
    strongest_ml = float(lesion_ml.max())
    certainty = float(_certainty(strongest_ml, _LEAST_EXCESS_ML))
    satellite_ml = _SATELLITE_SHARE * _LEAST_EXCESS_ML
    bright = (lesion_ml > 0) & (lesion_ml >= min(satellite_ml, strongest_ml))
    edge_level = first_level
    if bright.any():
        edge_level = _EDGE * float(np.average(enhancement[bright], weights=signal.purity[bright]))
    within_edge = (1 + np.tanh((enhancement / edge_level - 1) / (2 * _EDGE_SOFTNESS))) / 2

    outer_rim = wall & (signal.near_inside < _CLEAR_OF_BLOOD) & (signal.image - drift > edge_level)
    probability, dark_core = np.zeros(wall.shape), np.zeros(wall.shape, bool)
    # Lesions merge and shut in dark cores as the cut falls, so each band of probability has its own.
    for cut, next_cut in itertools.pairwise(_CUTS):
        if certainty <= cut:
            break
        real = _certainty(_sum_by_lesion(signal, within_edge > cut, excess_ml), satellite_ml)
        band = signal.on_crop(np.minimum(within_edge, real).clip(max=min(next_cut, certainty)))
        filled = shut_in(band > cut, outer_rim, signal)
        band[filled] = min((cut + next_cut) / 2, certainty)
        probability = np.maximum(probability, band)
        if cut == 0.5:
            dark_core = filled
    return Lesions(probability.astype(np.float32), dark_core, edge_level, peak, strongest_ml, certainty)


def _enhancement(signal: Signal, image: np.ndarray, peak: float) -> np.ndarray:
    """For each wall voxel, its own brightness, without that of fat and the right ventricle, and with less noise."""
    wall, spacing_mm = signal.wall, signal.spacing_mm
    spilt = blurred(signal.outside * image.clip(0, 2 * _CEILING * peak), spacing_mm, _SPILL_MM)[wall]
    own = image[wall].clip(0, _CEILING * max(peak, 1)) - spilt
    near = mean_in_wall(own, signal.purity, wall, spacing_mm, _SMOOTHING_MM)

    # Lesions run on into the next slice; most artefacts do not.
    wide = [blurred(signal.on_crop(each), spacing_mm, _CONTEXT_MM) for each in (own * signal.purity, signal.purity)]
    axis = stack_axis(spacing_mm)
    if axis is not None:
        wide = [scipy.ndimage.convolve1d(each, [1, 0.02, 1], axis, mode="constant") for each in wide]
    return near + _CONTEXT_SHARE * (wide[0][wall] / wide[1][wall] - near)


def _excess_ml(signal: Signal, enhancement: np.ndarray) -> np.ndarray:
    """Each voxel's volume, times how far it stands above its slice's muscle and the noise."""
    levels = signal.levels
    muscle = percentile_by_level(enhancement, levels, 50).clip(max=_BRIGHTEST_MUSCLE)
    at_an_end = np.isin(levels, [levels.min(), levels.max()]) & (np.ptp(levels) > 1)
    weights = signal.purity * np.where(at_an_end, _END_SLICE_WEIGHT, 1)
    return (enhancement - muscle - signal.noise).clip(0) * weights * signal.voxel_ml


def _sum_by_lesion(signal: Signal, lesions: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each wall voxel, the sum over its connected part of `lesions`; 0 outside them."""
    labels = scipy.ndimage.label(signal.on_crop(lesions))[0][signal.wall]
    return np.bincount(labels, values)[labels] * lesions


def _certainty(excess_ml: np.ndarray | float, least_ml: float) -> np.ndarray:
    odds = np.power(excess_ml / least_ml, _STEEPNESS)
    return np.asarray(odds / (1 + odds))
