"""A measure's title and unit, declared on the field that holds it."""

from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str
    decimals: int

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def number(self, value: float | None) -> str:
        return "" if value is None else f"{value:.{self.decimals}f}"

    def format(self, *values: float) -> str:
        """One value, or the two ends of a range."""
        return f"{' to '.join(map(self.number, values))} {self.unit}"


def measure(title: str, unit: str, decimals: int) -> Any:
    return field(metadata={"measure": Measure(title, unit, decimals)})


def measures_of(holder: type) -> dict[str, Measure]:
    return {entry.name: entry.metadata["measure"] for entry in fields(holder) if "measure" in entry.metadata}


def values_of(holder: Any) -> dict[str, float | None]:
    return {key: getattr(holder, key) for key in measures_of(type(holder))}
