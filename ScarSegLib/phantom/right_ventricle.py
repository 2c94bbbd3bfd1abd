"""A right ventricle after repair of Tetralogy of Fallot, in a 3D scan with its long axis along z."""

import numpy as np

from .canvas import Canvas, Drawing, Protocol, blend, paint

PROTOCOL = Protocol((54, 160, 176), (2.0, 0.7422, 0.7422), samples=(3, 1, 1), blur_mm=0.75, noise=(0.07, 0.13))
PATTERNS = ("fallot", "none")

_WALL_MM = 4.0
_SEPTUM_MM = 10.0
_BASE_Z = 22
_OUTFLOW = (-20, -22, 8), (-4, -34, 60)
_PULMONARY_VALVE = (-9, -30, 43)
_RIGHT_ATRIUM = (-27, 14, 20), (-30, 18, 70)
_TRABECULAE = 12


def draw(canvas: Canvas, pattern: str) -> Drawing:
    left = canvas.ellipsoid((24, 8, 10), (33, 33, 60))
    outflow, right_atrium = canvas.tube(*_OUTFLOW, 12), canvas.tube(*_RIGHT_ATRIUM, 17)
    inlet = canvas.ellipsoid((-11, 0, 4), (canvas.uniform(39, 44), canvas.uniform(41, 45), 48))
    body = blend(-blend(-inlet, _BASE_Z - canvas.z, 12), outflow, 8)
    past_pulmonary = canvas.height(_PULMONARY_VALVE, np.subtract(_OUTFLOW[1], _OUTFLOW[0]))
    atrial_blood = (right_atrium < 0) & (canvas.z > _BASE_Z - 4) & (left > 0)
    blood = (body < 0) & (left > 0)
    cavity = blood & (past_pulmonary < 0)
    free_wall = (body >= 0) & (body < _WALL_MM) & (left > 0) & ~atrial_blood
    septum = (left <= 0) & (left > -_SEPTUM_MM) & (body < 0)
    wall = (free_wall | septum) & (past_pulmonary < 0)
    tricuspid = atrial_blood & (np.abs(body - 1) < 1)
    pulmonary = (np.abs(past_pulmonary - 1) < 1) & (outflow < 1)
    exclude = (past_pulmonary > -2) & (outflow < _WALL_MM + 2)
    exclude |= (right_atrium < 1.5) & (canvas.z > _BASE_Z - 6) & (body > -2) & (left > 0)

    trabeculae = [_trabecula(canvas) & cavity for _ in range(_TRABECULAE)]
    blotches = canvas.texture(7)
    outflow_scar = free_wall & (canvas.ball((-19, -39, 24), canvas.uniform(14, 19)) < 1.5 * blotches)
    patch = septum & (left > -7) & (canvas.ball((-5, 0, 11), canvas.uniform(9, 13)) < blotches)
    surgical = (outflow_scar | patch) & wall
    trabecular = trabeculae[0] | trabeculae[1]
    scar = (surgical | trabecular) & ~exclude & (pattern == "fallot")

    heart = np.minimum(np.minimum(body - _WALL_MM, left), right_atrium - 2)
    signal = np.where(heart < 12, 0.4 + 0.1 * blotches, 0.08).astype(np.float32)
    paint(signal, heart < 1 + 3 * canvas.texture(18), canvas.uniform(1.4, 2.0))  # epicardial fat
    paint(signal, heart < 0, 0.2 + 0.04 * blotches)
    paint(signal, blood | atrial_blood | (left < -_SEPTUM_MM), 1 + 0.03 * blotches)
    aorta = canvas.tube((12, 0, 42), (8, 2, 70), 13)
    paint(signal, (aorta < 2) & ~cavity & ~wall, 1.5)
    paint(signal, (aorta < 0) & ~cavity & ~wall, 1.0)
    paint(signal, np.logical_or.reduce(trabeculae), 0.25)
    paint(signal, pulmonary | (tricuspid & (blotches > -0.5)), 1.6)
    # The thesis found trabecular scar fainter than that of the repair.
    paint(signal, scar, canvas.uniform(1.7, 2.1) * np.where(surgical, 1, 0.87) + 0.13 * blotches)
    return Drawing(signal, cavity, wall & ~exclude, scar, exclude)


def _trabecula(canvas: Canvas) -> np.ndarray:
    """A bundle that leaves the free wall and runs towards the apex."""
    angle = canvas.uniform(1.9, 4.4)
    start = (-11 + 36 * np.cos(angle), 38 * np.sin(angle), canvas.uniform(-12, 8))
    end = (canvas.uniform(-28, -12), canvas.uniform(-18, 18), canvas.uniform(-36, -24))
    return canvas.tube(start, end, canvas.uniform(1.5, 2.8)) < 0
