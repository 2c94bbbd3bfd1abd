"""The great vessels, the right atrium, and what lies behind the heart."""

import numpy as np

from ...anatomy.finder.parts import Part
from ..canvas import blend
from .layout import Layout
from .tissue_map import FAR_MM, TissueMap, unit
from .tissues import Tissue


def draw_right_atrium(chest: TissueMap, layout: Layout) -> None:
    """With the caval veins and the coronary sinus."""
    centre = chest.about(layout.tricuspid_valve * 0.35 + layout.beside_atrium((-42, -22, -20)) * 0.65, 4)
    size = chest.uniform(19, 29)
    superior = layout.beside_atrium([chest.about((-33, -23, 18), 4), chest.about((-32, -18, 100), 5)])
    inferior = layout.beside_atrium([chest.about((-26, -3, -45), 5), chest.about((-28, 5, -150), 8)])
    sinus = layout.mitral_valve + np.dot([(22, -24, -5), (-6, -25, -5), (-24, -8, -4), (-20, 16, 0)], layout.axes)
    window = chest.near([centre - size, centre + size, *superior, *inferior, *sinus], FAR_MM + 10)
    body = window.ellipsoid(centre, chest.about((size, size, 1.2 * size), 4)) + 1.5 * window.texture(20)
    body = blend(body, window.vessel([centre, layout.tricuspid_valve], (16, chest.uniform(13, 19))), 6)
    caval = np.array([10, 10, 13, 12, 11]) * chest.uniform(0.75, 1.25)
    blood = blend(body, window.vessel([*superior[::-1], centre, *inferior], caval), 6)
    blood = np.minimum(blood, window.vessel(sinus, np.array([5.5, 4.5, 3.5, 2]) * chest.uniform(0.6, 1.3)))
    window.paint(blood < chest.uniform(1.2, 2.5), Tissue.ATRIAL_WALL)
    window.paint(blood < 0, Tissue.RIGHT_BLOOD)
    window.paint((blood < 0) & (body < 3), Tissue.RIGHT_BLOOD, Part.RIGHT_ATRIUM)
    window.include(blood)


def draw_pulmonary_arteries(chest: TissueMap, layout: Layout) -> None:
    fork = layout.beside_atrium(chest.about((16, -20, 41), 4))
    right = layout.beside_atrium([chest.about((-14, -2, 35), 4), chest.about((-52, 8, 30), 6)])
    left = layout.beside_atrium([chest.about((27, 10, 50), 4), chest.about((45, 28, 36), 6)])
    radius = chest.uniform(8, 12.5)
    for path in right, left:
        _draw(chest, [fork, *path], (radius + 1, radius, radius - 2), Tissue.RIGHT_BLOOD, Part.OTHER)
        for rise in -1.2, -0.3, 0.9:
            draw_lung_vessel(chest, path[-1], chest.about((np.sign(path[-1][0]), 0.3, rise), 0.5), radius / 2)
    radii = np.array([1.25, 1.25]) * radius
    _draw(chest, [layout.pulmonary_valve, fork], radii, Tissue.RIGHT_BLOOD, Part.PULMONARY_TRUNK)


def draw_aorta(chest: TissueMap, layout: Layout) -> None:
    """In a quarter of patients with Fallot's tetralogy it descends on the right."""
    side = -38 if layout.fallot and chest.chance(0.25) else chest.uniform(3, 34)
    root, narrow = chest.uniform(13, 18) + 3 * layout.fallot, chest.uniform(9.5, 14)
    back = chest.uniform(28, 38)
    rising = [chest.about((-3, -34, 8), 2), chest.about((-11, -39, 30), 4), chest.about((-10, -34, 62), 4)]
    falling = [(side / 2, 0, 80), (side + 3, back + 3, 58), (side, back, 0), (side / 2, back - 4, -200)]
    path = [layout.aortic_valve, *layout.beside_atrium(rising + falling)]
    radii = [root - 4, root + 1, root - 1, root - 1, narrow + 1, narrow, narrow, narrow - 1]
    _draw(chest, path[3:], radii[3:], Tissue.ARTERIAL_BLOOD, Part.OTHER)
    _draw(chest, path[:4], radii[:4], Tissue.ARTERIAL_BLOOD, Part.AORTA)


def draw_back(chest: TissueMap, layout: Layout) -> None:
    """The spine, the gullet, the azygos vein and the main bronchi."""
    x, y, _ = layout.beside_atrium((chest.uniform(-22, -4), chest.uniform(40, 52), 0))
    radius = chest.uniform(13, 19)
    window = chest.near([(x, y, -200), (x, y + 30, 200)], radius + 10)
    spine = window.tube((x, y + 8, -200), (x, y - 4, 200), radius)
    window.fill(spine < -1, Tissue.BONE)
    window.paint((spine < -1) & ((window.z + chest.uniform(0, 26)) % 26 < 5), Tissue.SKELETAL_MUSCLE)
    window.fill(spine < chest.uniform(0.5, 2.5), Tissue.LIGAMENT)
    window.fill(window.tube((x, y + radius + 16, -200), (x, y + radius + 4, 200), 7) < 0, Tissue.FLUID)
    window.fill(window.tube((x - 5, y - radius, -200), (x - 2, y - radius - 8, 200), 3) < 0, Tissue.RIGHT_BLOOD)
    gullet = layout.beside_atrium([chest.about((0, 24, height), 6) for height in (100, 10, -70)])
    carina = layout.beside_atrium(chest.about((-8, 16, 52), 4))
    bronchi = [layout.beside_atrium((-42, 22, 24)), carina, layout.beside_atrium((38, 16, 33))]
    for path, inside, radius in (gullet, Tissue.GUT_WALL, 4), (bronchi, Tissue.LUNG, 5.5):
        window = chest.near(path, 12)
        tube = window.vessel(path, [radius * chest.uniform(0.7, 1.3)] * 3)
        window.fill(tube < 0, inside)
        window.fill(tube < 1.5, Tissue.LIGAMENT)


def draw_lung_vessel(chest: TissueMap, start: np.ndarray, direction: np.ndarray, radius_mm: float) -> None:
    middle = start + chest.uniform(14, 26) * unit(direction)
    path = [start, middle, middle + 28 * unit(chest.about(unit(direction), 0.6))]
    window = chest.near(path, radius_mm + 2)
    window.fill(window.vessel(path, np.array([1, 0.7, 0.3]) * radius_mm) < 0, Tissue.LEFT_BLOOD)


def _draw(chest: TissueMap, path: list, radii_mm: np.ndarray | tuple | list, blood: Tissue, part: Part) -> None:
    window = chest.near(path, max(radii_mm) + FAR_MM / 2)
    vessel = window.vessel(path, radii_mm)
    window.paint((vessel < chest.uniform(1.2, 2.4)) & (window.tissues != blood.value), Tissue.VESSEL_WALL, Part.OTHER)
    window.paint(vessel < 0, blood, part)
    window.include(vessel)
