"""Both ventricles, drawn along their own axes: x to the septum, y to the anterior wall and z to the apex."""

import copy

import numpy as np

from ...anatomy.finder.parts import Part
from ..canvas import blend
from .layout import Layout
from .lesions import draw_lesion, draw_repair, lesion_reach
from .tissue_map import FAR_MM, TissueMap
from .tissues import Tissue


def draw_ventricles(chest: TissueMap, layout: Layout, pattern: str) -> None:
    outer, length = layout.radius + layout.wall, layout.length
    ends = [(0, 0, 15), (0, 0, length - 20), (layout.rv_width, 0, 15), (0.6 * layout.rv_width, 0, length / 2)]
    window = chest.near([*layout.in_ventricles(ends)], outer + FAR_MM + 6)
    heart = window.turned(layout.in_ventricles((0, 0, 0)), layout.axes)
    lumps, blotches = heart.texture(28), heart.texture(7)
    along = (heart.z / length).clip(0, 1.2)

    tapered, oval = copy.copy(heart), 1 + heart.uniform(-0.13, 0.13) * heart.rng.random()
    narrowing = 1 + heart.uniform(-0.1, 0.35) * along**2
    tapered.x, tapered.y = (heart.x + heart.uniform(-5, 5) * along**2) * narrowing, heart.y * narrowing
    widest = heart.uniform(0.2, 0.38) * length
    inner = tapered.ellipsoid((0, 0, widest), (layout.radius * oval, layout.radius / oval, length - widest))
    inner += heart.uniform(0.2, 1.3) * lumps
    reach = lesion_reach(heart, layout, blotches)
    if heart.chance(0.15):  # a second, smaller one
        reach = np.minimum(reach, heart.uniform(1.2, 2.5) * lesion_reach(heart, layout, blotches))
    septal = heart.x / (np.hypot(heart.x, heart.y) + 5)
    thickness = layout.wall * (1 + heart.uniform(-0.03, 0.25) * septal + 0.07 * heart.texture(25))
    thickness *= 1 - heart.uniform(0, 0.45) * along**3
    if pattern == "infarct" and heart.chance(0.35):  # an old one has thinned
        thickness *= 1 - heart.uniform(0.1, 0.55) * (1 - reach**2).clip(0)
    epicardium = np.maximum(inner - thickness, -heart.z)

    right = _draw_right(heart, layout, epicardium, lumps, blotches)
    wall = (epicardium < 0) & (inner >= 0) & (heart.parts != Part.AORTA.value)
    pool = (inner < 0) & (heart.z > 0)
    heart.paint(wall, Tissue.MUSCLE, Part.FREE_WALL)
    heart.paint(wall & (right < 0), Tissue.MUSCLE, Part.INFERIOR_SEPTUM)
    heart.paint(wall & (right < 0) & (heart.y > 0), Tissue.MUSCLE, Part.ANTERIOR_SEPTUM)
    heart.paint(pool, Tissue.LEFT_BLOOD, Part.LV_POOL)
    _draw_inside(heart, layout, pool, inner, blotches)
    draw_lesion(heart, pattern, wall, inner / thickness, reach, blotches)
    if layout.fallot:
        draw_repair(heart, layout, epicardium, blotches)

    outflow = heart.tube((0.25 * layout.radius, 2, 24), layout.on_axes(layout.aortic_valve), heart.uniform(9, 12)) < 0
    heart.paint(outflow & ~pool, Tissue.LEFT_BLOOD, Part.AORTA)
    heart.paint(outflow & wall & (heart.z > 4), Tissue.LEFT_BLOOD, Part.LV_POOL)
    heart.include(epicardium)


