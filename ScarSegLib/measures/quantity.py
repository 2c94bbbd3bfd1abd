"""A number's title and unit, declared on the field that holds it."""

from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class Quantity:
    title: str
    unit: str
    decimals: int
    shown_with: str | None = None  # a key of its record, without which it says nothing

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def number(self, value: float | None) -> str:
        return "" if value is None else f"{value:.{self.decimals}f}"

    def format(self, *values: float) -> str:
        """One value, or the two ends of a range."""
        return f"{' to '.join(map(self.number, values))} {self.unit}"


def quantity(title: str, unit: str, decimals: int, shown_with: str | None = None) -> Any:
    return field(metadata={"quantity": Quantity(title, unit, decimals, shown_with)})


def quantities_of(holder: type) -> dict[str, Quantity]:
    return {entry.name: entry.metadata["quantity"] for entry in fields(holder) if "quantity" in entry.metadata}


def values_of(holder: Any) -> dict[str, float | None]:
    return {key: getattr(holder, key) for key in quantities_of(type(holder))}
