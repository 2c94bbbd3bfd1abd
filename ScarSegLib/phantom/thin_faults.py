"""Atria and right ventricles from which no number should be given: the scan is spoilt, or the masks are not of it."""

import dataclasses
from types import ModuleType

import numpy as np

from . import atrium, faults, right_ventricle
from .canvas import Canvas, Drawing, Point, Protocol, paint


@dataclasses.dataclass(frozen=True)
class Faults:
    """One chamber's faults. `other` is the chamber that is mistaken for it."""

    chamber: ModuleType
    other: ModuleType
    device_at: Point
    wire_between: tuple[Point, Point]

    PATTERNS = (
        "failed-nulling",
        "diffuse",
        "device",
        "wire",
        "cine",
        "angiogram",
        "dark-blood",
        "other-patient",
        "wrong-chamber",
    )

    def protocol(self, pattern: str) -> Protocol:
        return faults.protocol((self.other if pattern == "wrong-chamber" else self.chamber).PROTOCOL, pattern)

    def draw(self, canvas: Canvas, pattern: str) -> Drawing:
        if pattern == "wrong-chamber":
            return self.other.draw(canvas, "none")
        heart = self.chamber.draw(canvas, "none")
        if pattern == "device":
            return faults.with_device(canvas, heart, self.device_at, canvas.uniform(45, 52))
        if pattern == "wire":
            return faults.with_wire(canvas, heart, *self.wire_between)
        if pattern == "other-patient":
            other = self.chamber.draw(Canvas(self.chamber.PROTOCOL, canvas.rng), "none")
            return faults.with_masks_of(canvas, heart, other)
        if pattern == "failed-nulling":
            return (_nulled_blood if self.chamber is atrium else _grey_muscle)(canvas, heart)
        return _CONTRASTS[pattern](canvas, heart)


def _grey_muscle(canvas: Canvas, heart: Drawing) -> Drawing:
    """The inversion time is far too long."""
    paint(heart.signal, heart.wall, heart.signal + canvas.uniform(0.4, 0.65))
    return heart


def _nulled_blood(canvas: Canvas, heart: Drawing) -> Drawing:
    """The inversion time is far too short: blood is near its null, and slower tissue is still inverted."""
    is_tissue = heart.signal > 0.15  # lung has no signal at any inversion time
    paint(heart.signal, is_tissue, np.abs(heart.signal - canvas.uniform(0.8, 1.0)))
    return heart


def _diffuse(canvas: Canvas, heart: Drawing) -> Drawing:
    """As in amyloidosis: the whole wall holds contrast, and the blood has lost it."""
    paint(heart.signal, _blood(heart), heart.signal * canvas.uniform(0.6, 0.9))
    paint(heart.signal, heart.wall, canvas.uniform(1.2, 1.6) + 0.1 * canvas.texture(7))
    return dataclasses.replace(heart, scar=heart.wall)


def _cine(canvas: Canvas, heart: Drawing) -> Drawing:
    """Balanced SSFP: bright blood and fat, grey muscle and little noise."""
    paint(heart.signal, heart.wall, canvas.uniform(0.28, 0.42))
    return heart


def _angiogram(canvas: Canvas, heart: Drawing) -> Drawing:
    """The first pass of the contrast agent: only blood is bright."""
    paint(heart.signal, ~_blood(heart), heart.signal * canvas.uniform(0.08, 0.16))
    return heart


def _dark_blood(canvas: Canvas, heart: Drawing) -> Drawing:
    """T2-weighted, with the blood suppressed."""
    paint(heart.signal, _blood(heart), 0.1)
    paint(heart.signal, heart.wall, canvas.uniform(0.5, 0.8))
    return heart


def _blood(heart: Drawing) -> np.ndarray:
    """That of every chamber and vessel, told by the level at which it was drawn."""
    return (np.abs(heart.signal - 1) < 0.1) & ~heart.wall | (heart.cavity & (heart.signal > 0.5))


_CONTRASTS = {"diffuse": _diffuse, "cine": _cine, "angiogram": _angiogram, "dark-blood": _dark_blood}

# The atrium's wire lies in the coronary sinus, and the ventricle's runs through the tricuspid valve to the apex.
ATRIUM = Faults(atrium, right_ventricle, device_at=(15, -66, 10), wire_between=((-20, 16, -27), (34, 8, -21)))
RIGHT_VENTRICLE = Faults(
    right_ventricle, atrium, device_at=(-10, -84, 10), wire_between=((-28, 14, 50), (-18, -8, -34))
)
