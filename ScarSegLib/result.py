"""The scar, its burden, and what is needed to repeat it."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np

from .anatomy.prepare import PreparedCase
from .measures.burden import DENSITY_G_PER_ML, Burden
from .version import __version__
from .volume import Volume

FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True, eq=False)
class Result:
    prepared: PreparedCase
    cropped_scar: np.ndarray
    burden: Burden
    method: str
    parameters: dict[str, Any]
    details: dict[str, Any]
    warnings: tuple[str, ...]

    @property
    def scar(self) -> Volume:
        """0/1 on the scan's own grid."""
        return self.prepared.case.on_scan_grid(self.cropped_scar)

    @property
    def wall(self) -> Volume:
        """The wall that the percentage is of, 0/1 on the scan's own grid."""
        return self.prepared.case.on_scan_grid(self.prepared.wall)

    def record(self) -> dict[str, Any]:
        """Everything but the voxels, as stored in result.json and in a Slicer scene. It names no file."""
        case = self.prepared.case
        return {
            "format_version": FORMAT_VERSION,
            "scarseg_version": __version__,
            "chamber": case.chamber.key,
            "method": self.method,
            "parameters": self.parameters,
            "headline": case.chamber.headline,
            **dataclasses.asdict(self.burden),
            "wall": dataclasses.asdict(self.prepared.wall_origin),
            "spacing_mm": case.scan_grid.spacing_mm[::-1].tolist(),
            "density_g_per_ml": DENSITY_G_PER_ML,
            "details": self.details,
            "warnings": list(self.warnings),
            "input_sha256": case.fingerprint(),
        }
