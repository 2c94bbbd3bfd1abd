"""From labelled cases to the networks. Only this needs scikit-learn."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...anatomy.prepare import PreparedCase
from ...errors import InputError
from ..model import Trainer
from ..parameters import Parameters, parameter
from .context import context_features
from .first_look import first_look
from .networks import Ensemble

_MOST_OF_A_KIND = 3000  # voxels kept of each case
_SUSPECT = 0.05  # by `auto`'s probability
_DRAWS = 75_000  # for each network, however many cases there are
_MOST_CASE_WEIGHT = 4.0
_SCAR_WEIGHT = 1.4  # Dice is greatest at a cut below even odds
_FULL_JITTER_CASES = 8  # up to this many, the noise added to a feature equals its own spread
_LEAST_SD = 0.02  # of a feature; they all span about 1
_NETWORK = {"hidden_layer_sizes": (64,), "alpha": 0.05, "batch_size": 512, "learning_rate_init": 0.003, "max_iter": 10}


@dataclass(frozen=True)
class TrainingParameters(Parameters):
    networks: int = parameter(10, "Networks", "How many are averaged. Fewer train faster, and vary more.", 1, 50)


@dataclass(frozen=True, eq=False)
class Examples:
    """Some of one case's voxels. `shares` is the share of its candidates that each stands for."""

    features: np.ndarray
    is_scar: np.ndarray
    shares: np.ndarray


def examples_of(prepared: PreparedCase, truth: np.ndarray) -> Examples:
    """Scar and its lookalikes can be rare, so each kind of voxel is sampled by itself."""
    look, rng = first_look(prepared), np.random.default_rng(0)
    candidates, suspect = look.candidates, look.assessment.probability > _SUSPECT
    shares = np.zeros(truth.shape)
    for kind in truth, ~truth & suspect, ~truth & ~suspect:
        voxels = np.flatnonzero(kind & candidates)
        if kept := min(len(voxels), _MOST_OF_A_KIND):
            shares.flat[rng.choice(voxels, kept, replace=False)] = len(voxels) / kept / np.count_nonzero(candidates)
    chosen = shares > 0
    return Examples(context_features(look, chosen), truth[chosen], shares[chosen])


def fit(cases: Sequence[Examples], parameters: TrainingParameters) -> dict[str, Any]:
    features, is_scar = np.vstack([case.features for case in cases]), np.hstack([case.is_scar for case in cases])
    if is_scar.all() or not is_scar.any():
        raise InputError("The training cases must hold both scar and healthy tissue inside the wall.")
    chances = _chances(cases) * np.where(is_scar, _SCAR_WEIGHT, 1)
    mean, sd = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float).clip(_LEAST_SD)
    # The fewer the cases, the less a network may lean on fine differences between features.
    jitter_sd = min(_FULL_JITTER_CASES / len(cases), 1)
    networks = []
    for seed in range(parameters.networks):
        rng = np.random.default_rng(seed)
        drawn = rng.choice(len(chances), _DRAWS, p=chances / chances.sum())
        inputs = (features[drawn] - mean) / sd + rng.normal(0, jitter_sd, (_DRAWS, len(sd)))
        networks.append(fit_network(inputs.astype(np.float32), is_scar[drawn], seed))
    return ensemble_of(networks, mean, sd).data()


def fit_network(inputs: np.ndarray, is_scar: np.ndarray, seed: int) -> Any:
    network = _classifier()(**_NETWORK, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Maximum iterations")  # stopping early is meant
        network.fit(inputs, is_scar)
    # scikit-learn swallows Ctrl+C, and returns a half-trained network.
    if network.n_iter_ < _NETWORK["max_iter"]:
        raise KeyboardInterrupt
    return network


def ensemble_of(networks: Sequence[Any], mean: np.ndarray, sd: np.ndarray) -> Ensemble:
    """scikit-learn's networks, with the scaling of their inputs folded into the first layer."""
    weights = np.array([network.coefs_[0] for network in networks], float) / sd[:, None]
    return Ensemble(
        weights,
        np.array([network.intercepts_[0] for network in networks], float) - mean @ weights,
        np.array([network.coefs_[1][:, 0] for network in networks], float),
        np.array([network.intercepts_[1][0] for network in networks], float),
    )


def _chances(cases: Sequence[Examples]) -> np.ndarray:
    """A voxel matters more in a small scar than in a large one, as it does to a patient's Dice."""
    burdens = np.array([case.shares[case.is_scar].sum() for case in cases])
    usual = burdens[burdens > 0].mean()
    weights = [min(usual / burden, _MOST_CASE_WEIGHT) if burden else 1 for burden in burdens]
    return np.hstack([weight * case.shares for weight, case in zip(weights, cases, strict=True)])


def _classifier() -> Any:
    try:
        from sklearn.neural_network import MLPClassifier
    except ImportError as error:
        raise InputError(
            "Training the method learned needs scikit-learn. Install it with 'pip install scikit-learn' or, in "
            "Slicer's Python console, with slicer.util.pip_install('scikit-learn'). Using a model does not need it."
        ) from error
    return MLPClassifier


TRAINER = Trainer(
    "learned", TrainingParameters, examples_of, fit, check=Ensemble.of_data, folds=5, check_installed=_classifier
)
