"""Image intensity ratio: scar is wall that is brighter than the blood pool's mean by a fixed factor."""

from dataclasses import dataclass

from ..anatomy.prepare import PreparedCase
from ..anatomy.reference import blood_reference
from ..anatomy.true_zero import why_no_true_zero
from ..case.chambers import LEFT_ATRIUM
from ..errors import InputError
from .method import Answer, Method
from .parameters import Parameters, parameter


@dataclass(frozen=True)
class IirParameters(Parameters):
    ratio: float = parameter(1.32, "Ratio", "1.32 marks dense scar, and 1.2 native fibrosis too.", 0.1, 5)


def find_scar(prepared: PreparedCase, parameters: IirParameters) -> Answer:
    if no_zero := why_no_true_zero(prepared.image, prepared.wall, prepared.case.chamber):
        raise InputError(
            f"An intensity ratio needs an image with a true zero, and this one has none: {no_zero}. "
            "Use the magnitude image, or a method such as nsd."
        )
    image, blood = prepared.image.astype(float), blood_reference(prepared)
    mean, _ = blood.mean_and_sd(image)
    threshold = parameters.ratio * mean
    elsewhere = "The usual ratios are for the left atrium. In a ventricle, scar is often no brighter than blood."
    warnings = () if prepared.case.chamber == LEFT_ATRIUM else (elsewhere,)
    details = {"reference": blood.name, "reference_mean": mean, "threshold": threshold}
    return Answer(prepared.wall & (image > threshold), details, warnings, blood.mask)


METHOD = Method(
    name="iir",
    title="Image intensity ratio",
    description="Thresholds the wall at a multiple of the blood pool's mean. Made for magnitude images of the atrium.",
    parameters=IirParameters,
    find_scar=find_scar,
)
