"""How much scar there is."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

DENSITY_G_PER_ML = 1.05


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str
    decimals: int

    def format(self, value: float) -> str:
        return f"{value:.{self.decimals}f} {self.unit}"


def _measure(title: str, unit: str, decimals: int) -> Any:
    return field(metadata={"measure": Measure(title, unit, decimals)})


@dataclass(frozen=True)
class Burden:
    scar_percent: float = _measure("Scar burden", "% of wall", 1)
    scar_ml: float = _measure("Scar volume", "mL", 2)
    scar_g: float = _measure("Scar mass", "g", 2)
    scar_outside_wall_ml: float = _measure("Scar outside wall", "mL", 2)
    wall_ml: float = _measure("Wall volume", "mL", 2)


MEASURES: dict[str, Measure] = {entry.name: entry.metadata["measure"] for entry in fields(Burden)}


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
