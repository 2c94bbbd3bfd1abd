"""A U-Net (Ronneberger et al., 2015), applied with matrix products alone.

Arrays are [slice, row, column, channel], and a layer's kernel is [slice, row, column, input, output].
"""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Weights = Mapping[str, np.ndarray]  # "<layer>.kernel" and "<layer>.bias"
LEVELS = 4


def wiring[Array](values: Array, layer: Callable[[str, Array], Array], add: Callable[[Array, Array], Array]) -> Array:
    """The order of the layers, which training shares. Each level begins by halving the resolution."""
    skipped = []
    for level in range(LEVELS):
        values = layer(f"down{level}", layer(f"halve{level}", values))
        if level:  # a second would cost too much at the finest level
            values = layer(f"again{level}", values)
        skipped.append(values)
    for level in reversed(range(LEVELS - 1)):
        values = layer(f"up{level}", add(skipped[level], layer(f"double{level}", values)))
    return layer("scores", values)


def probabilities(image: np.ndarray, weights: Weights) -> np.ndarray:
    """Of each class, at half the resolution. Sides that are halved must be multiples of 2 ** LEVELS."""

    def layer(name: str, values: np.ndarray) -> np.ndarray:
        operation = _halved if name.startswith("halve") else _doubled if name.startswith("double") else _convolved
        values = operation(values, weights[f"{name}.kernel"].astype(np.float32))
        values += weights[f"{name}.bias"].astype(np.float32)
        return values if name == "scores" else np.maximum(values, 0, out=values)

    scores = wiring(image.astype(np.float32)[..., None], layer, np.add)
    scores -= scores.max(axis=-1, keepdims=True)
    np.exp(scores.clip(-30, None, out=scores), out=scores)  # numbers near underflow are very slow to multiply
    scores /= scores.sum(axis=-1, keepdims=True)
    return scores


def _convolved(values: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """One slice at a time, so that its unrolled neighbourhoods stay in the cache and serve each slice that it meets."""
    depth, side, _, inputs, outputs = kernel.shape
    slices, rows, columns, _ = values.shape
    padded = np.pad(values, [(0, 0), (side // 2,) * 2, (side // 2,) * 2, (0, 0)]).reshape(slices, rows + side - 1, -1)
    windows = sliding_window_view(padded, (side, side * inputs), (1, 2))[:, :, ::inputs]
    matrices = kernel.reshape(depth, -1, outputs)
    result = np.zeros((slices, rows * columns, outputs), np.float32)
    for index, window in enumerate(windows):
        unrolled = window.reshape(rows * columns, -1)
        for tap, matrix in enumerate(matrices):
            if 0 <= (target := index + depth // 2 - tap) < slices:
                result[target] += unrolled @ matrix
    return result.reshape(slices, rows, columns, outputs)


def _halved(values: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    shape = [size // step for size, step in zip(values.shape[:3], kernel.shape[:3], strict=True)]
    blocks = values.reshape(*(size for pair in zip(shape, kernel.shape[:3], strict=True) for size in pair), -1)
    return np.tensordot(blocks.transpose(0, 2, 4, 1, 3, 5, 6), kernel, 4)


def _doubled(values: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    blocks = np.tensordot(values, kernel, (3, 3)).transpose(0, 3, 1, 4, 2, 5, 6)
    return blocks.reshape(*np.multiply(values.shape[:3], kernel.shape[:3]), -1)
