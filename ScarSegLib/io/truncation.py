"""ITK makes up the missing voxels of a NIfTI file that was cut short and, in Slicer 5.8, of a MetaImage file."""

from __future__ import annotations

import gzip
import math
import os
import zlib
from collections.abc import Mapping
from pathlib import Path

from ..errors import InputError


def check_complete(path: Path, header: Mapping[str, str], voxel_bytes: int) -> None:
    name = path.name.lower()
    if (name.endswith((".nii", ".nii.gz")) and not _nifti_is_complete(path, header)) or (
        name.endswith((".mha", ".mhd")) and not _metaimage_is_complete(path, voxel_bytes)
    ):
        raise InputError(f"{path}: it is cut short, so some of its voxels are missing. Copy or export it again.")


def _metaimage_is_complete(path: Path, voxel_bytes: int) -> bool:
    fields = {}
    with path.open("rb") as file:
        for line in file:
            key, _, value = map(bytes.strip, line.partition(b"="))
            fields[key] = value
            if key == b"ElementDataFile":  # the header's last field
                break
        header_bytes = file.tell()
    stored = os.fsdecode(value)
    if stored.upper() == "LOCAL":
        size = path.stat().st_size - header_bytes
    elif (path.parent / stored).is_file():
        size = (path.parent / stored).stat().st_size
    else:
        raise InputError(f"{path}: its voxels are not in one file. Save it as .mha, NIfTI or NRRD.")
    is_compressed = fields.get(b"CompressedData", b"").lower() == b"true"
    return size >= (int(fields.get(b"CompressedDataSize", 0)) if is_compressed else voxel_bytes)


def _nifti_is_complete(path: Path, header: Mapping[str, str]) -> bool:
    voxels = math.prod(int(header[f"dim[{axis + 1}]"]) for axis in range(int(header["dim[0]"])))
    size = int(float(header["vox_offset"])) + voxels * int(header["bitpix"]) // 8
    return _unpacks_to(path, size) if path.suffix.lower() == ".gz" else path.stat().st_size >= size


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
