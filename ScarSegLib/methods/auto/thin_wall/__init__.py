"""Atrium and right ventricle: the wall mixes with blood, so only what is brighter than blood can be trusted.

docs/auto-thin-walls.md explains the steps, and Testing/Benchmarks/tuning_thin.py cross-validates the settings.
"""

import numpy as np

from ....anatomy.prepare import PreparedCase
from ....case.chambers import LEFT_ATRIUM, RIGHT_VENTRICLE
from ....image.grid import stack_axis
from ..assessment import Assessment
from ..doubts import difficulty_of
from .checks import check_assessable
from .difficulty import doubts_about
from .lesions import Trial, find_lesions, gather_evidence
from .survey import survey_scan

_WORTH_A_WARNING = 0.6
_NOISY_SPAN_SD = 5.0  # a lesion's core must then be about twice as bright as blood

SETTINGS = {
    LEFT_ATRIUM: Trial(
        core_sd=4.5,
        core_of_brightest=0.85,
        edge_sd=3.6,
        edge_of_peak=0.5,
        dark_mixing=0.25,
        bright_mixing=0.5,
        healthy_sd=(-2.5, 1.5),
        valve_vote=np.inf,  # true scar often has the aorta or the right atrium behind it
        valve_lesion=0.35,
    ),
    RIGHT_VENTRICLE: Trial(
        core_sd=4.0,
        core_of_brightest=0.3,
        edge_sd=4.0,
        edge_of_peak=0.55,
        dark_mixing=0.5,
        bright_mixing=0.0,  # fat lies right on the scar of the outflow tract
        healthy_sd=(0.0, 0.0),  # the trabeculae are searched too, so scar must stand out from blood
        valve_vote=0.25,
        valve_lesion=0.55,
    ),
}


def assess(prepared: PreparedCase) -> Assessment:
    survey = survey_scan(prepared)
    check_assessable(survey)
    evidence = gather_evidence(survey)
    lesions = find_lesions(evidence, SETTINGS[prepared.case.chamber])
    probability = np.zeros(prepared.image.shape, np.float32)
    probability[evidence.candidates] = lesions.probability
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
