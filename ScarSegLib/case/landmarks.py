"""Named points on a scan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .origin import Origin

VEINS = {
    "LSPV": "Left superior vein",
    "LIPV": "Left inferior vein",
    "RSPV": "Right superior vein",
    "RIPV": "Right inferior vein",
    "LCPV": "Left common vein",
    "RMPV": "Right middle vein",
}
ALTERNATIVES = {"LCPV": ("LSPV", "LIPV"), "LSPV": ("LCPV",), "LIPV": ("LCPV",)}  # no atrium has both
# A point in one of these leaves it out of the atrium's wall.
OPENINGS = {**VEINS, "LAA": "Appendage", "MV": "Mitral valve"}
RV_INSERTION = "RV insertion"
INSIDE = "Inside"
# Each has a fixed meaning. A point with any other label names the site of the lesion at which it lies.
TITLES = {**OPENINGS, RV_INSERTION: "Anterior RV insertion", INSIDE: "Inside the chamber"}


@dataclass(frozen=True, eq=False)
class Landmark:
    label: str
    point_mm: np.ndarray  # LPS
    origin: Origin = Origin.GIVEN

    @property
    def key(self) -> str | None:
        """Its key in `TITLES`, if the label is that or the title, however spelled."""
        return next((key for key in TITLES if _plain(self.label) in (_plain(key), _plain(TITLES[key]))), None)


def points_by_key(landmarks: Sequence[Landmark]) -> dict[str, np.ndarray]:
    keys = [landmark.key for landmark in landmarks if landmark.key]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise InputError(f"There are two landmarks for {repeated[0]}. Remove one.")
    return {landmark.key: landmark.point_mm for landmark in landmarks if landmark.key}


def _plain(label: str) -> str:
    return re.sub(r"[\W_]|pulmonary|left atrial", "", label.casefold())
