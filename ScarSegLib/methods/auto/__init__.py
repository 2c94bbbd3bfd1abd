"""The default method: a lesion needs a core that is clearly enhanced, and extends as far as it is plausibly enhanced.

A scan with no such core has no scar. Enhancement is judged against the scan's own tissue, so gain and offset do not
matter. It assumes bright-blood LGE. docs/methods.md gives the rules and where their constants come from.
"""

from __future__ import annotations

from ...anatomy.prepare import PreparedCase
from ...chambers import LEFT_VENTRICLE
from ...parameters import Parameters
from ..method import Finding, Method
from . import thick_wall, thin_wall


def find_scar(prepared: PreparedCase, _: Parameters) -> Finding:
    return (thick_wall if prepared.case.chamber == LEFT_VENTRICLE else thin_wall).find_scar(prepared)


METHOD = Method(
    name="auto",
    title="Automatic",
    description="Finds lesions that stand out from the scan's own muscle and blood. It can answer 'no scar'.",
    parameters=Parameters,
    find_scar=find_scar,
)
