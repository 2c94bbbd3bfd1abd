"""A left atrium in a 3D scan, with ablation rings that have gaps."""

import numpy as np

from ..case.landmarks import Landmark
from .canvas import Canvas, Drawing, Protocol, blend, paint

PROTOCOL = Protocol((32, 160, 192), (2.5, 0.625, 0.625), samples=(3, 1, 1), blur_mm=0.7, noise=(0.07, 0.13))
PATTERNS = ("ablation", "none")

_WALL_MM = 2.5
_MITRAL_VALVE = (11, -12, -16)
_TOWARDS_APEX = (0.5, -0.55, -0.67)
# Each vein's opening and direction.
_VEINS = {
    "RSPV": ((-25, 4, 13), (-1, -0.1, 0.45)),
    "RIPV": ((-25, 13, -7), (-0.9, 0.55, -0.2)),
    "LSPV": ((24, 8, 13), (1, 0.1, 0.45)),
    "LIPV": ((24, 14, -6), (0.9, 0.6, -0.2)),
}


def draw(canvas: Canvas, pattern: str) -> Drawing:
    body = canvas.ellipsoid((0, 3, 0), (canvas.uniform(29, 33), canvas.uniform(19, 23), canvas.uniform(24, 28)))
    appendage = canvas.tube((19, -9, 12), (33, -24, 15), 6)
    atrium = blend(body, appendage, 5)
    blotches, grain = canvas.texture(7), canvas.texture(3)
    ablated, beyond_stumps = np.zeros((2, *canvas.shape), bool)
    exclude = (appendage < _WALL_MM + 2) & (body > 6)
    for opening, direction in _VEINS.values():
        vein = canvas.tube(opening, np.add(opening, np.multiply(direction, 60)), canvas.uniform(5.5, 7.5))
        atrium = blend(atrium, vein, 6)
        along = canvas.height(opening, direction)
        beyond_stumps |= (vein < 6) & (along > 16)
        exclude |= (vein < 6) & (along > 11)
        ring = (vein < 7) & (np.abs(along - 3 - blotches) < canvas.uniform(3, 4.5) + 0.7 * grain)
        ablated |= ring & ~_gap(canvas, opening, direction)
    past_valve = canvas.height(_MITRAL_VALVE, _TOWARDS_APEX)
    ventricle = canvas.tube(_MITRAL_VALVE, np.add(_MITRAL_VALVE, np.multiply(_TOWARDS_APEX, 60)), 16)
    exclude |= (past_valve > -4) & (ventricle < 6)

    cavity = (atrium < 0) & (past_valve < 0) & ~beyond_stumps
    lining = (atrium >= 0) & (atrium < _WALL_MM) & (past_valve < 0)
    wall = lining & ~exclude
    scar = wall & ablated & (pattern == "ablation")

    signal = np.where(grain > 2.2, 0.8, 0.1).astype(np.float32)  # lungs and their vessels
    paint(signal, canvas.ellipsoid((0, -18, 0), (54, 52, 90)) < 0, 0.45 + 0.1 * blotches + 0.1 * grain)
    paint(signal, (ventricle < 9) & (past_valve > 0), 0.25)
    _paint_neighbours(signal, canvas, atrium)
    paint(signal, lining, 0.7 + 0.08 * blotches)
    paint(signal, (atrium < 0) | ((ventricle < 0) & (past_valve > 0)), 1 + 0.03 * blotches)
    paint(signal, (np.abs(past_valve - 1) < 1) & (ventricle < 2) & (ventricle > -9), 1.5)
    paint(signal, scar, canvas.uniform(1.6, 2.0) + 0.15 * blotches + 0.12 * grain)
    return Drawing(signal, cavity, wall, scar, exclude, _landmarks(canvas))


def _landmarks(canvas: Canvas) -> tuple[Landmark, ...]:
    points = {key: start + 12 * np.divide(way, np.linalg.norm(way)) for key, (start, way) in _VEINS.items()}
    points.update(LAA=np.array([30.0, -21, 14]), MV=np.array(_MITRAL_VALVE))
    return tuple(Landmark(key, canvas.position_mm(point)) for key, point in points.items())


def _gap(canvas: Canvas, opening: tuple[float, ...], direction: tuple[float, ...]) -> np.ndarray:
    """A slot 4 to 9 mm wide, on one side of a vein."""
    side = np.cross(direction, canvas.rng.standard_normal(3))
    across = np.abs(canvas.height(opening, np.cross(direction, side)))
    return (canvas.height(opening, side) > 0) & (across < canvas.uniform(2, 4.5))


def _paint_neighbours(signal: np.ndarray, canvas: Canvas, atrium: np.ndarray) -> None:
    """Fat that was not fully suppressed, the right atrium, and the aorta with its enhancing wall."""
    paint(signal, atrium < 1 + 2.5 * canvas.texture(12), canvas.uniform(1.1, 1.5))
    right_atrium = canvas.ellipsoid((-36, -32, -14), (21, 20, 30))
    paint(signal, right_atrium < 2, 0.7)
    paint(signal, right_atrium < 0, 1.0)
    for aorta in canvas.tube((-5, -35, 4), (-8, -36, 60), 14), canvas.tube((17, 36, -60), (15, 35, 60), 10.5):
        paint(signal, aorta < 2, canvas.uniform(1.3, 1.7))
        paint(signal, aorta < 0, 1.0)
