"""Atrium and right ventricle: the wall mixes with blood, so only what is brighter than blood can be trusted.

docs/auto-thin-walls.md explains the steps, and Testing/Benchmarks/thin_walls.py measures them.
"""

import numpy as np

from ....anatomy.prepare import PreparedCase
from ....case.chambers import LEFT_ATRIUM, RIGHT_VENTRICLE
from ....image.grid import stack_axis
from ..assessment import Assessment
from ..doubts import difficulty_of
from . import atrium, ventricle
from .checks import check_assessable
from .difficulty import doubts_about
from .lesions import find_lesions
from .survey import survey_scan

_WORTH_A_WARNING = 0.6
_NOISY_SPAN_SD = 5.0  # a lesion's core must then be about twice as bright as blood

CHAMBERS = {LEFT_ATRIUM: atrium, RIGHT_VENTRICLE: ventricle}


def assess(prepared: PreparedCase) -> Assessment:
    survey = survey_scan(prepared)
    check_assessable(survey)
    chamber = CHAMBERS[prepared.case.chamber]
    evidence = chamber.read_wall(survey)
    lesions = find_lesions(survey, evidence, chamber.LEVELS)
    probability = np.zeros(prepared.image.shape, np.float32)
    probability[evidence.voxels] = lesions.probability
    details = {
        "blood": survey.blood,
        "blood_sd": survey.blood_sd,
        "core_threshold": survey.blood + lesions.core_level * survey.blood_sd,
        "edge_threshold": survey.blood + lesions.edge_level * survey.blood_sd,
        "mask_fit": survey.fit,
        "mask_offset_mm": survey.misplaced_mm,
    }
    why_empty = "no part of the wall is clearly brighter than blood, other than valves and fat."
    difficulty, reason = difficulty_of(doubts_about(survey, evidence, lesions))
    warnings = [f"This scan is hard to judge, because of {reason}."] if difficulty > _WORTH_A_WARNING else []
    if survey.span < _NOISY_SPAN_SD:
        warnings.append("The blood is so noisy or uneven that only the brightest scar is found. There may be more.")
    if stack_axis(prepared.spacing_mm) is not None:
        warnings.append("The slices are thicker than the wall, so scar can be missed and fat taken for scar.")
    return Assessment(probability, difficulty, reason, why_empty, details, tuple(warnings))
