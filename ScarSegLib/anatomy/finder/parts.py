"""The parts of the heart that the networks tell apart, and which of them make up each chamber."""

from enum import IntEnum


class Part(IntEnum):
    """The order is that of the networks' outputs. A valve is where two parts meet."""

    OTHER = 0
    LV_POOL = 1
    FREE_WALL = 2
    ANTERIOR_SEPTUM = 3
    INFERIOR_SEPTUM = 4
    RV_POOL = 5
    RIGHT_ATRIUM = 6
    PULMONARY_TRUNK = 7
    AORTA = 8
    LA_BODY = 9
    LAA = 10
    LSPV = 11
    LIPV = 12
    LCPV = 13
    RSPV = 14
    RIPV = 15
    RMPV = 16


SEPTUM = [Part.ANTERIOR_SEPTUM, Part.INFERIOR_SEPTUM]
BRANCHES = [Part.LAA, Part.LSPV, Part.LIPV, Part.LCPV, Part.RSPV, Part.RIPV, Part.RMPV]
POOLS = {"lv": [Part.LV_POOL], "rv": [Part.RV_POOL], "la": [Part.LA_BODY, *BRANCHES]}
WALLS: dict[str, list[Part]] = {"lv": [Part.FREE_WALL, *SEPTUM], "rv": [], "la": []}
