"""The default method: a lesion needs a core that is clearly enhanced, and extends as far as it is plausibly enhanced.

A scan with no such core has no scar. Enhancement is judged against the scan's own tissue, so gain and offset do not
matter. It assumes bright-blood LGE. docs/methods.md gives the rules and where their constants come from.
"""

from __future__ import annotations

from ...anatomy.prepare import PreparedCase
from ...chambers import LEFT_VENTRICLE
from ...parameters import Parameters
from ..method import NO_SCAR, Finding, Method
from . import thick_wall, thin_wall
from .assessment import Assessment


def find_scar(prepared: PreparedCase, _: Parameters) -> Finding:
    assessment = assess(prepared)
    scar = assessment.probability > 0.5
    empty = () if scar.any() else (f"{NO_SCAR}: {assessment.why_empty}",)
    return Finding(scar, assessment.details, assessment.warnings + empty)


def assess(prepared: PreparedCase) -> Assessment:
    return (thick_wall if prepared.case.chamber == LEFT_VENTRICLE else thin_wall).assess(prepared)


METHOD = Method(
    name="auto",
    title="Automatic",
    description="Finds lesions that stand out from the scan's own muscle and blood. It can answer 'no scar'.",
    parameters=Parameters,
    find_scar=find_scar,
)
