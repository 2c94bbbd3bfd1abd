"""The left ventricle's own measures: transmurality, no-reflow and the 17 segments."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..case.chambers import LEFT_VENTRICLE
from ..errors import InputError, NotAssessable
from .aha import Segment, measure_segments
from .brightness import remote_level
from .heart import Heart
from .long_axis import LongAxis, find_long_axis
from .measure import Measure, Measurement, Table
from .no_reflow import find_no_reflow
from .orientation import find_orientation
from .quantity import quantities_of, quantity, values_of
from .transmurality import Chords, cast_chords


@dataclass(frozen=True, eq=False)
class Ventricle(Measurement):
    """`segments` has all 17 or none. What is missing has its reason in a `why_no_` field, and in the notes too."""

    no_reflow: np.ndarray  # on the heart's grid
    segments: tuple[Segment, ...]
    orientation: str | None  # what it was taken from
    why_no_transmurality: str | None
    why_no_segments: str | None
    notes: tuple[str, ...]
    transmurality_mean_percent: float | None = quantity("Mean transmurality of the scar", "%", 0)
    transmurality_max_percent: float | None = quantity("Greatest transmurality", "%", 0)
    transmural_wall_percent: float | None = quantity("Wall more than half scarred", "% of wall", 1)
    no_reflow_ml: float | None = quantity("No-reflow volume", "mL", 2)

    def record(self) -> dict[str, Any]:
        return {
            **values_of(self),
            "orientation": self.orientation,
            "segments": [segment.record() for segment in self.segments],
            "why_no_transmurality": self.why_no_transmurality,
            "why_no_segments": self.why_no_segments,
            "notes": list(self.notes),
        }

    def tables(self) -> dict[str, Table]:
        quantities = quantities_of(Segment)
        rows = [
            [
                f"{one.number} {one.name}" if one.is_imaged else f"{one.number} {one.name} (not imaged)",
                *(quantity.number(getattr(one, key)) for key, quantity in quantities.items()),
            ]
            for one in self.segments
        ]
        return {"Segments": Table(["Segment", *(quantity.heading for quantity in quantities.values())], rows)}


def measure_ventricle(heart: Heart) -> Ventricle:
    if heart.chamber != LEFT_VENTRICLE:
        raise InputError(f"These measures are for the left ventricle, not the {heart.chamber.title.lower()}.")
    notes: list[str] = []
    chords = orientation = no_chords = no_segments = None
    segments: tuple[Segment, ...] = ()
    try:
        axis = find_long_axis(heart)
    except NotAssessable as error:
        no_chords = no_segments = error
    else:
        try:
            chords = _chords(heart, axis, notes)
        except NotAssessable as error:
            no_chords = error
        try:
            orientation = find_orientation(heart, axis)
            segments, coverage = measure_segments(heart, axis, orientation, chords)
            notes += [*orientation.notes, *coverage]
        except NotAssessable as error:
            no_segments = error
    why_no_transmurality = f"Transmurality is not measured: {no_chords}." if no_chords else None
    why_no_segments = f"No segment is named: {no_segments}." if no_segments else None

    no_reflow = find_no_reflow(heart, remote_level(heart))
    if no_reflow is None:
        notes.append("No-reflow is not measured: there is no healthy muscle that is darker than the scar.")
    return Ventricle(
        np.zeros_like(heart.scar) if no_reflow is None else no_reflow,
        segments,
        orientation.source if orientation else None,
        why_no_transmurality,
        why_no_segments,
        tuple(filter(None, [why_no_transmurality, why_no_segments, *notes])),
        transmurality_mean_percent=chords.mean_percent if chords else None,
        transmurality_max_percent=chords.max_percent if chords else None,
        transmural_wall_percent=chords.transmural_percent if chords else None,
        no_reflow_ml=None if no_reflow is None else heart.volume_ml(no_reflow),
    )


def _chords(heart: Heart, axis: LongAxis, notes: list[str]) -> Chords:
    is_derived = heart.wall_origin.is_derived
    if is_derived and not heart.wall_origin.follows_image:
        raise NotAssessable("the wall's thickness is assumed. Give the wall as a mask")
    chords = cast_chords(heart, axis)
    if not chords.percent.size:
        raise NotAssessable("too little wall lies round the cavity")
    scar_mm = heart.grid.points_mm(heart.scar & heart.wall)
    if scar_mm.size and not chords.percent.any():
        raise NotAssessable("the scar is too small, or lies only where the wall's thickness is not seen")
    if axis.is_stack and not axis.radii_mm[axis.levels_of(scar_mm)].all():
        notes.append("Transmurality leaves out the scar in slices that show no cavity.")
    if is_derived:
        notes.append("Transmurality rests on a wall whose outer edge was found in the image. Check that edge.")
    return chords


def _segment_columns(record: Mapping[str, Any]) -> dict[str, Any]:
    keys = "scar_percent", "transmurality_percent"
    return {f"segment_{segment['number']}_{key}": segment[key] for segment in record["segments"] for key in keys}


MEASURE = Measure(
    "ventricle", lambda exam: measure_ventricle(exam.heart), quantities_of(Ventricle), ["lv"], _segment_columns
)
