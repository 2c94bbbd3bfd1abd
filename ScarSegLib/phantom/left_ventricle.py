"""A left ventricle in a short-axis stack, apex first."""

import numpy as np

from .canvas import Canvas, Drawing, Protocol, paint

PROTOCOL = Protocol((8, 104, 112), (10.0, 1.5, 1.5), (5, 3, 3), blur_mm=0.8, noise=(0.07, 0.13), slice_gain=0.04)
PATTERNS = ("infarct", "no-reflow", "mid-wall", "epicardial", "none")

CENTRE = (12, 0, 26)


def draw(canvas: Canvas, pattern: str) -> Drawing:
    radius = canvas.uniform(22, 28)
    inner = canvas.ellipsoid(CENTRE, (radius, radius * canvas.uniform(0.92, 1.08), 70))
    angle = np.arctan2(canvas.y - CENTRE[1], canvas.x - CENTRE[0])
    thickness = canvas.uniform(8, 10.5) - np.cos(angle)
    depth = inner / thickness  # 0 at the endocardium, 1 at the epicardium
    cavity, wall = depth < 0, (depth >= 0) & (depth < 1)
    blotches = canvas.texture(8)

    # 0 in the middle of the lesion, 1 at its edge.
    centre = np.pi if pattern == "mid-wall" else canvas.uniform(-np.pi, np.pi)
    around = np.abs((angle - centre + np.pi) % (2 * np.pi) - np.pi) / canvas.uniform(0.75, 1.25)
    reach = np.hypot(around, (canvas.z - canvas.uniform(-10, 10)) / canvas.uniform(30, 45)) + 0.06 * blotches
    if pattern == "mid-wall":
        lesion = (reach < 1) & (np.abs(depth - 0.5) < 0.2)
    elif pattern == "epicardial":
        lesion = (reach < 1) & (depth > 0.5)
    else:
        transmurality = 1.3 if pattern == "no-reflow" else canvas.uniform(0.6, 1.2)
        lesion = depth < transmurality * (1 - reach**4)
    scar = wall & lesion & (pattern != "none")
    core = scar & (reach < 0.45) & (depth < 0.5) & (pattern == "no-reflow")

    signal = _surroundings(canvas, inner - thickness, blotches)
    paint(signal, wall, 0.14 + 0.03 * blotches)
    paint(signal, cavity, 1 + 0.03 * blotches)
    for side in -1, 1:  # papillary muscles
        x, y = CENTRE[0] + 0.45 * radius, side * 0.55 * radius
        paint(signal, cavity & (canvas.tube((x, y, 12), (x - 2, y * 0.9, -25), 4) < blotches), 0.2)
    paint(signal, cavity & (inner > -4) & (canvas.texture(3) > 1), 0.3)  # trabeculae
    paint(signal, scar, canvas.uniform(1.0, 1.45) + 0.1 * blotches)
    paint(signal, core, 0.15)
    return Drawing(signal, cavity, wall, scar)


def right_ventricle(canvas: Canvas) -> np.ndarray:
    """Its blood pool, before the left ventricle is drawn over it."""
    return canvas.ellipsoid((-18, 0, 30), (40, 36, 66))


def _surroundings(canvas: Canvas, epicardium: np.ndarray, blotches: np.ndarray) -> np.ndarray:
    """Lung, chest wall, liver, epicardial fat and the right ventricle."""
    chest = canvas.height((-30, -52, 0), (-0.45, -1, 0))
    signal = np.select([chest > 26, chest > 14, chest > 0], [0, 1.6, 0.35], 0.06).astype(np.float32)
    paint(signal, canvas.ellipsoid((-25, 85, 0), (80, 48, 200)) < 0, 0.55 + 0.05 * blotches)
    right = right_ventricle(canvas)
    heart = np.minimum(epicardium, right - 3)
    paint(signal, heart < 2, 0.4)
    paint(signal, heart < 2 + 3 * canvas.texture(25), canvas.uniform(1.3, 1.8))
    paint(signal, right < 3, 0.2)
    paint(signal, right < 0, 0.95 + 0.05 * blotches)
    return signal
