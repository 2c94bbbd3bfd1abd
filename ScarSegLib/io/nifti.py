"""NIfTI-1. ITK gives the geometry, so that it is Slicer's, but not the voxels.

ITK makes up the voxels of a file that was cut short, turns NaN into 0, and reads those of scan.nii when asked for
scan.nii.gz beside it, all without a word.
"""

from __future__ import annotations

import math
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..volume import Grid, Volume
from .gzipped import Unpacker
from .integrity import damaged
from .itk import check_size, flat_image, grid_of, reader_of

HEADER_BYTES = 352
_FIELDS = np.dtype(
    {
        "names": ["sizeof_hdr", "dim", "datatype", "pixdim", "vox_offset", "scl", "descrip", "sform_code", "srow"],
        "formats": ["i4", "8i2", "i2", "8f4", "f4", "2f4", "S80", "i2", "(3,4)f4"],
        "offsets": [0, 40, 70, 76, 108, 112, 148, 254, 280],
        "itemsize": 348,
    }
)
_TYPES = {2: "u1", 4: "i2", 8: "i4", 16: "f4", 64: "f8", 256: "i1", 512: "u2", 768: "u4", 1024: "i8", 1280: "u8"}
_CHUNK_BYTES = 2**18
_ZEROS = bytes(_CHUNK_BYTES)


def read_nifti(path: Path) -> tuple[Volume, str]:
    """The voxels, with a last axis for the file's volumes, and the header's description."""
    try:
        with path.open("rb") as file:
            read = Unpacker(file).read if path.suffix.lower() == ".gz" else file.read
            stored = bytearray(read(_FIELDS.itemsize))
            header = _fields(stored, path)
            sizes = [*header["dim"][1 : header["dim"][0] + 1].tolist(), 1]
            check_size(sizes, path)
            grid = _grid(stored, header, sizes, path)
            skipped_bytes = max(int(header["vox_offset"]), HEADER_BYTES) - len(stored)
            voxels = _voxels(read, skipped_bytes, math.prod(sizes), _TYPES[int(header["datatype"])])
    except (EOFError, zlib.error) as error:
        raise damaged(path) from error
    if not header.dtype["datatype"].isnative:
        voxels.byteswap(inplace=True)
    slope, intercept = np.nan_to_num(header["scl"])
    if slope and (slope, intercept) != (1, 0):
        voxels = voxels.astype(np.float32, copy=False)
        voxels *= slope
        voxels += intercept
    return Volume(np.moveaxis(voxels.reshape(-1, *grid.shape), 0, 3), grid, str(path)), header["descrip"].decode(
        "latin-1"
    )


def _fields(stored: bytearray, path: Path) -> np.void:
    """A view, through which `stored` can be changed."""
    if len(stored) < _FIELDS.itemsize:
        raise EOFError
    for order in "<>":
        header = np.frombuffer(stored, _FIELDS.newbyteorder(order))[0]  # type: ignore[arg-type]
        if header["sizeof_hdr"] == _FIELDS.itemsize:
            if not (2 <= header["dim"][0] <= 7 and header["dim"][1 : header["dim"][0] + 1].min() > 0):
                raise damaged(path)
            if not 0 <= header["vox_offset"] < 2**31:
                raise damaged(path)
            if header["datatype"] not in _TYPES:
                raise InputError(f"{path}: its voxels are colours or complex numbers, not grey levels.")
            return header
    raise InputError(f"{path}: it is not a NIfTI-1 file. Save it again as NIfTI-1 or NRRD.")


def _grid(stored: bytearray, header: np.void, sizes: list[int], path: Path) -> Grid:
    if header["dim"][0] == 2 and header["pixdim"][3] in (0, 1):
        raise flat_image(path)
    header["dim"] = [3, *sizes[:3], 1, 1, 1, 1]
    if header["sform_code"]:  # ITK refuses direction cosines that were rounded
        header["srow"] = Grid((), np.vstack([header["srow"], [0, 0, 0, 1]])).squared().affine[:3]
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "header.nii")
        copy.write_bytes(stored + bytes(4))
        with reader_of(copy, path) as reader:
            return grid_of(reader, path)


def _chunks(read: Callable[[int], bytes], size: int) -> Iterator[tuple[int, bytes]]:
    """The next `size` bytes, in parts, each with its position."""
    for start in range(0, size, _CHUNK_BYTES):
        wanted = min(size - start, _CHUNK_BYTES)
        if len(chunk := read(wanted)) < wanted:
            raise EOFError
        yield start, chunk


def _voxels(read: Callable[[int], bytes], skipped_bytes: int, count: int, kind: str) -> np.ndarray:
    for _ in _chunks(read, skipped_bytes):
        pass
    voxels = np.zeros(count, kind)
    for start, chunk in _chunks(read, voxels.nbytes):
        if not _ZEROS.startswith(chunk):  # memory that is never written to is not taken, and masks are mostly empty
            voxels.view(np.uint8)[start : start + len(chunk)] = np.frombuffer(chunk, np.uint8)
    while read(_CHUNK_BYTES):  # the checksum is at the end
        pass
    return voxels
