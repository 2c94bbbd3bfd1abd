"""ITK reads a NIfTI file that was cut short without complaint, and makes up the missing voxels."""

from __future__ import annotations

import gzip
import math
import os
import zlib
from collections.abc import Mapping
from pathlib import Path

from ..errors import InputError


def check_complete(path: Path, header: Mapping[str, str]) -> None:
    if not path.name.lower().endswith((".nii", ".nii.gz")):
        return
    voxels = math.prod(int(header[f"dim[{axis + 1}]"]) for axis in range(int(header["dim[0]"])))
    size = int(float(header["vox_offset"])) + voxels * int(header["bitpix"]) // 8
    if not (_unpacks_to(path, size) if path.suffix.lower() == ".gz" else path.stat().st_size >= size):
        raise InputError(f"{path}: it is cut short, so some of its voxels are missing. Copy or export it again.")


def _unpacks_to(path: Path, size: int) -> bool:
    with path.open("rb") as file:
        # A gzip file ends with its unpacked size, which spares unpacking it a second time.
        file.seek(-4, os.SEEK_END)
        if int.from_bytes(file.read(), "little") == size % 2**32:
            return True
    try:
        with gzip.open(path) as stream:
            return stream.seek(size) == size
    except (EOFError, OSError, zlib.error):
        return False
