"""Left ventricle: the muscle is thick and nulled, so enhancement is scaled from remote muscle (0) to blood (1).

docs/auto-left-ventricle.md gives the rules, their limits and where the constants come from.
"""

import numpy as np

from ....anatomy.prepare import PreparedCase
from ..assessment import Assessment
from ..doubts import difficulty_of
from .checks import check_chamber, check_scan
from .difficulty import doubts_about
from .lesions import Constants, Lesions, find_lesions
from .signal import measure_signal

_WORTH_A_WARNING = 0.5


def assess(prepared: PreparedCase) -> Assessment:
    check_chamber(prepared)
    signal = measure_signal(prepared)
    lesions = find_lesions(signal, Constants())
    doubts = doubts_about(signal, lesions, check_scan(signal, lesions))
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
    return Assessment(lesions.probability, difficulty, reason, _why_empty(lesions), details, tuple(advice))


def _why_empty(lesions: Lesions) -> str:
    if lesions.certainty > 0.25:
        return "one part of the wall is enhanced, but too little to tell it from an artefact. Look at it."
    return "no part of the wall stands out from the muscle and the noise. A small or faint lesion is not ruled out."
