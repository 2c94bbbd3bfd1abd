"""ITK can read a damaged NRRD or MetaImage file without complaint, and fail to write a NIfTI file without one too."""

import itertools
import os.path
import zlib
from pathlib import Path

import numpy as np

from ..errors import InputError

_CHUNK_BYTES = 2**16
_BEST_PACKING = 1032  # of gzip and zlib
_MOST_FIELDS = 5000  # ITK's time grows with their square. A segment takes about ten.
_LONGEST_FIELD_BYTES = 2**22


def damaged(path: Path) -> InputError:
    return InputError(f"{path}: it is cut short or damaged, so some of its voxels are lost. Copy or export it again.")


def check_room(store: Path, claimed_bytes: int, path: Path) -> None:
    """Before memory is taken for the voxels that a header claims."""
    if claimed_bytes > store.stat().st_size * _BEST_PACKING:
        raise damaged(path)


def check_intact(path: Path, voxels: np.ndarray) -> None:
    """`voxels` are what ITK read from the file."""
    fields, store, start = _layout(path)
    if fields.get("encoding") in ("gzip", "gz") or fields.get("compresseddata", "").lower() == "true":
        is_intact = _ends_with_checksum_of(store, voxels) or _unpacks(store, start)
    else:  # ITK does notice a short NRRD file, which may be text
        is_intact = "encoding" in fields or store.stat().st_size - start >= voxels.nbytes
    if not is_intact:
        raise damaged(path)


def voxel_file(path: Path) -> Path:
    """Where the voxels of a NRRD or MetaImage file are stored."""
    return _layout(path)[1]


def check_written(path: Path, unpacked_bytes: int) -> None:
    """A gzip file ends with its unpacked size."""
    if int.from_bytes(_last_bytes(path)[-4:], "little") != unpacked_bytes % 2**32:
        raise OSError(f"{path.name}: it could not be written in full. Is the disk full?")


def _layout(path: Path) -> tuple[dict[str, str], Path, int]:
    """The header's fields in lower case, and the file and position at which the voxels start."""
    is_nrrd, fields = path.suffix.lower() in (".nrrd", ".nhdr"), {}
    with path.open("rb") as file:
        for count in itertools.count():
            line = file.readline(_LONGEST_FIELD_BYTES).decode(errors="surrogateescape")
            if count > _MOST_FIELDS or file.tell() > 2 * _LONGEST_FIELD_BYTES:
                raise InputError(f"{path}: its header has no end, or over {_MOST_FIELDS:,} fields. Save it again.")
            key, _, value = map(str.strip, line.partition(":" if is_nrrd else "="))
            fields[key.lower().replace(" ", "")] = value
            if not line or key == ("" if is_nrrd else "ElementDataFile"):  # the header's end
                break
        start = file.tell()
    stored = fields.get("datafile" if is_nrrd else "elementdatafile", "LOCAL")
    if stored.upper() == "LOCAL":
        return fields, path, start
    if not os.path.isfile(path.parent / stored):  # noqa: PTH113 (never raises)
        raise InputError(f"{path}: its voxels are not in one file beside it. Save it as .nrrd, .mha or NIfTI.")
    return fields, path.parent / stored, 0


def _ends_with_checksum_of(store: Path, voxels: np.ndarray) -> bool:
    """Spares unpacking it again. gzip ends with a CRC and a size, and zlib with an Adler sum."""
    end, data = _last_bytes(store), voxels.data
    return end[:4] == zlib.crc32(data).to_bytes(4, "little") or end[4:] == zlib.adler32(data).to_bytes(4, "big")


def _unpacks(store: Path, start: int) -> bool:
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
    with store.open("rb") as file:
        file.seek(start)
        try:
            while not stream.eof and (chunk := file.read(_CHUNK_BYTES)):
                stream.decompress(chunk)
        except zlib.error:
            return False
    return stream.eof


def _last_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 8, 0))
        return file.read()
