"""`gmm`'s scar, grown to half of its brightest voxel (the Fallot thesis, 2.2.2)."""

from dataclasses import dataclass, replace

from ..anatomy.prepare import PreparedCase
from ..numerics.regions import grown_from
from .class_mixtures import TRAINER
from .gmm import GmmParameters, classify
from .method import Answer, Method
from .parameters import parameter


@dataclass(frozen=True)
class GrowingParameters(GmmParameters):
    grow: str = parameter("slices", "Grow in", "Slice by slice, as published, or in 3D.", choices=("slices", "3d"))


def find_scar(prepared: PreparedCase, parameters: GrowingParameters) -> Answer:
    seeds, levels, _ = classify(prepared, parameters)
    bright = prepared.region & (levels > levels[seeds.scar].max(initial=0) / 2)
    slice_axis = prepared.case.slice_axis if parameters.grow == "slices" else None
    seed_ml = int(seeds.scar.sum()) * prepared.case.scan_grid.voxel_ml
    return replace(
        seeds, scar=grown_from(seeds.scar, bright, slice_axis), details={**seeds.details, "seed_ml": seed_ml}
    )


METHOD = Method(
    name="gmm-fwhm",
    title="Gaussian mixtures + half maximum",
    description="Grows the mixtures' scar to half its maximum. The Fallot thesis's best method.",
    parameters=GrowingParameters,
    find_scar=find_scar,
    trainer=TRAINER,
)
