"""Typed settings that describe and check themselves. The panel and the command line are built from them."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar, Union

from .errors import InputError

Value = Union[bool, int, float]
P = TypeVar("P", bound="Parameters")

_TRUTH_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclasses.dataclass(frozen=True)
class Parameter:
    """One setting. Its type is that of its default."""

    default: Value
    title: str
    help: str
    minimum: float = 0
    maximum: float = 1

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {self.minimum:g} to {self.maximum:g}"

    def parse(self, key: str, given: object) -> Value:
        text = str(given).strip().lower()
        try:
            number = float(_TRUTH_WORDS[text] if isinstance(self.default, bool) else text)
            value = type(self.default)(number)
            if self.minimum <= number <= self.maximum and value == number:
                return value
        except (KeyError, ValueError, OverflowError):
            pass
        raise InputError(f"The parameter {key} must be {self.allowed}, not '{given}'.")


def parameter(default: Value, title: str, help: str, minimum: float = 0, maximum: float = 1) -> Any:
    """Declare a field of a `Parameters` class."""
    return dataclasses.field(default=default, metadata={"parameter": Parameter(default, title, help, minimum, maximum)})


@dataclasses.dataclass(frozen=True)
class Parameters:
    """Base class for a method's settings; used as it is by a method that has none."""

    @classmethod
    def described(cls) -> dict[str, Parameter]:
        return {field.name: field.metadata["parameter"] for field in dataclasses.fields(cls)}

    @classmethod
    def parse(cls: type[P], given: Mapping[str, object]) -> P:
        """From values or their text; the rest keep their defaults."""
        described = cls.described()
        for key in given:
            if key not in described:
                raise InputError(f"Unknown parameter '{key}'. This method has: {', '.join(described) or 'none'}.")
        return cls(**{key: described[key].parse(key, value) for key, value in given.items()})
