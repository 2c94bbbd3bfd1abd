"""The scar, its burden, and what is needed to repeat it."""

from __future__ import annotations

import dataclasses
from functools import cached_property
from typing import Any

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..errors import InputError
from ..image.volume import Volume
from ..measures.burden import DENSITY_G_PER_ML, MEASURES, Burden, measure_burden
from ..measures.heart import MarkedHeart
from ..measures.rv_insertion import oriented_by
from ..methods.confidence import RANGE_SENSITIVITIES, SensitivityParameters, scar_at
from ..methods.method import Finding
from ..methods.model import Model
from ..version import __version__

FORMAT_VERSION = 1

OK, NOT_ASSESSABLE, FAILED = "ok", "not assessable", "failed"
# How a warning that explains an empty result begins.
NO_SCAR = "No scar found"

_MOST_PLAUSIBLE_PERCENT = 75
_MOST_PLAUSIBLE_BLOOD_SHARE = 0.05


@dataclasses.dataclass(frozen=True, eq=False)
class Result:
    """If the scan is not assessable, `message` says why, the scar is empty and there is no burden."""

    prepared: PreparedCase
    finding: Finding
    method: str
    parameters: dict[str, Any]
    model: Model | None = None
    message: str | None = None

    @property
    def status(self) -> str:
        return NOT_ASSESSABLE if self.message else OK

    @property
    def cropped_scar(self) -> np.ndarray:
        return self.finding.scar

    @property
    def details(self) -> dict[str, Any]:
        return self.finding.details

    @property
    def scar(self) -> Volume:
        """0/1 on the scan's own grid."""
        return dataclasses.replace(self.prepared.case.on_scan_grid(self.cropped_scar), made_by=frozenset([self.method]))

    @property
    def wall(self) -> Volume:
        """The wall that the percentage is of, 0/1 on the scan's own grid."""
        return self.prepared.case.on_scan_grid(self.prepared.wall)

    @property
    def reference(self) -> Volume | None:
        """The tissue that a threshold was taken from, 0/1 on the scan's own grid."""
        return None if self.finding.reference is None else self.prepared.case.on_scan_grid(self.finding.reference)

    @property
    def probability(self) -> Volume | None:
        """Of scar, on the part of the scan's grid that holds the heart."""
        confidence = self.finding.confidence
        return Volume(confidence.probability, self.prepared.case.grid) if confidence else None

    @cached_property
    def burden(self) -> Burden | None:
        return None if self.message else self._burden_of(self.cropped_scar)

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        case, notes = self.prepared.case, [*self._doubts(), *self.prepared.warnings, *self.finding.warnings]
        if self.model and self.model.has_seen(self.prepared):
            notes.append("The model was trained on this very scan, so the result says nothing of its accuracy.")
        if case.unknown is not None and (count := np.count_nonzero(case.unknown & self.prepared.region)):
            notes.append(
                f"{count} voxels of the wall were not numbers (NaN), and were filled in from their neighbours."
            )
        if case.remote is not None and self.finding.reference is not case.remote:
            notes.append("The remote segment was not used by this method with these settings.")
        if self.burden and not self.burden.scar_ml:
            notes.append(f"{NO_SCAR}: {self.finding.why_empty}")
        return tuple(notes)

    @property
    def heart(self) -> MarkedHeart:
        """For `examine`."""
        return oriented_by(MarkedHeart.of(self.prepared, self.cropped_scar), self.prepared.case.right_ventricle)

    @property
    def is_implausible(self) -> bool:
        return bool(self._doubts())

    def with_sensitivity(self, sensitivity: float) -> Result:
        """The result that this sensitivity would have given, without running the method again."""
        if self.finding.confidence is None:
            raise InputError("This result has no probabilities, so its sensitivity cannot be changed.")
        chosen = SensitivityParameters.parse({"sensitivity": sensitivity})
        finding = dataclasses.replace(
            self.finding, scar=scar_at(self.finding.confidence.probability, chosen.sensitivity)
        )
        return dataclasses.replace(self, finding=finding, parameters={**self.parameters, **chosen.values()})

    def record(self) -> dict[str, Any]:
        """Everything but the voxels, as stored in result.json and in a Slicer scene. It names no file."""
        case, confidence = self.prepared.case, self.finding.confidence
        return {
            "format_version": FORMAT_VERSION,
            "scarseg_version": __version__,
            "status": self.status,
            "message": self.message,
            "chamber": case.chamber.key,
            "method": self.method,
            "parameters": self.parameters,
            "model": self.model.summary() if self.model else None,
            "headline": case.chamber.headline,
            **(dataclasses.asdict(self.burden) if self.burden else dict.fromkeys(MEASURES)),
            "range": self._range,
            "difficulty": {"score": confidence.difficulty, "reason": confidence.reason} if confidence else None,
            "wall": dataclasses.asdict(self.prepared.wall_origin),
            "alignment": case.alignment,
            "spacing_mm": case.scan_grid.spacing_mm[::-1].tolist(),
            "slice_axis": 2 - case.slice_axis,
            "density_g_per_ml": DENSITY_G_PER_ML,
            "details": self.details,
            "warnings": list(self.warnings),
            "input_sha256": case.fingerprint,
        }

    @cached_property
    def _range(self) -> dict[str, list[float]] | None:
        if self.finding.confidence is None:
            return None
        ends = [self._burden_of(scar_at(self.finding.confidence.probability, at)) for at in RANGE_SENSITIVITIES]
        return {key: [getattr(end, key) for end in ends] for key in ("scar_percent", "scar_ml")}

    def _burden_of(self, scar: np.ndarray) -> Burden:
        return measure_burden(scar, self.prepared.wall, self.prepared.case.scan_grid.voxel_ml)

    def _doubts(self) -> list[str]:
        """A published method is run as published, even where its assumptions fail; the result must then say so."""
        cavity = self.prepared.cavity
        if np.count_nonzero(self.cropped_scar & cavity) > _MOST_PLAUSIBLE_BLOOD_SHARE * np.count_nonzero(cavity):
            return ["Do not trust these numbers: the method took much of the blood pool for scar."]
        if self.burden and self.burden.scar_percent > _MOST_PLAUSIBLE_PERCENT:
            return ["Do not trust these numbers: the method took nearly all of the wall for scar."]
        return []
