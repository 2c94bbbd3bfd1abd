"""The labels of a file that were not chosen for the wall."""

import numpy as np
import scipy

from ..image.arrays import enclosed_by, padded_box
from ..image.grid import stack_axis

_MOSTLY = 0.7


def check_no_label_forgotten(labels: np.ndarray, wall: np.ndarray, spacing_mm: np.ndarray, warnings: list[str]) -> None:
    """In a label file, an infarct's label is cut out of the muscle's. A wall without it would show no scar."""
    others = np.unique(labels[(labels != 0) & ~wall])
    if len(others) < 2:
        return
    enclosed = labels[enclosed_by(wall)]
    blood = labels == max(others, key=lambda label: np.count_nonzero(enclosed == label))
    for label in others:
        part = labels == label
        on_wall, on_blood = (_share_of_faces(part, mask) for mask in (wall, blood))
        touches_as_scar = on_wall > 0.15 and on_blood < 0.55 and (on_blood > 0.05 or on_wall > 0.7)
        if touches_as_scar and not (part & blood).any() and _lies_in_wall(part, wall, blood, spacing_mm):
            warnings.append(
                f"Do not trust these numbers if label {label:g} is scar: it lies in the wall, but was not chosen."
            )


def _share_of_faces(mask: np.ndarray, neighbour: np.ndarray) -> float:
    """How much of the mask's surface lies against the other."""
    inside, beside = (np.pad(each[padded_box(mask)], 1) for each in (mask, neighbour))
    faces = [np.roll(inside, step, axis) & ~inside for axis in range(3) for step in (-1, 1)]
    return float(np.count_nonzero(beside & faces) / np.count_nonzero(faces))


def _lies_in_wall(part: np.ndarray, wall: np.ndarray, blood: np.ndarray, spacing_mm: np.ndarray) -> bool:
    """Another chamber reaches further from the blood than the wall does or, in a stack, into other slices."""
    box = padded_box(part | wall | blood)
    steps_mm = [1000 if axis == stack_axis(spacing_mm) else step_mm for axis, step_mm in enumerate(spacing_mm)]
    away_mm = scipy.ndimage.distance_transform_edt(~blood[box], steps_mm)
    depths_mm = away_mm[wall[box] & (away_mm < 1000)]
    return bool(depths_mm.size and (away_mm[part[box]] <= np.percentile(depths_mm, 99)).mean() > _MOSTLY)
