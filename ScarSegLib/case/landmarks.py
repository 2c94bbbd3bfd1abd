"""Named points on a scan."""

import functools
import re
import unicodedata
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

_SIDES = {"l": "left", "r": "right"}
_LEVELS = {"s": "superior", "u": "superior", "i": "inferior", "l": "inferior", "c": "common", "m": "middle"}
_SYNONYMS = {
    "lt": "left",
    "rt": "right",
    "auricle": "appendage",
    **dict.fromkeys(["upper", "sup"], "superior"),
    **dict.fromkeys(["lower", "inf"], "inferior"),
    **dict.fromkeys(["mid", "accessory"], "middle"),
    **dict.fromkeys(["pv", "veins", "trunk"], "vein"),
    **dict.fromkeys(["pulmonary", "pulm", "ostium", "valve", "the", "point"], ""),
}


@dataclass(frozen=True, eq=False)
class Landmark:
    label: str
    point_mm: np.ndarray  # LPS
    origin: Origin = Origin.GIVEN

    @property
    def key(self) -> str | None:
        """Its key in `TITLES`, if the label is that or the title, however spelled or worded."""
        return _key_of(self.label)


def points_by_key(landmarks: Sequence[Landmark]) -> dict[str, np.ndarray]:
    keys = [landmark.key for landmark in landmarks if landmark.key]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise InputError(f"There are two landmarks for {repeated[0]}. Remove one.")
    return {landmark.key: landmark.point_mm for landmark in landmarks if landmark.key}


def unknown_labels(landmarks: Sequence[Landmark]) -> list[str]:
    """Those that may have been meant for a vein, because a side still lacks one of its own."""
    keys = {landmark.key for landmark in landmarks}
    has_veins = {"RSPV", "RIPV"} <= keys and ("LCPV" in keys or {"LSPV", "LIPV"} <= keys)
    return [] if has_veins else list(dict.fromkeys(one.label for one in landmarks if one.label and not one.key))


@functools.lru_cache
def _key_of(label: str) -> str | None:
    words = _words(label)
    return next((key for key in TITLES if words in (_words(key), _words(TITLES[key]))), None)


def _words(label: str) -> str:
    """The same for LSPV, L.U.P.V., PV_LS and 'upper left pulmonary vein 1'."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", label)).casefold()
    words = re.findall(r"[^\W\d_]+", re.sub(r"left[\W_]*atri(al|um)|\bla(?=[\W_]+app)", "", text))
    if "pv" in "".join(words) and (short := re.fullmatch(r"([lr])([sicmul])", re.sub("pv|ostium", "", "".join(words)))):
        words = [_SIDES[short[1]], _LEVELS[short[2]], "vein"]
    words = [_SYNONYMS.get(word, word) for word in words]
    return "".join(sorted(set(words)) if "vein" in words else words)
