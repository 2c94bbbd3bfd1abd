"""Growing and smoothing that stay within a region."""

import numpy as np
import scipy


def grown_from(seeds: np.ndarray, through: np.ndarray, slice_axis: int | None = None) -> np.ndarray:
    """The seeds and what they reach from face to face; with `slice_axis`, without leaving their slice."""
    neighbours = scipy.ndimage.generate_binary_structure(3, 1)
    if slice_axis is not None:
        np.moveaxis(neighbours, slice_axis, 0)[[0, 2]] = False
    labels, count = scipy.ndimage.label(seeds | through, neighbours)
    return (np.bincount(labels[seeds], minlength=count + 1) > 0)[labels]


def smoothed_within(values: np.ndarray, region: np.ndarray, sd_voxels: np.ndarray) -> np.ndarray:
    """A Gaussian mean of the region's values, into which nothing leaks from outside."""
    total, weight = (scipy.ndimage.gaussian_filter(part, sd_voxels, output=float) for part in (values * region, region))
    return total / weight.clip(1e-6)
