"""One object from the method's answer through every correction."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..case.chambers import CHAMBERS
from ..case.cropping import CONTEXT_MM, without_unknown
from ..errors import InputError
from ..image.grid import Grid
from ..image.segment_style import SegmentStyle
from ..image.volume import Volume, grid_around, union_on
from ..measures.burden import Burden, measure_burden
from ..measures.heart import Heart
from ..measures.rv_insertion import oriented_by
from ..methods.confidence import SensitivityParameters, scar_at
from .lesion_tool import toggled_lesion
from .record import Record, Status
from .segments import AUTOMATIC_SCAR, BLOOD, PINNED, REFERENCE, SCAR, WALL

_MOST_PLAUSIBLE_PERCENT = 75
_MOST_PLAUSIBLE_BLOOD_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Scar:
    """A correction returns a new one. `automatic` is the record of what the method found, and `now` follows the masks.

    `masks` lie on parts of the scan's grid, each without the empty space around it.
    """

    automatic: Record
    masks: Mapping[SegmentStyle, Volume]
    probability: Volume | None = None
    sensitivity: float | None = None  # at which the probability is cut now
    wall_is_edited: bool = False
    inputs: str = ""  # the `fingerprint` of the scan and the anatomy as the reader has them
    key: str = field(default_factory=lambda: uuid.uuid4().hex[:12])  # the same through all corrections
    remarks: tuple[str, ...] = ()  # warnings about where it is held now
    found_in: PreparedCase | None = None  # a stored scar has none

    # What it measures

    @cached_property
    def now(self) -> Record:
        if not self.masks[WALL].voxels.size:
            raise InputError("The measured wall was erased. Apply again.")
        scar, wall, uncorrected = self._sampled(self.masks[SCAR], self.masks[WALL], self.uncorrected)
        is_edited = {"scar": not np.array_equal(scar, uncorrected), "wall": self.wall_is_edited}
        cut = {} if self.sensitivity is None else {"sensitivity": self.sensitivity}
        record = replace(
            self.automatic,
            parameters={**self.automatic.parameters, **cut},
            notes=self.automatic.notes + self.remarks,
            edited=tuple(part for part in is_edited if is_edited[part]),
        )
        if record.message and not is_edited["scar"]:
            return record
        if record.message:
            overruled = f"The automatic method could not judge this scan. {record.message}"
            record = replace(record, message=None, notes=(overruled, *record.notes))
        burden = measure_burden(scar, wall, self._grid.voxel_ml)
        is_methods_doing = record.doubt or not record.edited
        return replace(record, burden=burden, doubt=self._doubt(burden) if is_methods_doing else None)

    @cached_property
    def uncorrected(self) -> Volume:
        """The scar at the present sensitivity, without the reader's strokes."""
        if self.probability is None or self.sensitivity in (None, self.automatic.sensitivity):
            return self.masks[AUTOMATIC_SCAR]
        return Volume(scar_at(self.probability.voxels, self.sensitivity or 0), self.probability.grid).trimmed()

    @cached_property
    def changes_ml(self) -> tuple[float, float]:
        """How much scar the reader added and removed, by any means."""
        now, before = self._sampled(self.masks[SCAR], self.masks[AUTOMATIC_SCAR])
        added, removed = (int(np.count_nonzero(mask)) for mask in (now & ~before, before & ~now))
        return added * self._grid.voxel_ml, removed * self._grid.voxel_ml

    @property
    def region(self) -> Volume:
        """Where scar is sought."""
        parts = [WALL, BLOOD] if CHAMBERS[self.automatic.chamber].has_trabecular_scar else [WALL]
        return Volume(union_on(self._grid, [self.masks[part] for part in parts]), self._grid)

    def heart_in(self, scan: Volume) -> Heart:
        """For `examine`. `scan` must reach as far as any scar that the reader has drawn beyond the case's crop."""
        prepared, case = self.prepared, self.prepared.case
        drawn = [mask.grid for mask in (self.masks[SCAR], self.masks[WALL]) if mask.voxels.size]
        around = scan.grid.cropped(scan.grid.box_around(drawn, CONTEXT_MM))
        crop = scan.cropped(scan.grid.box_around([case.grid, around]))
        scar, wall, blood = (self.masks[part].sampled_on(crop.grid) for part in (SCAR, WALL, BLOOD))
        remote = case.anatomy.parts("remote")
        heart = Heart(
            case.chamber,
            scan.whole_grid,
            crop.grid,
            without_unknown(crop)[0],
            scar,
            wall,
            blood & ~wall,
            self.automatic.wall or prepared.wall_origin,
            case.landmarks,
            union_on(crop.grid, remote) if remote else None,
            prepared.mouths_mm,
        )
        return oriented_by(heart, case.right_ventricle)

    # Corrections

    def with_voxels(self, mask: Volume) -> Self:
        """As after a stroke."""
        return replace(self, masks={**self.masks, SCAR: mask.trimmed()})

    def with_sensitivity(self, sensitivity: float) -> Self:
        """The probability cut again. Voxels that the reader has changed stay as the reader left them."""
        if self.probability is None or self.sensitivity is None:
            raise InputError("This result has no probabilities, so its sensitivity cannot be changed.")
        chosen = SensitivityParameters.parse({"sensitivity": sensitivity}).sensitivity
        pinned = self.masks.get(PINNED, Volume.empty())
        scar, uncorrected, kept = self._sampled(self.masks[SCAR], self.uncorrected, pinned)
        kept |= scar != uncorrected
        cut = np.where(kept, scar, scar_at(self.probability.sampled_on(self._grid), chosen))
        masks = {SCAR: Volume(cut, self._grid).trimmed(), PINNED: Volume(kept, self._grid).trimmed()}
        return replace(self, masks={**self.masks, **masks}, sensitivity=chosen)

    def reset(self) -> Self:
        """Back to the automatic scar."""
        masks = {**self.masks, SCAR: self.masks[AUTOMATIC_SCAR], PINNED: Volume.empty()}
        return replace(self, masks=masks, sensitivity=self.automatic.sensitivity)

    def toggled_at(self, point_mm: np.ndarray, scan: Volume) -> Self:
        """Without the lesion at the point, or with the enhancement that is there."""
        image = scan.cropped(scan.grid.box_around([self._grid]))
        region, scar = (mask.sampled_on(image.grid) for mask in (self.region, self.masks[SCAR]))
        return self.with_voxels(Volume(toggled_lesion(image, region, scar, point_mm), image.grid))

    def confined(self, let_in: Volume) -> Self:
        """Without what lies beyond both its region and `let_in`."""
        scar = self.masks[SCAR]
        kept = scar.voxels & union_on(scar.grid, [self.region, let_in])
        return self if np.array_equal(kept, scar.voxels) else self.with_voxels(Volume(kept, scar.grid))

    # As docs/python.md describes it

    @property
    def scar(self) -> Volume:
        return replace(self._on_whole_scan(SCAR), made_by=frozenset([self.method]))

    @property
    def wall(self) -> Volume:
        return self._on_whole_scan(WALL)

    @property
    def reference(self) -> Volume | None:
        return self._on_whole_scan(REFERENCE) if REFERENCE in self.masks else None

    @cached_property
    def heart(self) -> Heart:
        return self.heart_in(self.prepared.case.crop)

    @property
    def status(self) -> Status:
        return self.now.status

    @property
    def message(self) -> str | None:
        return self.now.message

    @property
    def burden(self) -> Burden | None:
        return self.now.burden

    @property
    def method(self) -> str:
        return self.now.method

    @property
    def parameters(self) -> Mapping[str, Any]:
        return self.now.parameters

    @property
    def details(self) -> Mapping[str, Any]:
        return self.now.details

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.now.warnings

    def record(self) -> dict[str, Any]:
        return self.now.as_json()

    # In its case

    @property
    def prepared(self) -> PreparedCase:
        if self.found_in is None:
            raise InputError("This scar was opened without its scan.")
        return self.found_in

    @property
    def cropped_scar(self) -> np.ndarray:
        return self.masks[SCAR].sampled_on(self.prepared.case.grid)

    def _on_whole_scan(self, part: SegmentStyle) -> Volume:
        grid = self.prepared.case.scan_grid
        return Volume(self.masks[part].sampled_on(grid).view(np.uint8), grid)

    @cached_property
    def _grid(self) -> Grid:
        return grid_around([*self.masks.values(), self.probability or Volume.empty()])

    def _sampled(self, *masks: Volume) -> list[np.ndarray]:
        return [mask.sampled_on(self._grid) for mask in masks]

    def _doubt(self, burden: Burden) -> str | None:
        """A published method is run as published, even where its assumptions fail; the result must then say so."""
        blood = self.masks[BLOOD]
        taken = self.masks[SCAR].sampled_on(blood.grid) & blood.voxels
        if np.count_nonzero(taken) > _MOST_PLAUSIBLE_BLOOD_SHARE * np.count_nonzero(blood.voxels):
            return "Do not trust these numbers: the method took much of the blood pool for scar."
        if burden.scar_percent > _MOST_PLAUSIBLE_PERCENT:
            return "Do not trust these numbers: the method took nearly all of the wall for scar."
        return None


Result = Scar  # its name in the Python API
