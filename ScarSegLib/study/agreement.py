"""How well a scar agrees with the true one."""

from dataclasses import dataclass

import numpy as np
import scipy

from ..image.arrays import bounding_box
from ..image.grid import Grid
from ..measures.burden import measure_burden
from ..measures.quantity import quantities_of, quantity


@dataclass(frozen=True)
class Agreement:
    """Dice is None in a healthy heart, and false scar in a scarred one. Distances need scar in both masks."""

    dice: float | None = quantity("Dice", "", 2)
    xor_overlap: float = quantity("XOR overlap", "", 3)
    scar_percent: float = quantity("Scar burden", "% of wall", 1)
    true_scar_percent: float = quantity("True burden", "% of wall", 1)
    burden_error: float = quantity("Burden error", "points", 1)
    scar_ml: float = quantity("Scar volume", "mL", 2)
    true_scar_ml: float = quantity("True volume", "mL", 2)
    volume_error_ml: float = quantity("Volume error", "mL", 2)
    false_scar_ml: float | None = quantity("False scar", "mL", 2)
    surface_distance_mm: float | None = quantity("Mean surface distance", "mm", 1)
    hausdorff_95_mm: float | None = quantity("95 % Hausdorff distance", "mm", 1)


AGREEMENT_MEASURES = quantities_of(Agreement)


def measure_agreement(scar: np.ndarray, truth: np.ndarray, wall: np.ndarray, grid: Grid) -> Agreement:
    found, true = (measure_burden(mask, wall, grid.voxel_ml) for mask in (scar, truth))
    distances = _surface_distances_mm(scar, truth, grid.spacing_mm) if found.scar_ml and true.scar_ml else None
    dice, xor_overlap = overlaps(*(int(np.count_nonzero(mask)) for mask in (scar, truth, scar & truth, wall)))
    return Agreement(
        dice=dice,
        xor_overlap=xor_overlap,
        scar_percent=found.scar_percent,
        true_scar_percent=true.scar_percent,
        burden_error=abs(found.scar_percent - true.scar_percent),
        scar_ml=found.scar_ml,
        true_scar_ml=true.scar_ml,
        volume_error_ml=abs(found.scar_ml - true.scar_ml),
        false_scar_ml=None if true.scar_ml else found.scar_ml,
        surface_distance_mm=None if distances is None else float(distances.mean()),
        hausdorff_95_mm=None if distances is None else float(np.percentile(distances, 95)),
    )


def overlaps(found: int, true: int, both: int, wall: int) -> tuple[float | None, float]:
    """Dice and the XOR overlap, from counts of voxels."""
    return 2 * both / (found + true) if true else None, 1 - (found + true - 2 * both) / wall


def _surface_distances_mm(first: np.ndarray, second: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """From each surface voxel of either mask to the nearest of the other's."""
    box = bounding_box(first | second)
    surfaces = [_surface(mask[box]) for mask in (first, second)]
    shared = surfaces[0] & surfaces[1]
    distances = [np.zeros(2 * np.count_nonzero(shared))]
    for start, target in surfaces, surfaces[::-1]:
        tree = scipy.spatial.KDTree(np.argwhere(target) * spacing_mm, balanced_tree=False)
        distances.append(tree.query(np.argwhere(start & ~shared) * spacing_mm)[0])
    return np.concatenate(distances)


def _surface(mask: np.ndarray) -> np.ndarray:
    padded = np.pad(mask, 1)
    buried = np.logical_and.reduce([np.roll(padded, step, axis) for axis in range(3) for step in (-1, 1)])
    return mask & ~buried[1:-1, 1:-1, 1:-1]
