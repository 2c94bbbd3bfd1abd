"""Filters that treat a stack slice by slice, since its slices do not line up, and a 3D scan as one piece."""

import numpy as np
import scipy

from ..image.grid import stack_axis


def blurred(values: np.ndarray, spacing_mm: np.ndarray, sd_mm: float) -> np.ndarray:
    """In double precision, so that the order of the axes cannot tip a voxel over a threshold."""
    return scipy.ndimage.gaussian_filter(values, sd_mm / spacing_mm * in_plane(spacing_mm), output=float, truncate=3)


def in_plane(spacing_mm: np.ndarray) -> np.ndarray:
    """For each axis, whether neighbouring voxels along it were scanned together."""
    return np.arange(3) != stack_axis(spacing_mm)


def faces_in_plane(spacing_mm: np.ndarray) -> np.ndarray:
    """A voxel and its neighbours, as a structure for scipy."""
    return scipy.ndimage.generate_binary_structure(3, 1)[
        tuple(slice(None) if joined else slice(1, 2) for joined in in_plane(spacing_mm))
    ]


def steps_in_plane_mm(spacing_mm: np.ndarray) -> np.ndarray:
    """For a distance transform that never leaves a stack's slice."""
    return np.where(in_plane(spacing_mm), spacing_mm, 1e3)


def percentile_by_level(values: np.ndarray, levels: np.ndarray, percent: float) -> np.ndarray:
    """For each value, that percentile of the values at its level."""
    ordered = values[np.lexsort((values, levels))]
    counts = np.bincount(levels)
    return ordered[(np.cumsum(counts) - counts + (counts - 1) * percent / 100).astype(int)[levels]]


def slopes_per_mm(values: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """The gradient, with its components along the first axis; in a stack, only those within the slice."""
    axes = np.flatnonzero(in_plane(spacing_mm) & np.greater(values.shape, 1)).tolist()
    return np.array([np.gradient(values, spacing_mm[axis], axis=axis) for axis in axes])
