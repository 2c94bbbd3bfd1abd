"""Gaussian mixtures, fitted to a histogram by expectation-maximisation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .histogram import Histogram

_MOST_ROUNDS = 500
_LEAST_GAIN = 1e-5  # in log-likelihood per sample
_FUZZY_LEAST_GAIN = 1e-3  # as a share of the objective


@dataclass(frozen=True, eq=False)
class Mixture:
    """The first axis of each array is the component. Points are columns, with one row per feature."""

    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray

    @classmethod
    def of_members(cls, histogram: Histogram, membership: np.ndarray, least_variance: float) -> Mixture:
        """The likeliest mixture if each point belongs to each component (row) by that share. Empty ones are dropped."""
        return cls._of_moments((membership * histogram.counts) @ _powers(histogram.points).T, least_variance)

    def refined(self, histogram: Histogram, least_variance: float) -> Mixture:
        powers, shares = _powers(histogram.points), histogram.counts / histogram.counts.sum()
        mixture, before = self, -np.inf
        for _ in range(_MOST_ROUNDS):
            logs = mixture._coefficients() @ powers
            top = logs.max(axis=0)
            logs -= top
            densities = np.exp(np.maximum(logs, -50, out=logs), out=logs)  # numbers near underflow are very slow
            total = densities.sum(axis=0)
            likelihood = shares @ (top + np.log(total))
            if likelihood - before < _LEAST_GAIN:
                break
            mixture = self._of_moments(densities @ (powers * (shares / total)).T, least_variance)
            before = likelihood
        return mixture

    def component_logs(self, points: np.ndarray) -> np.ndarray:
        """log(weight x density), one row per component."""
        return self._coefficients() @ _powers(points)

    def log_density(self, points: np.ndarray) -> np.ndarray:
        return np.logaddexp.reduce(self.component_logs(points))

    @classmethod
    def _of_moments(cls, moments: np.ndarray, least_variance: float) -> Mixture:
        moments = moments[moments[:, 0] > 1e-12]
        size = round(moments.shape[1] ** 0.5)
        expected = moments.reshape(-1, size, size) / moments[:, :1, None]
        means = expected[:, 0, 1:]
        variances, axes = np.linalg.eigh(expected[:, 1:, 1:] - means[:, :, None] * means[:, None])
        covariances = (axes * np.maximum(variances, least_variance)[:, None]) @ axes.transpose(0, 2, 1)
        return cls(moments[:, 0] / moments[:, 0].sum(), means, covariances)

    def _coefficients(self) -> np.ndarray:
        """A component's log is a quadratic in the point: these are its factors of `_powers`."""
        count, features = self.means.shape
        offsets = np.empty((count, features, 1 + features))
        offsets[:, :, 0], offsets[:, :, 1:] = -self.means, np.eye(features)
        factors = -0.5 * offsets.transpose(0, 2, 1) @ np.linalg.solve(self.covariances, offsets)
        factors[:, 0, 0] += np.log(self.weights) - 0.5 * np.linalg.slogdet(2 * np.pi * self.covariances)[1]
        return factors.reshape(count, -1)


def fuzzy_membership(histogram: Histogram, clusters: int) -> np.ndarray:
    """Fuzzy c-means with m = 2 on one feature, started from evenly spaced quantiles. One row per cluster."""
    (values,), counts = histogram.points, histogram.counts
    quantiles = np.searchsorted(np.cumsum(counts), (np.arange(clusters) + 0.5) / clusters * counts.sum())
    centres, before = values[np.unique(quantiles)], np.inf
    for _ in range(_MOST_ROUNDS):
        closeness = 1 / ((values - centres[:, None]) ** 2 + 1e-12)
        total = closeness.sum(axis=0)
        membership, objective = closeness / total, counts @ (1 / total)
        if objective > (1 - _FUZZY_LEAST_GAIN) * before:
            break
        pull = membership**2 * counts
        centres, before = pull @ values / pull.sum(axis=1), objective
    return membership


def _powers(points: np.ndarray) -> np.ndarray:
    """Every product of two of 1 and the features."""
    terms = np.vstack([np.ones(points.shape[1]), points])
    return (terms[:, None] * terms).reshape(-1, points.shape[1])
