"""Typed settings that describe and check themselves. The panel and the command line are built from them."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any, Self

from ..errors import InputError

type Value = bool | int | float | str

_TRUTH_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclasses.dataclass(frozen=True)
class Parameter:
    """One setting. Its type is that of its default. Text is one of `choices` or, if `several`, some joined by "+"."""

    default: Value
    title: str
    help: str
    minimum: float = 0
    maximum: float = 1
    odd: bool = False
    choices: tuple[str, ...] = ()
    several: bool = False
    by_chamber: Mapping[str, Value] = dataclasses.field(default_factory=dict)  # where the default differs

    def default_for(self, chamber: str | None) -> Value:
        return self.by_chamber.get(chamber or "", self.default)

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"{'any, joined by +,' if self.several else 'one'} of {', '.join(self.choices)}"
        if isinstance(self.default, bool):
            return "true or false"
        kind = "an odd number" if self.odd else "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {self.minimum:g} to {self.maximum:g}"

    def parse(self, key: str, given: object) -> Value:
        text = ("+".join(map(str, given)) if isinstance(given, (list, tuple)) else str(given)).strip().lower()
        value = self._chosen(text) if self.choices else self._number(text)
        if value is None:
            raise InputError(f"The parameter {key} must be {self.allowed}, not '{given}'.")
        return value

    def _chosen(self, text: str) -> str | None:
        words = set(re.split(r"\s*[+,]\s*", text))
        if words <= set(self.choices) and (self.several or len(words) == 1):
            return "+".join(choice for choice in self.choices if choice in words)
        return None

    def _number(self, text: str) -> Value | None:
        try:
            number = float(_TRUTH_WORDS[text] if isinstance(self.default, bool) else text)
            value = type(self.default)(number)
        except (KeyError, ValueError, OverflowError):
            return None
        fits = self.minimum <= number <= self.maximum and value == number and not (self.odd and number % 2 == 0)
        return value if fits else None


def parameter(default: Value, title: str, help: str, minimum: float = 0, maximum: float = 1, **more: Any) -> Any:
    """Declare a field of a `Parameters` class."""
    described = Parameter(default, title, help, minimum, maximum, **more)
    return dataclasses.field(default=default, metadata={"parameter": described})


def as_text(value: Value) -> str:
    """As it would be typed."""
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


@dataclasses.dataclass(frozen=True)
class Parameters:
    """Base class for a method's settings; used as it is by a method that has none."""

    @classmethod
    def described(cls) -> dict[str, Parameter]:
        return {field.name: field.metadata["parameter"] for field in dataclasses.fields(cls) if field.metadata}

    @classmethod
    def parse(cls, given: Mapping[str, object], chamber: str | None = None) -> Self:
        """From values or their text; the rest keep their defaults for the chamber."""
        described = cls.described()
        for key in given:
            if key not in described:
                raise InputError(f"Unknown parameter '{key}'. This method has: {', '.join(described) or 'none'}.")
        values = {key: entry.parse(key, given.get(key, entry.default_for(chamber))) for key, entry in described.items()}
        return cls(**values)

    def values(self) -> dict[str, Value]:
        return {key: getattr(self, key) for key in self.described()}
