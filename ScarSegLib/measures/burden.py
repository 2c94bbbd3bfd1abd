"""How much scar there is."""

from dataclasses import dataclass

import numpy as np

from .quantity import quantities_of, quantity

DENSITY_G_PER_ML = 1.05


@dataclass(frozen=True)
class Burden:
    scar_percent: float = quantity("Scar burden", "% of wall", 1)
    scar_ml: float = quantity("Scar volume", "mL", 2)
    scar_g: float = quantity("Scar mass", "g", 2)
    scar_outside_wall_ml: float = quantity("Scar outside wall", "mL", 2)
    wall_ml: float = quantity("Wall volume", "mL", 2)


BURDEN = quantities_of(Burden)


def measure_burden(scar: np.ndarray, wall: np.ndarray, voxel_ml: float) -> Burden:
    """Volume and mass count all scar. The percentage counts only scar in the wall, so trabecular scar is left out."""
    scar_count, wall_count, both_count = (int(np.count_nonzero(mask)) for mask in (scar, wall, scar & wall))
    return Burden(
        scar_percent=100 * both_count / wall_count,
        scar_ml=scar_count * voxel_ml,
        scar_g=scar_count * voxel_ml * DENSITY_G_PER_ML,
        scar_outside_wall_ml=(scar_count - both_count) * voxel_ml,
        wall_ml=wall_count * voxel_ml,
    )
