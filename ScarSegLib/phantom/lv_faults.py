"""Left ventricles from which no number should be given: the scan is spoilt, or the masks are not of this ventricle."""

from __future__ import annotations

import dataclasses

import numpy as np

from ..anatomy.distance import distance_outside_mm
from . import left_ventricle
from .canvas import Canvas, Drawing, Protocol, paint

_CINE_NOISE = (0.02, 0.035)


def draw(canvas: Canvas, pattern: str) -> Drawing:
    return _FAULTS[pattern](canvas, left_ventricle.draw(canvas, "none"))


def protocol(pattern: str) -> Protocol:
    usual = left_ventricle.PROTOCOL
    return dataclasses.replace(usual, noise=_CINE_NOISE) if pattern == "cine" else usual


def _failed_nulling(canvas: Canvas, heart: Drawing) -> Drawing:
    """The inversion time is far too long, so muscle is grey."""
    paint(heart.signal, heart.wall, heart.signal + canvas.uniform(0.4, 0.65))
    return heart


def _diffuse(canvas: Canvas, heart: Drawing) -> Drawing:
    """As in amyloidosis: the whole wall holds contrast, most on its inner side, and the blood has lost it."""
    inner = heart.wall & (_distance_mm(canvas, heart.cavity) < canvas.uniform(4, 7))
    paint(heart.signal, heart.cavity, heart.signal * canvas.uniform(0.6, 0.9))
    paint(heart.signal, heart.wall, heart.signal + 0.25)
    paint(heart.signal, inner, heart.signal + 0.65)
    return dataclasses.replace(heart, scar=inner)


def _device(canvas: Canvas, heart: Drawing) -> Drawing:
    """A generator on the chest: a void, and round it a band that the inversion pulse missed."""
    x, y, z = left_ventricle.CENTRE
    beyond_void_mm = canvas.ball((x + canvas.uniform(-15, 25), y - 70, z - 20), canvas.uniform(45, 52))
    paint(heart.signal, beyond_void_mm < 14, heart.signal + canvas.uniform(1.2, 2))
    paint(heart.signal, beyond_void_mm < 0, 0)
    return heart


def _wire(canvas: Canvas, heart: Drawing) -> Drawing:
    """A lead that runs along the septum: a void with a rim of displaced signal."""
    x, y = -17, canvas.uniform(-8, 8)
    beyond_void_mm = canvas.tube((x, y, 40), (x + 8, y, -25), canvas.uniform(6, 9))
    paint(heart.signal, beyond_void_mm < 4, heart.signal + canvas.uniform(1.5, 2.5))
    paint(heart.signal, beyond_void_mm < 0, 0)
    return heart


def _cine(canvas: Canvas, heart: Drawing) -> Drawing:
    """Balanced SSFP: bright blood, grey muscle and little noise."""
    paint(heart.signal, heart.wall, heart.signal + canvas.uniform(0.14, 0.26))
    return heart


def _dark_blood(canvas: Canvas, heart: Drawing) -> Drawing:
    """T2-weighted, with the blood suppressed."""
    paint(heart.signal, heart.cavity | (left_ventricle.right_ventricle(canvas) < 0), 0.1)
    paint(heart.signal, heart.wall, canvas.uniform(0.5, 0.8))
    return heart


def _other_patient(canvas: Canvas, heart: Drawing) -> Drawing:
    """The masks of another heart, which lies 10 to 20 mm away."""
    other = left_ventricle.draw(Canvas(left_ventricle.PROTOCOL, canvas.rng), "none")
    angle, shift_mm = canvas.uniform(-np.pi, np.pi), canvas.uniform(10, 20)
    steps = np.rint(shift_mm * np.array([np.sin(angle), np.cos(angle)]) / canvas.step_mm[1:]).astype(int)
    cavity, wall = (np.roll(mask, steps, (1, 2)) for mask in (other.cavity, other.wall))
    return dataclasses.replace(heart, cavity=cavity, wall=wall)


def _wrong_chamber(canvas: Canvas, heart: Drawing) -> Drawing:
    """The right ventricle's masks."""
    cavity = (left_ventricle.right_ventricle(canvas) < 0) & ~heart.wall & ~heart.cavity
    return dataclasses.replace(heart, cavity=cavity, wall=~cavity & (_distance_mm(canvas, cavity) < 4))


def _distance_mm(canvas: Canvas, mask: np.ndarray) -> np.ndarray:
    return distance_outside_mm(mask, canvas.step_mm, 8)


_FAULTS = {
    "failed-nulling": _failed_nulling,
    "diffuse": _diffuse,
    "device": _device,
    "wire": _wire,
    "cine": _cine,
    "dark-blood": _dark_blood,
    "other-patient": _other_patient,
    "wrong-chamber": _wrong_chamber,
}
PATTERNS = tuple(_FAULTS)
