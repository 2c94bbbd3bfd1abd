"""How a simulated chest is planned at the scanner: as a short-axis stack, or as a 3D scan in the patient's axes."""

from typing import NamedTuple

import numpy as np

from .chests import StoredChest
from .views import any_way_up, knots_mm, rotation

SAMPLES_PER_SLICE = 3
_LONG_AXIS_VIEWS = 0.05
_ELSEWHERE = 0.12


class Plan(NamedTuple):
    points_mm: np.ndarray  # the view's knots, in the chest
    field_mm: np.ndarray  # [first or last, axis]: the scan's edges, from the middle of the view
    counts: bool = True  # if not, there is nothing to find


def plan_stack(rng: np.random.Generator, chest: StoredChest, slices: int, sides_mm: np.ndarray) -> Plan:
    points = _slices_mm(rng, slices, sides_mm, rng.uniform(5, 11) if slices > 8 else rng.uniform(8, 13.5))
    is_short_axis = rng.random() > _LONG_AXIS_VIEWS
    axes = chest.axes[::-1] if is_short_axis else rotation(rng, (0, 0, 180)) @ chest.axes
    axes = (any_way_up(rng) @ rotation(rng, 6) @ axes) * _stretch(rng)
    centre_mm = chest.centres_mm["rv" if rng.random() < 0.2 else "lv"] + chest.axes[2] * rng.normal(4, 6 + 20 / slices)
    offset_mm = np.array([0, *rng.uniform(-1, 1, 2)]) * (120 if rng.random() < _ELSEWHERE else sides_mm.min() / 2 - 44)
    margins_mm = rng.uniform(45, 250, (2, 3)) * [[-1], [1]] * (10, 1, 1)
    return Plan(centre_mm + (points + offset_mm) @ axes, margins_mm - offset_mm, is_short_axis)


def plan_volume(rng: np.random.Generator, chest: StoredChest, sides_mm: np.ndarray) -> Plan:
    points = knots_mm(np.linspace(-0.5, 0.5, 5) * sides_mm[0], sides_mm[1:])
    points += rng.normal(0, rng.uniform(0.5, 4.5), points.shape)
    axes = (rotation(rng, np.multiply((9, 7, 7), rng.choice([1, 1, 2]))) @ np.eye(3)[::-1]) * _stretch(rng)
    chamber = rng.choice(["la", "lv", "rv"], p=[0.6, 0.2, 0.2])
    offset_mm = rng.uniform(-1, 1, 3) * (100 if rng.random() < _ELSEWHERE else (sides_mm / 2 - 50).clip(14))
    # A slab of the whole chest, or one cut down to the chamber.
    is_cut = rng.random() < (0.55 if chamber == "la" else 0.15)
    nearest_mm, farthest_mm = ((35, 34, 48), (70, 58, 78)) if is_cut else ((40, 90, 100), (110, 200, 250))
    margins_mm = rng.uniform(nearest_mm, farthest_mm, (2, 3)) * [[-1], [1]]
    return Plan(chest.centres_mm[chamber] + (points + offset_mm) @ axes, margins_mm - offset_mm)


def _slices_mm(rng: np.random.Generator, slices: int, sides_mm: np.ndarray, step_mm: float) -> np.ndarray:
    across = ((np.arange(SAMPLES_PER_SLICE) + 0.5) / SAMPLES_PER_SLICE - 0.5) * min(step_mm, rng.uniform(6, 11))
    points = knots_mm(np.add.outer((np.arange(slices) - (slices - 1) / 2) * step_mm, across).ravel(), sides_mm)
    points[..., 1:] += rng.normal(0, 2 * rng.random() ** 2, (1, *points.shape[1:3], 2))
    # Each slice is another breath-hold, at a slightly different moment of the beat.
    shifts_mm = rng.normal(0, rng.exponential(1.5), (slices, 1, 1, 3)).clip(-10, 10)
    points[..., 1:] *= np.repeat(rng.normal(1, 0.025, (slices, 1, 1, 1)), SAMPLES_PER_SLICE, axis=0)
    points += np.repeat(shifts_mm, SAMPLES_PER_SLICE, axis=0)
    # The heart also moves while a slice is taken, which blurs its edges.
    points[..., 1:] *= 1 + rng.normal(0, rng.uniform(0, 0.035), (len(points), 1, 1, 1))
    return points


def _stretch(rng: np.random.Generator) -> np.ndarray:
    return np.exp(rng.normal(0, 0.06) + rng.normal(0, rng.uniform(0, 0.07), 3))
