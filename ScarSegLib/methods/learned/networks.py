"""Small neural networks as plain data, applied with numpy alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from .context import FEATURE_COUNT, FEATURES_VERSION

_LARGEST_WEIGHT = 1e6  # far beyond any that training gives, and far below overflow


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Networks with one hidden layer of rectifiers. The first axis of each array is the network."""

    hidden_weights: np.ndarray  # (networks, features, units)
    hidden_biases: np.ndarray  # (networks, units)
    output_weights: np.ndarray  # (networks, units)
    output_biases: np.ndarray  # (networks,)

    @classmethod
    def of_data(cls, data: Mapping[str, Any]) -> Ensemble:
        if data["features_version"] != FEATURES_VERSION:
            raise ValueError("it was trained on the features of another version of ScarSeg, so upgrade this one")
        arrays = [np.array(data[field.name], float) for field in fields(cls)]
        networks, units = len(arrays[1]), arrays[1].shape[-1]
        shapes = [(networks, FEATURE_COUNT, units), (networks, units), (networks, units), (networks,)]
        if [array.shape for array in arrays] != shapes or not units:
            raise ValueError("its layers do not fit each other")
        if not all((np.abs(array) < _LARGEST_WEIGHT).all() for array in arrays):
            raise ValueError("some of its weights are missing or absurd")
        return cls(*arrays)

    def data(self) -> dict[str, Any]:
        return {"features_version": FEATURES_VERSION, **{name: array.tolist() for name, array in vars(self).items()}}

    def probability(self, features: np.ndarray) -> np.ndarray:
        """The networks' mean, for each row."""
        features = features.astype(float)
        log_odds = [
            (features @ weights + biases).clip(0) @ output_weights + output_bias
            for weights, biases, output_weights, output_bias in zip(*vars(self).values(), strict=True)
        ]
        return 0.5 + 0.5 * np.tanh(np.divide(log_odds, 2)).mean(axis=0)
