"""NIfTI-1 and Analyze. ITK gives the geometry, so that it is Slicer's, but not the voxels.

ITK makes up the voxels of a file that was cut short, turns NaN into 0, and reads those of scan.nii when asked for
scan.nii.gz beside it, all without a word.
"""

import contextlib
import gzip
import math
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..image.grid import EVERYWHERE, RAS_TO_LPS, Box, Grid
from .integrity import check_room, damaged
from .itk import check_size, flat_image, grid_of, reader_of

HEADER_BYTES = 352
_LAYOUT = {
    "sizeof_hdr": ("i4", 0),
    "dim": ("8i2", 40),
    "datatype": ("i2", 70),
    "pixdim": ("8f4", 76),
    "vox_offset": ("f4", 108),
    "scl": ("2f4", 112),
    "descrip": ("S80", 148),
    "aux_file": ("S24", 228),
    "qform_code": ("i2", 252),
    "sform_code": ("i2", 254),
    "srow": ("(3,4)f4", 280),
    "magic": ("S4", 344),
}
_FIELDS = np.dtype(_LAYOUT)  # type: ignore[call-overload]
_TYPES = {2: "u1", 4: "i2", 8: "i4", 16: "f4", 64: "f8", 256: "i1", 512: "u2", 768: "u4", 1024: "i8", 1280: "u8"}
_CHUNK_BYTES = 2**18
_MOST_PLANES = 2**20


class NiftiFile:
    """Its header is read at once, and its voxels on request. `count` is the number of its volumes."""

    def __init__(self, path: Path) -> None:
        header_file, self._store = nifti_files(path)
        if not (header_file.is_file() and self._store.is_file()):
            raise InputError(f"{path}: it needs both its .hdr and its .img file, side by side.")
        with _opened(header_file, path) as read:
            stored = bytearray(read(_FIELDS.itemsize))
            header = _fields(stored, path)
        sizes = [*header["dim"][1 : header["dim"][0] + 1].tolist(), 1]
        check_size(sizes, path)
        check_room(self._store, math.prod(sizes) * np.dtype(_TYPES[int(header["datatype"])]).itemsize, path)
        if math.prod(sizes[2:]) > _MOST_PLANES:
            raise InputError(f"{path}: it has {math.prod(sizes[2:]):,} slices, and the limit is {_MOST_PLANES:,}.")
        self._path, self._header = path, header
        self._start = max(int(header["vox_offset"]), HEADER_BYTES if header_file == self._store else 0)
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
        with _opened(self._store, self._path) as read:
            _skip(read, self._start)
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
            with np.errstate(all="ignore"):  # what overflows is no number, and is treated as such
                voxels = voxels.astype(np.float32, copy=False)
                voxels *= slope
                voxels += intercept
        return voxels


def nifti_files(path: Path) -> tuple[Path, Path]:
    """Where its header is, and its voxels. A .hdr and an .img file go together, and either names both."""
    if not (pair := re.fullmatch(r"(.*\.)(hdr|img|img\.gz)", path.name, re.I)):
        return path, path
    header, plain, packed = (
        path.with_name(pair[1] + (end.upper() if pair[2].isupper() else end)) for end in ("hdr", "img", "img.gz")
    )
    return header, path if path != header else plain if plain.exists() else packed


@contextlib.contextmanager
def _opened(path: Path, name: Path) -> Iterator[Callable[[int], bytes]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file.read
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise damaged(name) from error


def _skip(read: Callable[[int], bytes], size: int) -> None:
    while size and (skipped := len(read(min(size, _CHUNK_BYTES)))):
        size -= skipped


def _fields(stored: bytearray, path: Path) -> np.void:
    """A view, through which `stored` can be changed."""
    if len(stored) < _FIELDS.itemsize:
        raise EOFError
    for order in "<>":
        header = np.frombuffer(stored, _FIELDS.newbyteorder(order))[0]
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
    if header["magic"] not in (b"n+1", b"ni1"):  # Analyze
        return _itks_grid(stored, path)
    header["magic"] = b"ni1"
    if not np.isfinite(header["srow"]).all():
        header["sform_code"] = 0
    if header["sform_code"]:  # ITK refuses direction cosines that were rounded
        header["srow"] = _sform(header).squared().affine[:3]
    grid = _itks_grid(stored, path)
    readings = [grid]
    if header["qform_code"] > 0 and header["sform_code"] > 0:
        sform = Grid.from_ijk(grid.shape, RAS_TO_LPS @ _sform(header).affine)
        header["sform_code"] = 0
        others = [sform, _itks_grid(stored, path)]
        readings += [other for other in others if other.voxel_ml > 0 and not grid.coincides_with(other)]
    return replace(grid, readings=tuple(reading.affine for reading in readings))


def _sform(header: np.void) -> Grid:
    return Grid((), np.vstack([header["srow"], [0, 0, 0, 1]]))


def _itks_grid(header: bytearray, path: Path) -> Grid:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "header.hdr")
        copy.write_bytes(header)
        copy.with_suffix(".img").touch()
        with reader_of(copy, path) as reader:
            return grid_of(reader, path)
