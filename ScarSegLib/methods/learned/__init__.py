"""`auto`, corrected by a centre's own labelled cases. docs/learned.md describes it."""

from dataclasses import dataclass, replace

import numpy as np

from ...anatomy.prepare import PreparedCase
from .. import auto
from ..auto.assessment import Assessment
from ..confidence import SensitivityParameters, doubtful_share
from ..method import Answer, Method
from ..model import ModelParameters
from .context import context_features
from .first_look import first_look
from .networks import Ensemble
from .training import TRAINER

# Further from `auto` than both of these, the model may be meeting a kind of scan that it has not seen.
_LEAST_DICE = 0.5
_MOST_DISPUTED = 0.03  # of the wall
_DISPUTE = (
    "The model and the automatic method disagree on much of the scar. Check the result, above all if this scan or its "
    "scar is unlike those that the model was trained on."
)
_FEWEST_CASES = 20
_FEW_CASES = (
    f"The model was trained on fewer than {_FEWEST_CASES} cases, so it may do worse than the automatic method. "
    "'scarseg evaluate' compares them."
)


@dataclass(frozen=True)
class LearnedParameters(SensitivityParameters, ModelParameters):
    pass


def find_scar(prepared: PreparedCase, parameters: LearnedParameters) -> Answer:
    assert parameters.model, "the pipeline asks for one"
    ensemble, look = Ensemble.of_data(parameters.model.data), first_look(prepared)
    probability = np.zeros(prepared.wall.shape, np.float32)
    probability[look.candidates] = ensemble.probability(context_features(look, look.candidates))
    finding = auto.finding_of(_revised(look.assessment, probability, prepared.wall), parameters.sensitivity)
    if len(parameters.model.scans) < _FEWEST_CASES:
        return replace(finding, warnings=(*finding.warnings, _FEW_CASES))
    return finding


def _revised(first: Assessment, probability: np.ndarray, wall: np.ndarray) -> Assessment:
    """What made the scan hard for `auto` still does, and the model adds its own doubts."""
    own, autos = probability > 0.5, first.probability > 0.5
    disputed = int(np.sum(own != autos))
    dice = 1 - disputed / max(int(own.sum() + autos.sum()), 1)
    at_odds = dice < _LEAST_DICE and disputed > _MOST_DISPUTED * int(wall.sum())
    difficulty, reason = max(
        (first.difficulty, first.difficulty_reason),
        (doubtful_share(probability[wall]), "tissue that the model is unsure of"),
        ((1 - dice) * at_odds, "a model that disagrees with the automatic method"),
        key=lambda doubt: doubt[0],
    )
    return replace(
        first,
        probability=probability,
        difficulty=difficulty,
        difficulty_reason=reason,
        why_empty="no part of the wall looks like the scar that the model was trained on.",
        details={"dice_with_auto": dice},
        warnings=(*first.warnings, _DISPUTE) if at_odds else first.warnings,
    )


METHOD = Method(
    name="learned",
    title="Learned from your cases",
    description="Corrects the automatic method with a model trained on your own labelled or corrected cases.",
    parameters=LearnedParameters,
    find_scar=find_scar,
    trainer=TRAINER,
    needs_model=True,
)
