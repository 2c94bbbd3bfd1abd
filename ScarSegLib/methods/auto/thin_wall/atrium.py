"""An atrium's wall is thinner than the scan resolves, so its scar is a bright ridge, on the outline or just off it."""

import numpy as np

from ....anatomy.sheet import Sheet
from .checks import check_not_even
from .lesions import Evidence, Levels, falling
from .rays import STEP_MM, Rays
from .survey import Survey

LEVELS = Levels(edge_sd=3.3, edge_of_peak=0.47, core_sd=5.6, core_of_brightest=0.77)

_DEPTHS_MM = STEP_MM * np.arange(-5, 10) - 0.25
_RIDGE = np.flatnonzero(np.abs(_DEPTHS_MM) < 1.5)  # readers' outlines often take in some of the wall
_IN_WALL = (_DEPTHS_MM > 0) & (_DEPTHS_MM < 2.5)
_BEYOND = _DEPTHS_MM > 4
_INNER_STEPS, _OUTER_STEPS, _MIXING = 4, 3, 0.22  # the ridge holds that share of the tissue on each side
_MOST_GAIN = 1.3  # over the height above blood, so that dark lung behind a wall cannot make scar of it
_DENOISING_MM = 0.7
_HEALTHY_PERCENTILE = 35
_MOST_UNIT = 1 / 8  # of the span; enhancement that is plain to the eye counts, however uneven the blood
_OWN_SHARE = 0.7
_PEAK_MM = 3.5
_LIKE_BLOOD = 0.15  # of the span
_VALVE_MM, _VALVE_VOTE = 7.0, 0.35


def read_wall(survey: Survey) -> Evidence:
    rays, wall = Rays(survey), survey.prepared.wall
    profiles = rays.sheet.pooled(rays.sample(survey.brightness, _DEPTHS_MM), _DENOISING_MM)
    brightest = profiles[:, _RIDGE].max(axis=1)
    check_not_even(brightest)
    beside = profiles[:, _RIDGE - _INNER_STEPS] + profiles[:, _RIDGE + _OUTER_STEPS]
    ridge = np.max(profiles[:, _RIDGE] - _MIXING * beside, axis=1)
    healthy = float(np.percentile(ridge, _HEALTHY_PERCENTILE))
    height = np.minimum(ridge - healthy, _MOST_GAIN * brightest)
    weights = height.clip(0) ** 2 + 1e-3
    # The ridge decides how much of the wall is scar, and a voxel's own brightness only which of its layers.
    own = Sheet(wall, survey.prepared.spacing_mm).pooled(survey.brightness[wall], 0.5)
    layer = _OWN_SHARE * (own - rays.to_wall(profiles[:, _IN_WALL].mean(axis=1)))
    across = rays.to_wall(height)
    peak = rays.to_wall(rays.wide_mean(height, weights, _PEAK_MM))
    return Evidence(
        voxels=wall,
        height=across + np.minimum(layer, across),
        peak=peak,
        core=peak,
        is_wall=rays.to_wall(_no_valve(rays, profiles[:, _BEYOND] / (_LIKE_BLOOD * survey.span), weights)),
        healthy=healthy,
        unit=min(1, _MOST_UNIT * survey.span),
    )


def _no_valve(rays: Rays, beyond: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A valve has blood behind it, and faces one way. An ablation ring faces every way."""
    on_blood = rays.wide_mean(falling(np.abs(beyond).mean(axis=1), 1, 4), weights, _VALVE_MM)
    flatness = sum(rays.wide_mean(part, weights, _VALVE_MM) ** 2 for part in rays.outward.T) ** 2
    return falling(on_blood * flatness, _VALVE_VOTE, 6)
