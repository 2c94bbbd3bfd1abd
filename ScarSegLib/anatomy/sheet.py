"""Pooling along a thin shape, without leaking across its borders."""

import numpy as np
import scipy

_MOVING_SHARE = 0.8  # of a voxel's value in each step of diffusion; with all of it, a chequerboard would never fade


class Sheet:
    """A mask's voxels and how they touch. Values have one row for each voxel, in the order of `array[mask]`."""

    def __init__(self, mask: np.ndarray, spacing_mm: np.ndarray) -> None:
        padded = np.pad(mask, 1)
        voxels = np.flatnonzero(padded)
        own = np.arange(len(voxels), dtype=np.int32)
        numbers = np.full(padded.size, -1, np.int32)
        numbers[voxels] = own
        strides = np.array([padded[0].size, padded.shape[2], 1])
        neighbours = numbers[voxels[:, None] + np.r_[strides, -strides, 0]]
        neighbours = np.where(neighbours < 0, own[:, None], neighbours)
        self._step_mm2 = _MOVING_SHARE / float(np.sum(spacing_mm**-2.0))
        shares = np.array([*np.tile(self._step_mm2 / 2 / spacing_mm**2, 2), 1 - _MOVING_SHARE], np.float32)
        rows = np.arange(len(own) + 1, dtype=np.int32) * len(shares)
        self._step = scipy.sparse.csr_matrix(
            (np.tile(shares, len(own)), neighbours.ravel(), rows), (len(own), len(own))
        )

    def pooled(self, values: np.ndarray, blur_mm: float) -> np.ndarray:
        """The values after diffusion within the mask, as far as a Gaussian of that SD would spread them."""
        values = values.astype(np.float32)
        steps, rest = divmod(blur_mm**2 / self._step_mm2, 1)
        for _ in range(int(steps)):
            values = self._step @ values
        return values + rest * (self._step @ values - values)

    def weighted_mean(self, values: np.ndarray, weights: np.ndarray, blur_mm: float) -> np.ndarray:
        return self.pooled(values * weights, blur_mm) / self.pooled(weights, blur_mm)
