"""NIfTI-1. ITK gives the geometry, so that it is Slicer's, but not the voxels.

ITK makes up the voxels of a file that was cut short, turns NaN into 0, and reads those of scan.nii when asked for
scan.nii.gz beside it, all without a word.
"""

import contextlib
import gzip
import math
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..image.grid import EVERYWHERE, Box, Grid
from .integrity import damaged
from .itk import check_size, flat_image, grid_of, reader_of

HEADER_BYTES = 352
_FIELDS = np.dtype(
    {
        "names": [
            "sizeof_hdr",
            "dim",
            "datatype",
            "pixdim",
            "vox_offset",
            "scl",
            "descrip",
            "aux_file",
            "sform_code",
            "srow",
        ],
        "formats": ["i4", "8i2", "i2", "8f4", "f4", "2f4", "S80", "S24", "i2", "(3,4)f4"],
        "offsets": [0, 40, 70, 76, 108, 112, 148, 228, 254, 280],
        "itemsize": 348,
    }
)
_TYPES = {2: "u1", 4: "i2", 8: "i4", 16: "f4", 64: "f8", 256: "i1", 512: "u2", 768: "u4", 1024: "i8", 1280: "u8"}
_CHUNK_BYTES = 2**18


class NiftiFile:
    """Its header is read at once, and its voxels on request. `count` is the number of its volumes."""

    def __init__(self, path: Path) -> None:
        with _opened(path) as read:
            stored = bytearray(read(_FIELDS.itemsize))
            header = _fields(stored, path)
        sizes = [*header["dim"][1 : header["dim"][0] + 1].tolist(), 1]
        check_size(sizes, path)
        self._path, self._header = path, header
        self.notes = {field: header[field].decode("latin-1") for field in ("aux_file", "descrip")}
        self._sizes, self.count, self.grid = sizes, math.prod(sizes[3:]), _grid(stored, header, sizes, path)

    def read(self, volume: int, box: Box) -> np.ndarray:
        """Only the box is kept, but the whole file is checked."""
        return self._read(range(volume, volume + 1), box)[0]

    def read_all(self) -> np.ndarray:
        """With a last axis for the volumes."""
        return np.moveaxis(self._read(range(self.count), EVERYWHERE), 0, 3)

    def _read(self, volumes: range, box: Box) -> np.ndarray:
        header, shape = self._header, self._sizes[2::-1]
        kind = np.dtype(_TYPES[int(header["datatype"])])
        stored_kind = kind.newbyteorder(header.dtype["datatype"].byteorder)
        planes, *sides = (range(size)[side] for size, side in zip(shape, box, strict=True))
        voxels = np.zeros([len(side) for side in (volumes, planes, *sides)], kind)
        empty = bytes(shape[1] * shape[2] * kind.itemsize)
        with _opened(self._path) as read:
            _skip(read, max(int(header["vox_offset"]), HEADER_BYTES))
            for volume, plane in np.ndindex(self.count, shape[0]):
                if len(stored := read(len(empty))) < len(empty):
                    raise EOFError
                # Memory that is never written to is not taken, and masks are mostly empty.
                if volume in volumes and plane in planes and stored != empty:
                    pixels = np.frombuffer(stored, stored_kind).reshape(shape[1:])
                    voxels[volumes.index(volume), planes.index(plane)] = pixels[box[1:]]
            while read(_CHUNK_BYTES):  # the checksum is at the end
                pass
        slope, intercept = np.nan_to_num(header["scl"])
        if slope and (slope, intercept) != (1, 0):
            voxels = voxels.astype(np.float32, copy=False)
            voxels *= slope
            voxels += intercept
        return voxels


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[Callable[[int], bytes]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file.read
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise damaged(path) from error


def _skip(read: Callable[[int], bytes], size: int) -> None:
    while size and (skipped := len(read(min(size, _CHUNK_BYTES)))):
        size -= skipped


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
