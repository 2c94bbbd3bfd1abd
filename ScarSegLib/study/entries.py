"""The methods and settings entered in a comparison, written like `auto,nsd:n=3,nsd:n=2..15,gmm:components=3/11`."""

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ..errors import InputError
from ..methods.method import Method
from ..methods.parameters import Parameter, Value, as_text
from ..methods.registry import METHODS, find_method

_MOST_SETTINGS = 1000
_TRAINED = "trained"
_TRAINED_PARAMETER = Parameter(True, "Trained", "Whether the method learns from the other cases.")


@dataclass(frozen=True)
class Entry:
    """`sweep` names the entries that were written as one; it is empty for an entry that stands alone."""

    method_name: str
    settings: Mapping[str, Value]
    sweep: str = ""

    @property
    def label(self) -> str:
        return ":".join([self.method_name, *(f"{key}={as_text(value)}" for key, value in self.settings.items())])

    @property
    def method(self) -> Method:
        return METHODS[self.method_name]

    @property
    def parameters(self) -> dict[str, Value]:
        return {key: value for key, value in self.settings.items() if key in self.method.parameters.described()}

    @property
    def training(self) -> tuple[str, tuple[tuple[str, Value], ...]] | None:
        """The trainer's name and parameters, which entries may share; None if the entry uses no model."""
        trainer = self.method.trainer
        if trainer is None or not self.settings.get(_TRAINED, trainer.needs_truth):
            return None
        given = {key: value for key, value in self.settings.items() if key in trainer.parameters.described()}
        return trainer.name, tuple(trainer.parameters.parse(given).values().items())


def parse_entries(text: str) -> list[Entry]:
    """`all` stands for every method with its defaults."""
    words = [word for word in map(str.strip, text.lower().split(",")) if word]
    entries = [entry for word in words for one in (METHODS if word == "all" else [word]) for entry in _expanded(one)]
    if not entries:
        raise InputError("Name at least one method.")
    return list({(entry.label, entry.sweep): entry for entry in entries}.values())


def expand_values(text: str) -> list[str]:
    """`3/5/7` and `2..15` as their values."""
    values: list[str] = []
    for part in re.split(r"[/,]", text):
        span = re.fullmatch(r"\s*(\d{1,4})\.\.(\d{1,4})\s*", part)
        values += map(str, range(int(span[1]), int(span[2]) + 1)) if span and int(span[1]) <= int(span[2]) else [part]
    return values


def _expanded(word: str) -> list[Entry]:
    name, *assignments = map(str.strip, word.split(":"))
    method, choices = find_method(name), {}
    for assignment in assignments:
        key, equals, text = map(str.strip, assignment.partition("="))
        if not equals or key in choices:
            raise InputError(f"Write each of a method's settings once, as in nsd:n=3, not '{word}'.")
        choices[key] = list(dict.fromkeys(_parsed(method, key, value) for value in expand_values(text)))
    count = math.prod(map(len, choices.values()))
    if count > _MOST_SETTINGS:
        raise InputError(f"'{word}' has {count} settings; the limit is {_MOST_SETTINGS}.")
    sweep = word if count > 1 else ""
    return [
        Entry(name, dict(zip(choices, values, strict=True)), sweep) for values in itertools.product(*choices.values())
    ]


def _parsed(method: Method, key: str, text: str) -> Value:
    if key == _TRAINED and method.trainer:
        return _TRAINED_PARAMETER.parse(key, text)
    if method.trainer and key in method.trainer.parameters.described().keys() - method.parameters.described():
        return method.trainer.parameters.parse({key: text}).values()[key]
    return method.parameters.parse({key: text}).values()[key]
