"""What could make a result wrong, so that a reader knows where to look first."""

from dataclasses import dataclass

import numpy as np

_NEGLIGIBLE = 0.15


@dataclass(frozen=True)
class Doubt:
    weight: float  # 0 to 1
    reason: str
    advice: str = ""


def scaled(value: float, zero: float, one: float) -> float:
    return (value - zero) / (one - zero)


def between(value: float, zero: float, one: float) -> float:
    return float(np.clip(scaled(value, zero, one), 0, 1))


def difficulty_of(doubts: list[Doubt]) -> tuple[float, str]:
    """The doubts, combined as if they were independent chances, and the reason for the greatest."""
    greatest = max(doubts, key=lambda doubt: doubt.weight)
    difficulty = 1 - float(np.prod([1 - doubt.weight for doubt in doubts]))
    return difficulty, greatest.reason if difficulty > _NEGLIGIBLE else "a clear scan"
