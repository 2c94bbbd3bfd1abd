"""Atrium and right ventricle: the wall mixes with blood, so only what is brighter than blood can be trusted."""

from __future__ import annotations

import numpy as np

from ...anatomy.prepare import PreparedCase
from ...anatomy.reference import blood_pool, cavity_of, fit_blood
from ...anatomy.shapes import interior
from .assessment import Assessment
from .lesions import lesions_with_core

_CORE_SD = 4.0
_EDGE_SD = 2.0
_LESION_CORE_ML = 0.05
_FAT_RIM_MM = 1.0
_LEAST_SD = 0.04  # of blood's contrast to the darkest wall; in a very clean scan, not every ripple is scar


def assess(prepared: PreparedCase) -> Assessment:
    image, region, spacing_mm = prepared.image, prepared.region, prepared.spacing_mm
    cavity = cavity_of(prepared)
    blood = fit_blood(image, blood_pool(cavity, spacing_mm))
    sd = max(blood.sd, _LEAST_SD * abs(blood.median - float(np.percentile(image[prepared.wall], 1))))
    above_blood = image - blood.level
    # Fat and the aorta's wall brighten the outer rim, so a core must lie deeper.
    core = region & (above_blood > _CORE_SD * sd) & interior(prepared.wall | cavity, spacing_mm, _FAT_RIM_MM)
    plausible = region & (above_blood > _EDGE_SD * sd)
    scar = lesions_with_core(plausible, core, _LESION_CORE_ML / prepared.case.scan_grid.voxel_ml)
    details = {
        "blood": blood.median,
        "blood_sd": sd,
        "core_threshold": blood.median + _CORE_SD * sd,
        "edge_threshold": blood.median + _EDGE_SD * sd,
    }
    return Assessment(scar.astype(np.float32), 0, "", "no part of the wall is clearly brighter than blood.", details)
