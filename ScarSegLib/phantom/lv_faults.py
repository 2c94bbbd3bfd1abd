"""Left ventricles from which no number should be given: the scan is spoilt, or the masks are not of this ventricle."""

import dataclasses

import numpy as np

from ..anatomy.distance import distance_outside_mm
from . import faults, left_ventricle
from .canvas import Canvas, Drawing, Protocol, paint


def draw(canvas: Canvas, pattern: str) -> Drawing:
    return _FAULTS[pattern](canvas, left_ventricle.draw(canvas, "none"))


def protocol(pattern: str) -> Protocol:
    return faults.protocol(left_ventricle.PROTOCOL, pattern)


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
    """A generator on the chest."""
    x, y, z = left_ventricle.CENTRE
    centre = (x + canvas.uniform(-15, 25), y - 70, z - 20)
    return faults.with_device(canvas, heart, centre, canvas.uniform(45, 52))


def _wire(canvas: Canvas, heart: Drawing) -> Drawing:
    """A lead that runs along the septum."""
    x, y = -17, canvas.uniform(-8, 8)
    return faults.with_wire(canvas, heart, (x, y, 40), (x + 8, y, -25))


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
    other = left_ventricle.draw(Canvas(left_ventricle.PROTOCOL, canvas.rng), "none")
    return faults.with_masks_of(canvas, heart, other)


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
