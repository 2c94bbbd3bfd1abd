"""What spoils a scan in the same way, whichever chamber it shows."""

import dataclasses

import numpy as np

from .canvas import Canvas, Drawing, Point, Protocol, paint

_CINE_NOISE = (0.02, 0.035)


def protocol(usual: Protocol, pattern: str) -> Protocol:
    return dataclasses.replace(usual, noise=_CINE_NOISE) if pattern == "cine" else usual


def with_device(canvas: Canvas, heart: Drawing, centre: Point, radius_mm: float) -> Drawing:
    """A void, and round it a band that the inversion pulse missed."""
    return _with_void(heart, canvas.ball(centre, radius_mm), 14, canvas.uniform(1.2, 2))


def with_wire(canvas: Canvas, heart: Drawing, start: Point, end: Point) -> Drawing:
    """A void with a rim of displaced signal."""
    return _with_void(heart, canvas.tube(start, end, canvas.uniform(6, 9)), 4, canvas.uniform(1.5, 2.5))


def with_masks_of(canvas: Canvas, heart: Drawing, other: Drawing) -> Drawing:
    """The masks of another heart, which lies 10 to 20 mm away."""
    angle, shift_mm = canvas.uniform(-np.pi, np.pi), canvas.uniform(10, 20)
    steps = np.rint(shift_mm * np.array([np.sin(angle), np.cos(angle)]) / canvas.step_mm[1:]).astype(int)
    cavity, wall = (np.roll(mask, steps, (1, 2)) for mask in (other.cavity, other.wall))
    exclude = None if other.exclude is None else np.roll(other.exclude, steps, (1, 2))
    return dataclasses.replace(heart, cavity=cavity, wall=wall, exclude=exclude)


def _with_void(heart: Drawing, beyond_void_mm: np.ndarray, rim_mm: float, rim_gain: float) -> Drawing:
    paint(heart.signal, beyond_void_mm < rim_mm, heart.signal + rim_gain)
    paint(heart.signal, beyond_void_mm < 0, 0)
    return heart
