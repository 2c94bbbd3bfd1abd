"""The 17 segments of the American Heart Association."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .extent import Extent, find_extent
from .heart import Heart
from .long_axis import LongAxis
from .orientation import Orientation
from .quantity import quantity, values_of
from .transmurality import Chords

_SIXTHS = ("anterior", "anteroseptal", "inferoseptal", "inferior", "inferolateral", "anterolateral")
NAMES = (
    *(f"{ring} {side}" for ring in ("Basal", "Mid") for side in _SIXTHS),
    *(f"Apical {side}" for side in ("anterior", "septal", "inferior", "lateral")),
    "Apex",
)

_CELLS = 48  # round the wall, so that each lies in one segment
_LEAST_IMAGED_PERCENT = 33
_MOSTLY_IMAGED_PERCENT = 67
_NOTABLY_UNSEEN_MM = 10.0


@dataclass(frozen=True)
class Segment:
    """One that is not imaged has no values but `imaged_percent`. Transmurality is 0 where there is no scar."""

    number: int
    imaged_percent: float = quantity("Imaged", "%", 0)
    wall_ml: float | None = quantity("Wall volume", "mL", 2)
    scar_ml: float | None = quantity("Scar volume", "mL", 2)
    scar_percent: float | None = quantity("Scar burden", "% of wall", 0)
    # Over the whole segment, or a sliver of a neighbour's infarct would make it look dead.
    transmurality_percent: float | None = quantity("Mean transmurality", "%", 0)
    scar_transmurality_percent: float | None = quantity("Mean transmurality of the scar", "%", 0)
    transmural_wall_percent: float | None = quantity("Wall more than half scarred", "% of wall", 0)

    @property
    def name(self) -> str:
        return NAMES[self.number - 1]

    @property
    def is_imaged(self) -> bool:
        return self.scar_percent is not None

    @property
    def is_partial(self) -> bool:
        return self.is_imaged and self.imaged_percent < _MOSTLY_IMAGED_PERCENT

    def record(self) -> dict[str, Any]:
        status = "partly imaged" if self.is_partial else "imaged" if self.is_imaged else "not imaged"
        return {"number": self.number, "name": self.name, "status": status, **values_of(self)}


def measure_segments(
    heart: Heart, axis: LongAxis, orientation: Orientation, chords: Chords | None
) -> tuple[tuple[Segment, ...], list[str]]:
    """All 17, and notes. A level, and so a stack's slice, belongs to one ring as a whole."""

    def cells_of(points_mm: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return axis.levels_of(points_mm), (orientation.degrees_of(axis, points_mm) * _CELLS // 360).astype(int)

    cells = cells_of(heart.grid.points_mm(heart.wall))
    has_wall = np.zeros((len(axis.radii_mm), _CELLS), bool)
    has_wall[cells] = True
    extent = find_extent(axis, has_wall.mean(axis=1))
    numbers = _numbers(extent.rings_of(axis.heights_mm))
    of_wall, scar = numbers[cells], heart.scar[heart.wall]

    segments, hidden_ml = [], 0.0
    for number in range(1, len(NAMES) + 1):
        imaged_percent = _imaged_percent(number, numbers, has_wall, axis, extent)
        wall_ml, scar_ml = heart.volume_ml(of_wall == number), heart.volume_ml(scar[of_wall == number])
        if imaged_percent < _LEAST_IMAGED_PERCENT:
            segments.append(Segment(number, imaged_percent, *[None] * 6))
            hidden_ml += scar_ml
            continue
        own = chords and chords.where(numbers[cells_of(chords.middles_mm)] == number)
        depth: tuple[float | None, ...] = (None, None, None)
        if own and own.percent.size:
            depth = own.overall_percent, own.mean_percent or 0.0, own.transmural_percent
        segments.append(Segment(number, imaged_percent, wall_ml, scar_ml, 100 * scar_ml / wall_ml, *depth))
    return tuple(segments), _notes(segments, extent, hidden_ml)


def _numbers(rings: np.ndarray) -> np.ndarray:
    """The segment of each cell of each level. The anterior insertion, at 0 degrees, divides 1 from 2."""
    from_anterior = (np.arange(_CELLS) + 0.5) * 360 / _CELLS + 30
    sixths, quarters = (np.rint(from_anterior * count / 360).astype(int) % count for count in (6, 4))
    return np.array([1 + sixths, 7 + sixths, 13 + quarters, np.full(_CELLS, 17)])[rings]


def _imaged_percent(number: int, numbers: np.ndarray, has_wall: np.ndarray, axis: LongAxis, extent: Extent) -> float:
    own = numbers == number
    if not (own & has_wall).any():
        return 0.0
    if number == len(NAMES):
        return 100.0 * axis.is_capped
    # Whole slices give a ring a little more or less than its third, so only what is missing is measured against it.
    seen_mm = (extent.base_mm + extent.unseen_base_mm, extent.tip_mm - extent.unseen_tip_mm)
    start_mm = extent.base_mm + (number - 1) // 6 * extent.third_mm
    along = np.ptp(np.clip(seen_mm, start_mm, start_mm + extent.third_mm)) / extent.third_mm
    within = own & (axis.heights_mm > seen_mm[0])[:, None]
    return round(100 * float(along * has_wall[within].mean()), 3) if within.any() else 0.0


def _notes(segments: list[Segment], extent: Extent, hidden_ml: float) -> list[str]:
    notes = [
        f"The wall stops about {unseen_mm:.0f} mm short of the {end}, so the segments' levels are estimated."
        for end, unseen_mm in (("base", extent.unseen_base_mm), ("apex", extent.unseen_tip_mm))
        if unseen_mm > _NOTABLY_UNSEEN_MM
    ]
    if partial := [str(segment.number) for segment in segments if segment.is_partial]:
        notes.append(f"These segments are only partly imaged, and their values are of that part: {', '.join(partial)}.")
    if hidden_ml:
        notes.append(f"{hidden_ml:.2f} mL of scar lies in segments of which too little is imaged to give a value.")
    return notes
