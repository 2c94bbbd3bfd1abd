"""The scar's connected parts."""

from __future__ import annotations

import numpy as np

from ..volume import Volume


def label_lesions(scar: np.ndarray) -> np.ndarray:
    """Numbered from 1 by falling size. Voxels that touch at a corner are one lesion, as a thin wall is a staircase."""
    from scipy import ndimage

    labels, count = ndimage.label(scar, np.ones((3, 3, 3)))
    order = np.argsort(-np.bincount(labels[scar], minlength=count + 1)[1:], kind="stable")
    return np.r_[0, order.argsort() + 1].astype(np.int32)[labels]


def lesion_points_mm(scar: Volume) -> list[np.ndarray]:
    """For each lesion, largest first, the voxel whose three planes show the most of it."""
    from scipy import ndimage

    points = []
    for indices in ndimage.value_indices(label_lesions(scar.voxels), ignore_value=0).values():
        areas = [np.bincount(index)[index] / size for index, size in zip(indices, scar.grid.spacing_mm)]
        best = np.sum(areas, axis=0).argmax()
        points.append((scar.grid.affine @ [*(index[best] for index in indices), 1])[:3])
    return points
