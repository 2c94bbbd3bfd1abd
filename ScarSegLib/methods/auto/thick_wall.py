"""Left ventricle: the muscle is thick and nulled, so enhancement is scaled from remote muscle (0) to blood (1)."""

from __future__ import annotations

import numpy as np

from ...anatomy.prepare import PreparedCase
from ...anatomy.reference import blood_pool, cavity_of, fit_blood
from ...anatomy.shapes import interior, stack_axis
from ...errors import InputError
from .assessment import Assessment
from .lesions import lesions_with_core, no_reflow

_SMOOTHING_MM = 0.8
_RIM_MM = 1.5
_RIM_WEIGHT = 0.2  # the rim mixes with blood and fat
_REMOTE_PERCENTILE = 35
_SLICE_DRIFT = 0.2  # how far a slice's muscle may rise above the stack's, beyond what its blood does
_FAT_REACH_MM = 3.0
_CORE = 0.65
_EDGE_OF_CORE = 0.55
_LESION_CORE_ML = 0.15
_HEART_CORE_ML = 1.2
_MOST_SCAR = 0.75

_CANNOT_JUDGE = (
    "The automatic method cannot judge this scan: check that the masks fit it, and that it is bright-blood LGE with "
    "the muscle nulled."
)


def assess(prepared: PreparedCase) -> Assessment:
    image, wall, spacing_mm = prepared.image, prepared.wall, prepared.spacing_mm
    cavity, axis = cavity_of(prepared), stack_axis(spacing_mm)
    pool, inner = blood_pool(cavity, spacing_mm), interior(wall, spacing_mm, _RIM_MM)
    smooth = _smoothed(image, np.where(inner, 1, _RIM_WEIGHT) * wall, _SMOOTHING_MM / spacing_mm)
    blood_fit = fit_blood(image, pool)
    blood = blood_fit.median
    remote = _remote_level(smooth[wall], blood)
    contrast = blood - remote
    if contrast <= blood_fit.sd:
        raise InputError(f"The blood pool is not clearly brighter than the wall. {_CANNOT_JUDGE}")

    baseline = remote if axis is None else _slice_baselines(smooth, wall, image, pool, axis, remote, blood)
    enhancement = (smooth - baseline) / contrast
    core = inner & (enhancement > _CORE) & (smooth >= _brightest_nearby(image, ~wall & ~cavity, spacing_mm))
    edge_level = _EDGE_OF_CORE * (float(np.median(enhancement[core])) if core.any() else _CORE)
    voxel_ml = prepared.case.scan_grid.voxel_ml
    scar = lesions_with_core(wall & (enhancement > edge_level), core, _LESION_CORE_ML / voxel_ml)
    if np.count_nonzero(scar) > _MOST_SCAR * np.count_nonzero(wall):
        raise InputError(f"Nearly all of the wall is bright. {_CANNOT_JUDGE}")

    core_ml = int(np.count_nonzero(scar & core)) * voxel_ml
    details = {"remote": remote, "blood": blood, "edge_level": edge_level, "core_ml": core_ml}
    if core_ml < _HEART_CORE_ML:
        reason = (
            f"{core_ml:.1f} mL of the wall is clearly enhanced, and artefacts in healthy hearts reach "
            f"{_HEART_CORE_ML} mL. A small lesion is not ruled out."
        )
        return Assessment(np.zeros_like(image), 0, "", reason, details)
    dark_core = no_reflow(scar, wall, cavity, axis)
    details["no_reflow_ml"] = int(np.count_nonzero(dark_core)) * voxel_ml
    return Assessment((scar | dark_core).astype(np.float32), 0, "", "no lesion is likely enough.", details)


def _smoothed(image: np.ndarray, weights: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """A Gaussian mean in which each voxel counts by its weight, so that nothing leaks in from outside the wall."""
    from scipy import ndimage

    mean = ndimage.gaussian_filter(image * weights, sigma) / ndimage.gaussian_filter(weights, sigma).clip(1e-9)
    return mean.astype(np.float32)


def _remote_level(muscle: np.ndarray, blood: float) -> float:
    """Healthy muscle's level. What is nearly as bright as blood is left out, so a huge infarct cannot raise it."""
    darkest = float(np.percentile(muscle, 15))
    return float(np.percentile(muscle[muscle <= darkest + _CORE * max(blood - darkest, 0)], _REMOTE_PERCENTILE))


def _slice_baselines(
    smooth: np.ndarray, wall: np.ndarray, image: np.ndarray, pool: np.ndarray, axis: int, remote: float, blood: float
) -> np.ndarray:
    """Healthy muscle's level in each slice. It is capped, or a slice that is all infarct would look healthy."""
    levels = []
    for muscle, in_wall, plane, in_pool in zip(*(np.moveaxis(array, axis, 0) for array in (smooth, wall, image, pool))):
        blood_rise = max(float(np.median(plane[in_pool])) - blood, 0) if in_pool.any() else 0
        own = np.percentile(muscle[in_wall], _REMOTE_PERCENTILE) if in_wall.any() else remote
        levels.append(min(own, remote + blood_rise + _SLICE_DRIFT * (blood - remote)))
    return np.expand_dims(levels, tuple({0, 1, 2} - {axis}))


def _brightest_nearby(image: np.ndarray, outside: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """Wall that is darker than the tissue just outside it may owe its brightness to that tissue."""
    from scipy import ndimage

    size = 2 * np.rint(_FAT_REACH_MM / spacing_mm).astype(int) + 1
    return ndimage.maximum_filter(np.where(outside, image, -np.inf), size)
