"""All that is painted behind the heart: its fat and sac, the abdomen, the lungs and the chest wall."""

import numpy as np
import scipy

from ...anatomy.finder.parts import Part
from .tissue_map import FAR_MM, TissueMap
from .tissues import Tissue

_ORGANS = [tissue for tissue in Tissue if tissue >= Tissue.FAT] + [Tissue.LEFT_BLOOD, Tissue.LUNG]


def draw_sac(chest: TissueMap) -> None:
    """Epicardial fat, the pericardium with any effusion, and the fat outside it."""
    window = chest.near([(-85, -130, -110), (135, 60, 110)], 0)
    grooves = window.outline - scipy.ndimage.uniform_filter(window.outline.clip(0), 11)  # negative on ridges
    distance = window.outline - chest.uniform(0, 1.2) * (grooves + 1).clip(0)
    is_near = window.outline < FAR_MM / 2 + chest.uniform(0, 6) * (window.z < 0)
    is_near &= (window.y < chest.uniform(-10, 15)) | (window.x > 40)  # the sac does not go round the back
    beyond_fat = distance - (chest.uniform(-2.5, 5) + chest.uniform(1, 3.5) * window.texture(24)).clip(0)
    window.fill(is_near & (beyond_fat < 0), Tissue.EPICARDIAL_FAT)
    if chest.chance(0.3):
        beyond_fat -= (chest.uniform(-2, 5) + 3 * window.texture(35)).clip(0)
        window.fill(is_near & (beyond_fat < 0), Tissue.FLUID)
    window.fill(is_near & (beyond_fat < chest.uniform(-0.5, 2)), Tissue.PERICARDIUM)
    window.fill(is_near & (beyond_fat < chest.uniform(-5, 5) + 4 * window.texture(35)), Tissue.FAT)


def draw_body(chest: TissueMap, floor_mm: float) -> None:
    """`floor_mm` is the height of the diaphragm under the heart."""
    swells, blotches = chest.texture(45), chest.texture(11)
    across, deep = (chest.x + 5) / chest.uniform(115, 145), (chest.y + 2) / chest.uniform(80, 100)
    ribs = 95 * ((np.abs(across) ** 2.5 + np.abs(deep) ** 2.5) ** 0.4 - 1) + chest.z.clip(0) ** 2 / 500 + 2 * swells
    # The heart lies against the chest wall.
    ribs -= float(ribs[chest.parts != Part.OTHER.value].max(initial=-10)) + chest.uniform(2, 14)
    inside = ribs < 0

    dome = (np.abs(chest.x + 5) - 60) ** 2 / chest.uniform(120, 300) + (chest.y + 15) ** 2 / chest.uniform(150, 400)
    right_rise = chest.uniform(5, 35) * (-chest.x / 60).clip(0, 1)
    left_rise = chest.uniform(-10, 30) * ((chest.x - 40) / 50).clip(0, 1)
    below = floor_mm + right_rise + left_rise - dome + 3 * swells - chest.z
    chest.fill(inside & (below > 0) & (below < chest.uniform(1, 4)), Tissue.SKELETAL_MUSCLE)
    _draw_abdomen(chest, inside & (below > chest.uniform(1, 7)), floor_mm, swells, blotches)
    chest.fill(inside & (below > 0), Tissue.FAT)

    middle = np.abs(chest.x + 3) < chest.uniform(10, 32) + 5 * swells - 0.2 * chest.y.clip(0)
    chest.fill(inside & middle & (blotches > chest.uniform(-0.5, 1.5)) & (chest.y > -35), Tissue.MEDIASTINUM)
    pad = chest.y < chest.uniform(-130, -50) + 12 * swells - 0.3 * chest.z
    chest.fill(inside & (middle | pad), Tissue.FAT)
    if chest.chance(0.1):  # a pleural effusion
        chest.fill(inside & (chest.y > chest.uniform(20, 70)), Tissue.FLUID)
    hila = np.exp(-((np.abs(chest.x + 3) - 45) ** 2 + (chest.y - 15) ** 2) / 900)
    chest.fill(inside & (chest.texture(5) > chest.uniform(2, 3) - chest.uniform(0, 1.3) * hila), Tissue.RIGHT_BLOOD)
    chest.fill(inside, Tissue.LUNG)

    muscle = chest.uniform(12, 26) + 3 * swells + 15 * deep.clip(0)
    chest.fill((ribs > 2) & (ribs < 10) & ((chest.z - 0.35 * chest.y) % 28 < 12), Tissue.BONE)
    chest.fill((ribs < muscle) & (blotches < chest.uniform(0.4, 1.8)), Tissue.SKELETAL_MUSCLE)
    chest.fill(ribs < muscle + chest.uniform(3, 25), Tissue.FAT)


def draw_strangers(chest: TissueMap, count: int, reach_mm: float) -> None:
    """Layered lumps and shafts of any tissue, so that not all that is round is taken for a heart."""
    for _ in range(count):
        centre, size = chest.about((0, 0, -20), reach_mm), chest.uniform(6, 42)
        radii = size * chest.about((1, 1, chest.uniform(1, 3)), 0.35)
        window = chest.near([centre - radii, centre + radii], 15)
        shape = window.ellipsoid(centre, radii) + chest.uniform(0.5, 4) * window.texture(size)
        for layer_mm in np.cumsum([0, chest.uniform(1, 5), chest.uniform(0, 9)]):
            window.fill((shape < layer_mm) & (window.outline >= FAR_MM), Tissue(chest.rng.choice(_ORGANS)))


def _draw_abdomen(
    chest: TissueMap, abdomen: np.ndarray, floor_mm: float, swells: np.ndarray, blotches: np.ndarray
) -> None:
    organs = [  # centre, radii, and what each is lined and filled with
        ((62, -8, -30), (30, 34, 28), Tissue.GUT_WALL, Tissue.GUT_CONTENT),
        ((-50, -15, -20), (chest.uniform(70, 135), 85, 70), Tissue.LIVER, Tissue.LIVER),
        ((90, 48, -40), (25, 30, 42), Tissue.SPLEEN, Tissue.SPLEEN),
        ((52, 55, -90), (25, 25, 45), Tissue.KIDNEY, Tissue.FAT),
    ]
    for usual_centre, usual_radii, lining, content in organs:
        centre = chest.about(np.add(usual_centre, (0, 0, floor_mm)), 14)
        radii = usual_radii * chest.about((1, 1, 1), 0.3)
        window = chest.near([centre - radii, centre + radii], 10)
        shape = window.ellipsoid(centre, radii) + 3 * swells[window.box]
        window.fill(abdomen[window.box] & (shape < -chest.uniform(3, 14) + blotches[window.box]), content)
        window.fill(abdomen[window.box] & (shape < 0), lining)
    bowel = chest.texture(chest.uniform(14, 26)) - chest.uniform(0.2, 1.2)
    chest.fill(abdomen & (bowel > 0.6), Tissue.GUT_CONTENT)
    chest.fill(abdomen & (bowel > 0), Tissue.GUT_WALL)
