"""The tissues of a chest, and how bright each may be."""

from enum import IntEnum, auto

import numpy as np


class Tissue(IntEnum):
    AIR = 0
    LUNG = auto()
    LEFT_BLOOD = auto()
    RIGHT_BLOOD = auto()
    ARTERIAL_BLOOD = auto()
    MUSCLE = auto()
    GREY_MUSCLE = auto()  # a little brighter than the rest, but no scar
    TRABECULAE = auto()
    RV_WALL = auto()
    ATRIAL_WALL = auto()
    VESSEL_WALL = auto()
    VALVE = auto()
    SCAR = auto()
    BORDER_ZONE = auto()
    NO_REFLOW = auto()
    THROMBUS = auto()
    ATRIAL_SCAR = auto()
    SURGICAL_SCAR = auto()
    EPICARDIAL_FAT = auto()
    FAT = auto()
    PERICARDIUM = auto()
    FLUID = auto()
    MEDIASTINUM = auto()
    SKELETAL_MUSCLE = auto()
    BONE = auto()
    LIGAMENT = auto()
    LIVER = auto()
    SPLEEN = auto()
    KIDNEY = auto()
    GUT_WALL = auto()
    GUT_CONTENT = auto()


BLOOD = [Tissue.LEFT_BLOOD, Tissue.RIGHT_BLOOD, Tissue.ARTERIAL_BLOOD]
SCARS = {
    "la": [Tissue.ATRIAL_SCAR],
    "rv": [Tissue.SURGICAL_SCAR],
    "lv": [Tissue.SCAR, Tissue.BORDER_ZONE, Tissue.NO_REFLOW],
}
FATS = [Tissue.EPICARDIAL_FAT, Tissue.FAT]
# The usual, lowest and highest signal, with blood as 1, and the most by which it varies within the tissue (SD).
# What is below zero has not yet recovered from the inversion, and is bright in a magnitude image.
_SIGNALS = {
    Tissue.AIR: (0, 0, 0, 0),
    Tissue.LUNG: (0.07, 0, 0.25, 0.12),
    Tissue.LEFT_BLOOD: (1, 0.95, 1.05, 0.11),
    Tissue.RIGHT_BLOOD: (0.97, 0.8, 1.1, 0.11),
    Tissue.ARTERIAL_BLOOD: (1, 0.85, 1.1, 0.1),
    Tissue.MUSCLE: (0.15, -0.15, 0.5, 0.1),
    Tissue.GREY_MUSCLE: (0.22, 0.05, 0.3, 0.1),
    Tissue.TRABECULAE: (0.5, 0.3, 0.9, 0.2),
    Tissue.RV_WALL: (0.22, 0.05, 0.8, 0.2),
    Tissue.ATRIAL_WALL: (0.68, 0.4, 1.5, 0.35),
    Tissue.VESSEL_WALL: (1.3, 0.5, 1.8, 0.3),
    Tissue.VALVE: (1.3, 0.5, 1.7, 0.3),
    Tissue.SCAR: (1.35, 0.8, 2.1, 0.4),
    Tissue.BORDER_ZONE: (0.9, 0.4, 1.2, 0.3),
    Tissue.NO_REFLOW: (0.15, -0.6, 0.5, 0.3),
    Tissue.THROMBUS: (0.05, -0.4, 0.4, 0.1),
    Tissue.ATRIAL_SCAR: (1.9, 1.2, 2.6, 0.4),
    Tissue.SURGICAL_SCAR: (1.9, 1.1, 2.3, 0.3),
    Tissue.EPICARDIAL_FAT: (1.5, 1.0, 2.6, 0.3),
    Tissue.FAT: (1.6, 1.1, 2.8, 0.3),
    Tissue.PERICARDIUM: (0.4, -0.4, 1.3, 0.4),
    Tissue.FLUID: (-0.4, -1.8, 0.3, 0.2),
    Tissue.MEDIASTINUM: (0.45, 0.1, 1.1, 0.35),
    Tissue.SKELETAL_MUSCLE: (0.3, 0, 0.7, 0.2),
    Tissue.BONE: (0.25, 0, 0.9, 0.2),
    Tissue.LIGAMENT: (0.9, 0.2, 1.7, 0.4),
    Tissue.LIVER: (0.55, 0.25, 1.3, 0.15),
    Tissue.SPLEEN: (0.7, 0.3, 1.3, 0.15),
    Tissue.KIDNEY: (1.2, 0.6, 2.0, 0.4),
    Tissue.GUT_WALL: (0.6, 0.2, 1.4, 0.3),
    Tissue.GUT_CONTENT: (0.1, -1.5, 1.6, 0.6),
}
_USUAL, _LOWEST, _HIGHEST, _MOTTLE = np.array([_SIGNALS[tissue] for tissue in Tissue], np.float32).T
_SUPPRESSED_FAT = 0.25


def usual_signals(fat_suppressed: bool) -> np.ndarray:
    """Two rows, indexed by tissue: the mean signal and its SD."""
    signals = np.stack([_USUAL, _MOTTLE / 4])
    signals[:, FATS] *= _SUPPRESSED_FAT if fat_suppressed else 1
    return signals


def random_signals(rng: np.random.Generator, fat_suppressed: bool) -> np.ndarray:
    """The same for any dose, delay and inversion time."""
    signals = np.stack([rng.uniform(_LOWEST, _HIGHEST), _MOTTLE * rng.uniform(0.1, 1, len(Tissue))])
    signals[:, FATS] *= rng.uniform(0.2, 1.6) * _SUPPRESSED_FAT if fat_suppressed else 1
    # Contrast washes out of the blood, and its difference from muscle shrinks.
    muscle, remaining = signals[0, Tissue.MUSCLE], min(1.0, rng.uniform(0.4, 1.8))
    if rng.random() < 0.08:  # the inversion time is short
        signals[0, Tissue.MUSCLE] = muscle = rng.uniform(-0.5, -0.1)
        remaining = 1
    signals[0, BLOOD] = muscle + remaining * (signals[0, BLOOD] - muscle)
    signals[1, BLOOD] *= remaining
    # These are drawn on the scale from muscle to blood. Scar is often no brighter than blood.
    scar = float(np.clip(rng.lognormal(0.15, 0.35), 0.65, 3))
    signals[0, [Tissue.SCAR, Tissue.BORDER_ZONE]] = scar, max(scar * rng.uniform(0.45, 0.85), 0.55)
    relative = [*SCARS["lv"], Tissue.GREY_MUSCLE, Tissue.TRABECULAE]
    signals[:, relative] *= signals[0, Tissue.LEFT_BLOOD] - muscle
    signals[0, relative] += muscle
    if rng.random() < 0.1:  # a phase-sensitive image is speckled where there is little signal
        signals[1, [Tissue.AIR, Tissue.LUNG]] = rng.uniform(0.1, 0.7)
    return signals.astype(np.float32)
