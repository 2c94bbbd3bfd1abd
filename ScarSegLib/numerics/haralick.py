"""Haralick's 14 textures and the maximum probability, in a square window round each voxel of a mask.

A window's co-occurrence matrix is symmetric and pools the four directions of its slice. Logarithms are to base 2, and
grey levels count from 0.
"""

import itertools
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..image.arrays import bounding_box

GREY_LEVELS = 8

TEXTURES = (
    "uniformity",
    "contrast",
    "correlation",
    "variance",
    "inverse_difference_moment",
    "sum_average",
    "sum_variance",
    "sum_entropy",
    "entropy",
    "difference_variance",
    "difference_entropy",
    "information_correlation_1",
    "information_correlation_2",
    "maximal_correlation",
    "maximum_probability",
)

# A symmetric matrix is kept as its upper triangle, in which an entry off the diagonal stands for two cells.
_LOW, _HIGH = np.triu_indices(GREY_LEVELS)
_CELLS = np.where(_LOW == _HIGH, 1, 2)
_ENTRY = np.zeros((GREY_LEVELS, GREY_LEVELS), int)
_ENTRY[_LOW, _HIGH] = _ENTRY[_HIGH, _LOW] = np.arange(len(_LOW))


def texture_maps(grey: np.ndarray, mask: np.ndarray, window: int, names: Sequence[str]) -> np.ndarray:
    """One map per name, zero outside the mask. Slices lie along the first axis; only pairs inside the mask count."""
    maps = np.zeros((len(names), *mask.shape), np.float32)
    for index in np.flatnonzero(mask.any(axis=(1, 2))):
        box = bounding_box(mask[index])
        matrices = _Matrices(_pair_counts(grey[index][box], mask[index][box], window))
        for name, texture in zip(names, maps, strict=True):
            texture[index][mask[index]] = getattr(matrices, name)
    return maps


def _pair_counts(grey: np.ndarray, mask: np.ndarray, window: int) -> np.ndarray:
    """One row per voxel of a slice's mask, one column per entry.

    The windows that hold a pair form a rectangle. Marking its corners and summing along both axes fills them all at
    once, so the window's size costs nothing.
    """
    half, shape = window // 2, (mask.shape[0] + window, mask.shape[1] + window, len(_LOW))
    rows, columns = np.nonzero(mask)
    padded = np.pad(np.where(mask, grey, -1), 1, constant_values=-1)
    rises, falls = [], []
    for down, right in (0, 1), (1, 0), (1, 1), (1, -1):
        partner = padded[rows + 1 + down, columns + 1 + right]
        row, column, partner = rows[partner >= 0], columns[partner >= 0], partner[partner >= 0]
        entry = _ENTRY[grey[row, column], partner]
        top, bottom = ((row + offset) * shape[1] * shape[2] + entry for offset in (down, window))
        left, end = ((column + offset) * shape[2] for offset in (max(right, 0), window + min(right, 0)))
        rises += [top + left, bottom + end]
        falls += [top + end, bottom + left]
    marks = np.zeros(shape, np.int16)
    np.add.at(marks.ravel(), np.concatenate(rises), np.int16(1))
    np.subtract.at(marks.ravel(), np.concatenate(falls), np.int16(1))
    for lines in marks, marks.swapaxes(0, 1):
        for before, line in itertools.pairwise(lines):  # several times faster than cumsum
            line += before
    counts = marks[rows + half, columns + half]
    alone = np.flatnonzero(~counts.any(axis=1))  # a voxel with no pair in its window is paired with itself
    counts[alone, _ENTRY.diagonal()[grey[rows[alone], columns[alone]]]] = 1
    return counts


class _Matrices:
    """Many co-occurrence matrices, with one property per texture."""

    def __init__(self, counts: np.ndarray) -> None:
        self._shares = counts / counts.sum(axis=1, keepdims=True)

    @property
    def uniformity(self) -> np.ndarray:
        return self._shares**2 @ (1 / _CELLS)

    @property
    def contrast(self) -> np.ndarray:
        return self._mean((_HIGH - _LOW) ** 2)

    @property
    def correlation(self) -> np.ndarray:
        """1 where the window is flat."""
        return 1 - self.contrast / (2 * self.variance).clip(1e-9)

    @property
    def variance(self) -> np.ndarray:
        return (self.sum_variance + self.contrast) / 4

    @property
    def inverse_difference_moment(self) -> np.ndarray:
        return self._mean(1 / (1 + (_HIGH - _LOW) ** 2))

    @property
    def sum_average(self) -> np.ndarray:
        return self._mean(_HIGH + _LOW)

    @property
    def sum_variance(self) -> np.ndarray:
        return self._mean((_HIGH + _LOW) ** 2) - self.sum_average**2

    @property
    def sum_entropy(self) -> np.ndarray:
        return _entropy(self._distribution(_HIGH + _LOW))

    @cached_property
    def entropy(self) -> np.ndarray:
        return _entropy(self._shares) + self._mean(np.log2(_CELLS))

    @property
    def difference_variance(self) -> np.ndarray:
        return self.contrast - self._mean(_HIGH - _LOW) ** 2

    @property
    def difference_entropy(self) -> np.ndarray:
        return _entropy(self._distribution(_HIGH - _LOW))

    @property
    def information_correlation_1(self) -> np.ndarray:
        return -self._mutual_information / _entropy(self._marginal).clip(1e-9)

    @property
    def information_correlation_2(self) -> np.ndarray:
        return np.sqrt(1 - np.exp(-2 * self._mutual_information))

    @property
    def maximal_correlation(self) -> np.ndarray:
        """Haralick's Q is similar to the square of this symmetric matrix, whose eigenvalues are far quicker to find."""
        scale = 1 / np.sqrt(self._marginal.clip(1e-30))
        symmetric = (self._shares / _CELLS)[:, _ENTRY] * scale[:, :, None] * scale[:, None]
        return np.sort(np.abs(np.linalg.eigvalsh(symmetric)), axis=1)[:, -2]

    @property
    def maximum_probability(self) -> np.ndarray:
        return (self._shares / _CELLS).max(axis=1)

    @cached_property
    def _marginal(self) -> np.ndarray:
        return (self._distribution(_LOW) + self._distribution(_HIGH)) / 2

    @cached_property
    def _mutual_information(self) -> np.ndarray:
        return (2 * _entropy(self._marginal) - self.entropy).clip(0)

    def _mean(self, by_entry: np.ndarray) -> np.ndarray:
        return self._shares @ by_entry.astype(float)

    def _distribution(self, by_entry: np.ndarray) -> np.ndarray:
        return self._mean(by_entry[:, None] == np.arange(by_entry.max() + 1))


def _entropy(shares: np.ndarray) -> np.ndarray:
    return -np.einsum("ij,ij->i", shares, np.log2(shares.clip(1e-30)))
