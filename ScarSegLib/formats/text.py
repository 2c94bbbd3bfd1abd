"""Small text files, as people and their programs save them."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # nearly any bytes are valid in the last
_LARGEST_MB = 20


def read_text(path: Path) -> str:
    """Empty if it is no text."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if path.stat().st_size > _LARGEST_MB * 1e6:
        raise InputError(f"{path}: it is too large for a list. The limit is {_LARGEST_MB} MB.")
    readings = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=""))
