"""Left ventricle: the muscle is thick and nulled, so enhancement is scaled from remote muscle (0) to blood (1).

docs/auto-left-ventricle.md gives the rules, their limits and where the constants come from.
"""

import numpy as np

from ....anatomy.prepare import PreparedCase
from ..assessment import Assessment
from ..doubts import difficulty_of
from .checks import check_chamber, check_scan, glow_warnings
from .difficulty import doubts_about
from .lesions import Lesions, find_lesions
from .signal import Signal, measure_signal

_WORTH_A_WARNING = 0.5
_MOST_DOUBT = 0.45
_BLOOD_BAND = 0.25


def assess(prepared: PreparedCase) -> Assessment:
    check_chamber(prepared)
    signal = measure_signal(prepared)
    lesions = find_lesions(signal)
    quality = check_scan(prepared, signal, lesions)
    # The network cannot tell blood from scar well enough to take any away, but it can lower the range's end.
    like_blood = _like_blood(prepared, signal)
    probability = np.minimum(lesions.probability, 1 - _MOST_DOUBT * like_blood)
    doubts = doubts_about(signal, lesions, quality, like_blood)
    difficulty, reason = difficulty_of(doubts)
    details = {
        "remote": signal.remote,
        "blood": signal.blood,
        "noise": signal.noise,
        "edge_level": lesions.edge_level,
        "excess_ml": lesions.excess_ml,
        "edge_threshold": signal.remote + lesions.edge_level * (signal.blood - signal.remote),
        "filled_ml": int(np.count_nonzero(lesions.no_reflow)) * signal.voxel_ml,
    }
    advice = [doubt.advice for doubt in doubts if doubt.advice and doubt.weight > _WORTH_A_WARNING]
    return Assessment(probability, difficulty, reason, _why_empty(lesions), details, (*advice, *glow_warnings(signal)))


def _like_blood(prepared: PreparedCase, signal: Signal) -> np.ndarray:
    """From 0 to 1: as bright as blood, and part of the pool in the network's opinion."""
    if prepared.opinion is None:
        return np.zeros(signal.wall.shape, np.float32)
    off_blood = np.abs(signal.on_crop(signal.smooth) - 1) / _BLOOD_BAND
    return (prepared.opinion.pool * (1.5 - off_blood).clip(0, 1)).astype(np.float32)


def _why_empty(lesions: Lesions) -> str:
    if lesions.certainty > 0.25:
        return "one part of the wall is enhanced, but too little to tell it from an artefact. Look at it."
    return "no part of the wall stands out from the muscle and the noise. A small or faint lesion is not ruled out."
