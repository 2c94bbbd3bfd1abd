"""The default method: it judges enhancement against the scan's own tissue, and can answer "no scar" or "cannot tell".

It assumes bright-blood LGE. docs/methods.md leads to the rules and where their constants come from.
"""

from ...anatomy.prepare import PreparedCase
from ...case.chambers import LEFT_VENTRICLE
from ..confidence import Confidence, SensitivityParameters, scar_at
from ..method import Answer, Method
from . import thick_wall, thin_wall
from .assessment import Assessment


def find_scar(prepared: PreparedCase, parameters: SensitivityParameters) -> Answer:
    return finding_of(assess(prepared), parameters.sensitivity)


def assess(prepared: PreparedCase) -> Assessment:
    return (thick_wall if prepared.case.chamber == LEFT_VENTRICLE else thin_wall).assess(prepared)


def finding_of(assessment: Assessment, sensitivity: float) -> Answer:
    return Answer(
        scar_at(assessment.probability, sensitivity),
        assessment.details,
        assessment.warnings,
        why_empty=assessment.why_empty,
        confidence=Confidence(assessment.probability, float(assessment.difficulty), assessment.difficulty_reason),
    )


METHOD = Method(
    name="auto",
    title="Automatic",
    description="Finds lesions that stand out from the scan's own muscle and blood. It can answer 'no scar'.",
    parameters=SensitivityParameters,
    find_scar=find_scar,
)
