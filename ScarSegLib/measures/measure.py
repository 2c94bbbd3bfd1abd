"""What a measure is and what it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..case.chambers import CHAMBERS
from ..image.segment_style import SegmentStyle
from .heart import Heart
from .quantity import Quantity, values_of


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]


class Lines(NamedTuple):
    """Drawn on the surface. Each has a row for each of its points, in LPS."""

    points_mm: Sequence[np.ndarray]
    radius_mm: float
    colour: tuple[float, float, float]


class Measurement:
    """Base of a dataclass with `quantity` fields and `notes`. Tables and lines are by title."""

    notes: tuple[str, ...]

    def record(self) -> dict[str, Any]:
        """For result.json."""
        return {**values_of(self), "notes": list(self.notes)}

    def tables(self) -> dict[str, Table]:
        return {}

    def lines(self) -> dict[str, Lines]:
        return {}

    def masks(self) -> dict[SegmentStyle, np.ndarray]:
        """On the heart's grid."""
        return {}


@dataclass(frozen=True, eq=False)
class Examination:
    """All that is measured beyond the burden. Each key is an attribute too, and None if it is not for this chamber."""

    heart: Heart
    cuts: tuple[float, float]
    by_key: dict[str, Measurement | None] = field(default_factory=dict)

    def __getattr__(self, key: str) -> Any:
        if key == "by_key" or key not in self.by_key:
            raise AttributeError(key)
        return self.by_key[key]

    @property
    def taken(self) -> dict[str, Measurement]:
        return {key: measurement for key, measurement in self.by_key.items() if measurement}

    @property
    def notes(self) -> list[str]:
        return [note for measurement in self.taken.values() for note in measurement.notes]

    def tables(self) -> dict[str, Table]:
        return {title: table for one in self.taken.values() for title, table in one.tables().items() if table.rows}

    def record(self) -> dict[str, Any]:
        return {key: measurement and measurement.record() for key, measurement in self.by_key.items()}


@dataclass(frozen=True)
class Measure:
    """`take` may use the measures before it in the registry. `more_columns` is given the measurement's record."""

    key: str
    take: Callable[[Examination], Measurement]
    quantities: Mapping[str, Quantity]
    chambers: Sequence[str] = tuple(CHAMBERS)
    more_columns: Callable[[Mapping[str, Any]], dict[str, Any]] = lambda _record: {}
