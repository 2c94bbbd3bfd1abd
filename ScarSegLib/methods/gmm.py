"""Scar where its posterior probability, by the two intensity mixtures, is high enough (the Fallot thesis, 2.2.1)."""

from dataclasses import dataclass

import numpy as np

from ..anatomy.prepare import PreparedCase
from .class_mixtures import TRAINER, MixtureParameters, mixtures_for
from .levels import level_image
from .method import Answer, Method
from .parameters import parameter


@dataclass(frozen=True)
class GmmParameters(MixtureParameters):
    confidence: float = parameter(0.55, "Confidence", "The probability above which a voxel is scar.", 0.01, 0.99)


def classify(prepared: PreparedCase, parameters: GmmParameters) -> tuple[Answer, np.ndarray, np.ndarray]:
    """The finding, each voxel's level, and each level's probability of scar."""
    levels = level_image(prepared)
    mixtures, warnings = mixtures_for(prepared, levels, parameters)
    posterior = mixtures.posterior()
    scar = prepared.region & (posterior > parameters.confidence)[levels]
    return Answer(scar, {"scar_prior": mixtures.scar_prior}, warnings), levels, posterior


def find_scar(prepared: PreparedCase, parameters: GmmParameters) -> Answer:
    return classify(prepared, parameters)[0]


METHOD = Method(
    name="gmm",
    title="Gaussian mixtures",
    description="Classifies each voxel by the intensities that scar and other tissue had in labelled cases.",
    parameters=GmmParameters,
    find_scar=find_scar,
    trainer=TRAINER,
)