def _draw_right(
    heart: TissueMap, layout: Layout, left: np.ndarray, lumps: np.ndarray, blotches: np.ndarray
) -> np.ndarray:
    """Returns its shape before the left ventricle is taken out of it."""
    outer, width = layout.radius + layout.wall, layout.rv_width
    length, wrapped = heart.uniform(0.78, 1.05) * layout.length, copy.copy(heart)
    wrapped.x = heart.x + heart.uniform(0.3, 0.6) * outer * (heart.z / length) ** 2
    centre = (outer * heart.uniform(0.85, 1.05), heart.uniform(-8, 2), 0.2 * length)
    shape = wrapped.ellipsoid(centre, (width, outer * heart.uniform(0.9, 1.15) + width / 8, 0.8 * length))
    margin = (outer + 0.7 * width, -outer * heart.uniform(0.4, 0.9), 12)  # the acute margin, on the diaphragm
    shape = blend(shape, heart.tube(margin, (0.8 * outer, -0.45 * outer, 0.7 * length), heart.uniform(3, 9)), 14)
    shape = -blend(-shape, heart.z - 2, 8)
    valve, root = layout.on_axes(layout.pulmonary_valve), np.array([outer + 0.3 * width, 0.3 * outer, 27])
    outflow = heart.tube(root, valve, heart.uniform(11, 19) if layout.fallot else heart.uniform(9.5, 14))
    inlet = layout.on_axes(layout.tricuspid_valve)
    shape = blend(blend(shape, outflow, 10), heart.tube(inlet, inlet + np.array([0, 0, 15]), 14), 6) + 1.2 * lumps

    past_pulmonary = heart.height(valve, valve - root + np.array([-10, 0, -10]))
    is_trunk, is_atrium = (past_pulmonary > 0) & (outflow < 8), (heart.z < 2) & (heart.y < 0.3 * outer)
    free = (left > 0) & (heart.outline > 0) | np.isin(heart.parts, [Part.RIGHT_ATRIUM, Part.PULMONARY_TRUNK])
    wall = (shape < heart.uniform(1.8, 4) + 1.5 * layout.fallot) & free & ~is_trunk & ~is_atrium
    pool = wall & (shape < 0) & (left > 0)
    heart.paint(wall, Tissue.RV_WALL, Part.OTHER)
    heart.paint(pool, Tissue.RIGHT_BLOOD, Part.RV_POOL)
    heart.paint((shape < 0) & free & is_trunk, Tissue.RIGHT_BLOOD, Part.PULMONARY_TRUNK)
    heart.paint((shape < 0) & free & is_atrium, Tissue.RIGHT_BLOOD, Part.RIGHT_ATRIUM)
    crowding = heart.z / length + np.exp(shape.clip(None, 0) / 5)
    heart.paint(pool & (heart.texture(4) + crowding > heart.uniform(1.4, 2.8)), Tissue.TRABECULAE)
    leaflets = ((past_pulmonary > -1.5) & (outflow < 0)) | ((heart.z < 3.5) & (heart.y < 0))
    heart.paint(pool & leaflets & (blotches > heart.uniform(-1, 2)), Tissue.VALVE)
    heart.include(shape - 2)
    return shape


def _draw_inside(heart: TissueMap, layout: Layout, pool: np.ndarray, inner: np.ndarray, blotches: np.ndarray) -> None:
    """Trabeculae, papillary muscles and the mitral leaflets, which all count as blood pool."""
    lining = inner > -heart.uniform(0, 9) * (heart.z / layout.length + 0.25 - 0.3 * heart.x / layout.radius)
    grain = heart.texture(heart.uniform(2.5, 5))
    heart.paint(pool & lining & (grain > heart.uniform(-0.5, 1.2)), Tissue.TRABECULAE)
    for degrees in heart.uniform(105, 150), heart.uniform(-140, -85):
        for _ in range(heart.rng.integers(1, 4)):
            angle = np.radians(degrees + heart.uniform(-20, 20))
            side = layout.radius * np.array([np.cos(angle), np.sin(angle), 0])
            head = heart.uniform(0.5, 0.8) * side + (0, 0, heart.uniform(0.2, 0.4) * layout.length)
            muscle = heart.tube(head, 0.75 * side + (0, 0, 0.7 * layout.length), heart.uniform(1.8, 5))
            heart.paint(pool & (muscle < 0.7 * blotches), Tissue.MUSCLE)
    leaflets = np.abs(heart.z - 1 + heart.uniform(0, 1.2) * inner.clip(-12)) < 1
    heart.paint(pool & leaflets & (blotches > heart.uniform(-1.5, 1.5)), Tissue.VALVE)
