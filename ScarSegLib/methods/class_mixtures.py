"""The Fallot thesis's intensity mixtures of scar and of all other tissue, which four methods share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..errors import InputError
from ..numerics.gaussians import Mixture, fuzzy_membership
from ..numerics.histogram import Histogram
from ..numerics.lloyd import cluster_intensities
from ..numerics.regions import smoothed_within
from .levels import LEVELS, level_image
from .model import ModelParameters, Trainer
from .parameters import Parameters, parameter

LEAST_VARIANCE = 0.01**2  # so that no component collapses onto one grey level of an 8-bit scan
_GUESS_CLUSTERS = 4
_GUESS_SMOOTHING_MM = 1.0

_SELF_FITTED = (
    "No model was given, so the mixtures were fitted to this scan, with its brightest tissue taken as scar. That finds "
    "scar even in a healthy heart. The published method is trained on labelled cases: see 'scarseg train'."
)


@dataclass(frozen=True)
class TrainingParameters(Parameters):
    components: int = parameter(11, "Components", "Gaussians in each mixture. A model brings its own number.", 1, 30)


@dataclass(frozen=True)
class MixtureParameters(TrainingParameters, ModelParameters):
    scar_prior: float = parameter(0.0, "Scar prior", "Scar's expected share; 0 takes that of the training.", 0, 0.99)


@dataclass(frozen=True, eq=False)
class ClassMixtures:
    other: Mixture
    scar: Mixture
    scar_prior: float

    @classmethod
    def of_data(cls, data: Mapping[str, Any], scar_prior: float = 0) -> ClassMixtures:
        mixtures = []
        for name in "other", "scar":
            weights, means, variances = np.array([data[name][key] for key in ("weights", "means", "variances")], float)
            if not ((weights > 0).all() and (variances > 0).all() and abs(weights.sum() - 1) < 1e-6):
                raise ValueError(f"the weights or variances of '{name}' are not those of a mixture")
            mixtures.append(Mixture(weights, means[:, None], variances[:, None, None]))
        if not 0 < data["scar_share"] < 1:
            raise ValueError("the share of scar is not between 0 and 1")
        return cls(mixtures[0], mixtures[1], scar_prior or data["scar_share"])

    def posterior(self) -> np.ndarray:
        """The probability of scar at each of `LEVELS`."""
        log_odds = self.scar.log_density(LEVELS[None]) - self.other.log_density(LEVELS[None])
        return 0.5 + 0.5 * np.tanh((log_odds + np.log(self.scar_prior / (1 - self.scar_prior))) / 2)


def mixtures_for(
    prepared: PreparedCase, levels: np.ndarray, parameters: MixtureParameters
) -> tuple[ClassMixtures, tuple[str, ...]]:
    """The model's or, with a warning that says so, ones fitted to the scan itself."""
    if parameters.model:
        return ClassMixtures.of_data(parameters.model.data, parameters.scar_prior), ()
    data = _fit([class_counts(levels[prepared.region], _guessed_scar(prepared, levels))], parameters)
    return ClassMixtures.of_data(data, parameters.scar_prior), (_SELF_FITTED,)


def class_counts(levels: np.ndarray, is_scar: np.ndarray) -> np.ndarray:
    """How many voxels have each level: a row for other tissue, then one for scar."""
    return np.bincount(levels + len(LEVELS) * is_scar, minlength=2 * len(LEVELS)).reshape(2, -1)


def histogram_of(counts: np.ndarray) -> Histogram:
    return Histogram(LEVELS[None, counts > 0], counts[counts > 0])


def _guessed_scar(prepared: PreparedCase, levels: np.ndarray) -> np.ndarray:
    """The brightest k-means cluster of the smoothed region. Smoothing lets the classes overlap, as true ones do."""
    region = prepared.region
    smooth = np.rint(smoothed_within(levels, region, _GUESS_SMOOTHING_MM / prepared.spacing_mm)[region])
    return smooth > cluster_intensities(smooth, _GUESS_CLUSTERS)[-2:].mean()


def _summarise(prepared: PreparedCase, truth: np.ndarray) -> np.ndarray:
    return class_counts(level_image(prepared, prepared.region), truth[prepared.region])


def _fit(counts_by_case: Sequence[np.ndarray], parameters: TrainingParameters) -> dict[str, Any]:
    counts = np.sum(counts_by_case, axis=0)
    if not counts.any(axis=1).all():
        raise InputError("The training cases must hold both scar and healthy tissue inside the wall.")
    data: dict[str, Any] = {"scar_share": float(counts[1].sum() / counts.sum())}
    for name, histogram in zip(("other", "scar"), map(histogram_of, counts), strict=True):
        start = Mixture.of_members(histogram, fuzzy_membership(histogram, parameters.components), LEAST_VARIANCE)
        mixture = start.refined(histogram, LEAST_VARIANCE)
        arrays = {"weights": mixture.weights, "means": mixture.means, "variances": mixture.covariances}
        data[name] = {key: array.ravel().tolist() for key, array in arrays.items()}
    return data


TRAINER = Trainer("gmm", TrainingParameters, _summarise, _fit, check=ClassMixtures.of_data)
