"""A result as masks that a reader can change, with the automatic answer kept beside them."""

from __future__ import annotations

import hashlib
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..case.landmarks import OPENINGS, Landmark
from ..image.grid import Grid
from ..image.volume import Volume, grid_around, on_scan
from ..methods.confidence import scar_at
from ..methods.method import Finding
from .scar import Result
from .segments import AUTOMATIC, BLOOD, MANUAL, REFERENCE, SCAR, WALL, SegmentStyle


@dataclass(frozen=True, eq=False)
class Marking:
    """The masks lie on parts of the scan's grid. `automatic` is the record of the result that it started from.

    `inputs` is the `inputs_checksum` of that result's scan and anatomy. `key` stays the same through all corrections.
    """

    automatic: dict[str, Any]
    masks: Mapping[SegmentStyle, Volume]
    probability: Volume | None = None
    sensitivity: float | None = None
    wall_is_edited: bool = False
    inputs: str = ""
    key: str = field(default_factory=lambda: uuid.uuid4().hex[:12])

    @classmethod
    def of(cls, result: Result, inputs: str = "") -> Marking:
        prepared, scar = result.prepared, result.cropped_scar
        masks = {SCAR: scar, WALL: prepared.wall, BLOOD: prepared.cavity, AUTOMATIC: scar}
        if result.finding.reference is not None:
            masks[REFERENCE] = result.finding.reference
        volumes = {style: Volume(mask, prepared.case.grid).trimmed() for style, mask in masks.items()}
        return cls(result.record(), volumes, result.probability, result.parameters.get("sensitivity"), inputs=inputs)

    @property
    def uncorrected(self) -> Volume:
        """The scar at the present sensitivity, without the reader's strokes."""
        if self.probability is None or self.sensitivity in (None, self.automatic["parameters"].get("sensitivity")):
            return self.masks[AUTOMATIC]
        return Volume(scar_at(self.probability.voxels, self.sensitivity or 0), self.probability.grid).trimmed()

    def changes(self) -> dict[str, float]:
        """How much scar the reader added and removed, by any means."""
        grid = grid_around([self.masks[style] for style in (WALL, SCAR, AUTOMATIC)])
        now, before = (self.masks[style].sampled_on(grid) for style in (SCAR, AUTOMATIC))
        parts = {"added_ml": now & ~before, "removed_ml": before & ~now}
        return {key: int(np.count_nonzero(mask)) * grid.voxel_ml for key, mask in parts.items()}


def blank_result(prepared: PreparedCase) -> Result:
    """For a reader who draws the scar from nothing."""
    return Result(prepared, Finding(np.zeros_like(prepared.wall), why_empty="none has been drawn."), MANUAL, {})


def inputs_checksum(scan: Volume, anatomy: Mapping[str, Sequence[Volume]], landmarks: Sequence[Landmark] = ()) -> str:
    """Of the intensities under each role's mask, so it outlasts a new axis order or a move of both together."""
    digest = hashlib.sha256(f"{scan.grid.voxel_ml:.4g}".encode())
    cuts = {one.key: [_cube_at(one.point_mm, scan.grid)] for one in landmarks if one.key and one.key in OPENINGS}
    for role, parts in sorted({**anatomy, **cuts}.items()):
        if (mask := on_scan(scan.grid, parts)).voxels.size:
            values = scan.voxels[scan.grid.box_around([mask.grid])][mask.voxels]
            digest.update(role.encode() + np.sort(values.astype(np.float32)).tobytes())
    return digest.hexdigest()


def _cube_at(point_mm: np.ndarray, grid: Grid) -> Volume:
    box = tuple(slice(index - 1, index + 2) for index in np.rint(grid.indices_at(point_mm)).astype(int).tolist())
    return Volume(np.ones((3, 3, 3), bool), grid.cropped(box))
