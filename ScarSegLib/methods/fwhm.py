"""Full width at half maximum: scar is the wall above half of its brightest part."""

from dataclasses import dataclass

from ..anatomy.prepare import PreparedCase
from ..anatomy.reference import muscle_reference
from ..anatomy.true_zero import why_no_true_zero
from ..errors import InputError
from ..numerics.regions import grown_from
from ..numerics.robust import robust_maximum
from .method import Answer, Method
from .parameters import Parameters, parameter


@dataclass(frozen=True)
class FwhmParameters(Parameters):
    fraction: float = parameter(0.5, "Fraction", "The threshold's share of the maximum.", 0.05, 0.95)
    baseline: str = parameter(
        "auto",
        "Measure from",
        "Zero, or remote muscle. 'auto' takes zero if the image has a true one.",
        choices=("auto", "zero", "remote"),
    )
    grow: bool = parameter(False, "Grow from the maximum", "Keep only what is connected to the brightest voxels.")


def find_scar(prepared: PreparedCase, parameters: FwhmParameters) -> Answer:
    image, wall = prepared.image.astype(float), prepared.wall
    warnings = ["The wall always has a maximum, so this method finds scar even in a healthy heart."]
    no_zero = parameters.baseline != "remote" and why_no_true_zero(prepared.image, wall, prepared.case.chamber)
    if no_zero and parameters.baseline == "zero":
        raise InputError(f"The image has no true zero: {no_zero}. Measure from remote muscle (baseline=remote).")
    if no_zero:
        warnings.append(f"The threshold is measured from remote muscle, since the image has no true zero: {no_zero}.")
    remote = muscle_reference(prepared) if no_zero or parameters.baseline == "remote" else None
    baseline = remote.mean_and_sd(image)[0] if remote else 0.0
    maximum = robust_maximum(image[wall])
    if maximum <= baseline:
        raise InputError("The wall's maximum is no brighter than its reference. Check the remote segment.")
    threshold = baseline + parameters.fraction * (maximum - baseline)
    scar = wall & (image > threshold)
    if parameters.grow:
        scar = grown_from(wall & (image >= maximum), scar)
    details = {"reference": remote.name if remote else "zero", "maximum": maximum, "threshold": threshold}
    return Answer(scar, details, tuple(warnings), remote.mask if remote else None)


METHOD = Method(
    name="fwhm",
    title="Half maximum (FWHM)",
    description="Thresholds the wall at half of its maximum. Made for dense scar in nulled muscle.",
    parameters=FwhmParameters,
    find_scar=find_scar,
)
