"""A right ventricle is searched voxel by voxel, trabeculae and all, so its scar must stand out from blood."""

import numpy as np

from ....anatomy.sheet import Sheet
from ....image.arrays import filled
from .lesions import Evidence, Levels, falling
from .lookalikes import Sightlines
from .survey import Survey

# Trabecular scar is fainter than that of a repair, so the brightest scar is no measure for the rest.
LEVELS = Levels(edge_sd=4.0, edge_of_peak=0.55, core_sd=3.5, core_of_brightest=0.0)

_FAINT_SD = 3.0  # only voxels near something brighter are looked at
_DENOISING_MM = 0.5
_POOLING_MM = 1.0
_PEAK_MM = 2.5
_NEIGHBOUR_MM, _MIXING = (1.2, 2.0), 0.5  # that share of the signal lost to a dark neighbour is given back
_VALVE_MM, _FAT_MM = 4.0, 1.5
_LOOKALIKE_VOTE = 0.16


def read_wall(survey: Survey) -> Evidence:
    region, spacing_mm = survey.prepared.region, survey.prepared.spacing_mm
    whole = Sheet(region, spacing_mm)
    denoised = whole.pooled(survey.brightness[region], _DENOISING_MM)
    pooled = whole.pooled(denoised, _POOLING_MM)
    kept = (whole.pooled(pooled > _FAINT_SD, _POOLING_MM) > 0.01) & (denoised > 0)
    voxels, brightness, broad = filled(region, kept), denoised[kept], whole.pooled(pooled, _POOLING_MM)[kept]
    sheet = Sheet(voxels, spacing_mm)
    sightlines = Sightlines(survey, voxels, sheet)
    weights = (brightness - _FAINT_SD).clip(0) ** 2 + 1e-3
    steps_mm = np.multiply.outer(_NEIGHBOUR_MM, np.vstack([np.eye(3), -np.eye(3)]))
    darkest = survey.brightness_at(sightlines.points_mm + steps_mm[:, :, None]).mean(axis=0).min(axis=0)
    lookalike = np.maximum(
        sheet.weighted_mean(sightlines.like_a_valve(), weights, _VALVE_MM),
        sheet.weighted_mean(sightlines.is_fat(), weights, _FAT_MM),
    )
    peak, core = sheet.weighted_mean(np.c_[brightness, broad], weights[:, None], _PEAK_MM).T
    return Evidence(
        voxels=voxels,
        height=brightness - _MIXING * darkest.clip(None, 0),
        peak=peak,
        core=core,
        is_wall=falling(lookalike, _LOOKALIKE_VOTE, 4),
    )
