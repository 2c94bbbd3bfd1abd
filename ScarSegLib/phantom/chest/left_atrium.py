"""The left atrium, moulded by its neighbours, with its appendage and any of the usual patterns of veins."""

import numpy as np

from ...anatomy.finder.parts import Part
from ..canvas import blend
from .layout import Layout
from .tissue_map import TissueMap, unit
from .tissues import Tissue
from .vessels import draw_lung_vessel

# Each vein's opening, direction and radius.
_VEINS = {
    Part.RSPV: ((-29, -3, 12), (-0.85, -0.25, 0.45), 8.5),
    Part.RIPV: ((-26, 11, -3), (-0.75, 0.62, -0.12), 7),
    Part.RMPV: ((-31, 2, 3), (-1, -0.15, -0.1), 4),
    Part.LSPV: ((16, 3, 22), (0.78, -0.05, 0.58), 7.5),
    Part.LIPV: ((21, 11, 7), (0.75, 0.62, 0.03), 7),
    Part.LCPV: ((19, 7, 16), (0.88, 0.25, 0.35), 10.5),
}


def draw_left_atrium(chest: TissueMap, layout: Layout, ablated: bool) -> None:
    window = chest.near(layout.beside_atrium([(-62, -45, -42), (60, 40, 50)]), 12)
    blotches, lumps = window.texture(7), window.texture(18)
    room = chest.uniform(1, 3.5) - window.outline
    body = _moulded(_body(window, layout) + chest.uniform(0.3, 1.6) * lumps, room, 7)
    stumps, forks, rings = {}, [], np.zeros(window.shape, bool)
    absent = [Part.LSPV, Part.LIPV] if chest.chance(0.17) else [Part.LCPV]
    for part in (part for part in _VEINS if part not in absent and (part != Part.RMPV or chest.chance(0.2))):
        opening, direction, radius = _VEINS[part]
        mouth, way = layout.beside_atrium(chest.about(opening, 3.5)), unit(chest.about(direction, 0.27))
        radius *= chest.uniform(0.75, 1.25)
        fork = mouth + chest.uniform(16, 31) * unit(chest.about(way, 0.2))
        vein = window.vessel([mouth - 10 * way, mouth + 3 * way, fork], (1.15 * radius, radius, 0.72 * radius))
        stumps[part] = _moulded(vein + 0.4 * blotches, room, 2.5)
        forks += [(fork, chest.about(way + np.array([0, 0, rise]), 0.45), 0.6 * radius) for rise in (-0.6, 0.6)]
        rings |= (vein < 7) & (np.abs(body - chest.uniform(0, 4) - 1.5 * lumps) < chest.uniform(3, 6))
    stumps[Part.LAA] = _moulded(_appendage(window, layout) + chest.uniform(0.3, 1.3) * blotches, room, 2.5)

    atrium = body
    for stump in stumps.values():
        atrium = np.minimum(atrium, blend(body, stump, chest.uniform(3, 9)))
    past_valve = window.height(layout.mitral_valve, layout.axes[2])
    allowed = (past_valve < 0) | ((stumps[Part.LAA] < 3) & (body > 0))
    for fork in forks:
        draw_lung_vessel(chest, *fork)
    is_open = (window.tissues == Tissue.LEFT_BLOOD.value) & (body > 8)
    wall = allowed & ~is_open & (atrium < chest.uniform(1.5, 3) + 0.3 * lumps)
    window.paint(wall, Tissue.ATRIAL_WALL, Part.OTHER)
    if ablated:
        window.paint(wall & rings & (blotches > chest.uniform(-1.6, -0.4)), Tissue.ATRIAL_SCAR)
    if chest.chance(0.3):  # fibrosis
        window.paint(wall & (lumps + 0.5 * blotches > chest.uniform(0, 1.5)), Tissue.ATRIAL_SCAR)
    blood = allowed & (atrium < 0)
    window.paint(blood, Tissue.LEFT_BLOOD, Part.LA_BODY)
    nearest = np.minimum.reduce(list(stumps.values()))
    for part, stump in stumps.items():
        window.paint(blood & (body > 2) & (stump == nearest), Tissue.LEFT_BLOOD, part)
    window.include(np.maximum(body, past_valve))


def _body(window: TissueMap, layout: Layout) -> np.ndarray:
    """A roof that runs between the veins, and a funnel down to the valve."""
    lobes = [((-13, 3, 4), (21, 15, 19)), ((10, 1, 8), (23, 16, 21)), ((10, 0, -14), (24, 18, 22))]
    body = window.tube(layout.mitral_valve - 8 * layout.axes[2], layout.mitral_valve, 6 + 0.4 * layout.radius)
    for centre, radii in lobes:
        lobe_radii = window.about(radii + layout.growth_mm * (0.6, 1, 0.7), 2.5) - 1
        body = blend(body, window.ellipsoid(layout.beside_atrium(window.about(centre, 3)), lobe_radii), 8)
    return body


def _appendage(window: TissueMap, layout: Layout) -> np.ndarray:
    neck = layout.beside_atrium(window.about((28, -10, 13), 3))
    bend = neck + window.uniform(10, 18) * unit(window.about((0.55, -0.4, 0.7), 0.35))
    tip = bend + window.uniform(8, 22) * unit(window.about((0.1, -1, 0.05), 0.6))
    radii = np.array([10, 8, 8, 4]) * window.uniform(0.7, 1.3)
    return window.vessel([neck * 0.65, neck, bend, tip], radii)


def _moulded(shape: np.ndarray, room: np.ndarray, deepest_mm: float) -> np.ndarray:
    """Dented, no deeper than that, where `room` is positive."""
    return np.minimum(-blend(-shape, -room, 3), shape + deepest_mm)
