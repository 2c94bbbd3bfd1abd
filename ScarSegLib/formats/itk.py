"""What goes through SimpleITK, with its errors in plain words."""

import contextlib
import locale
import math
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..image.grid import Grid

MOST_VOXELS = 2**31
_QUIET = threading.RLock()  # ITK has one switch for the warnings of all threads

if sys.platform == "win32":  # SimpleITK hands paths to the C library as UTF-8
    locale.setlocale(locale.LC_CTYPE, ".UTF-8")


@contextlib.contextmanager
def reader_of(path: Path, name: object) -> Iterator[Any]:
    """An ImageFileReader that has read the header. Errors are said to be in `name`."""
    import SimpleITK as sitk

    try:
        with _quietly():
            reader = sitk.ImageFileReader()
            reader.SetFileName(str(path))
            reader.ReadImageInformation()
            check_size([*reader.GetSize(), reader.GetNumberOfComponents()], name)
            yield reader
    except RuntimeError as error:
        if re.search("Failed to allocate|std::bad_alloc|bad allocation", str(error)):
            raise MemoryError from error
        refusal = InputError(f"{name}: it cannot be read as an image. Copy or export it again.")
        raise refusal.privately(reason(error).replace(str(path), path.name)) from error


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """ITK warns, in its own terms, of header quirks that it has already resolved."""
    import SimpleITK as sitk

    with _QUIET:
        showed_warnings = sitk.ProcessObject.GetGlobalWarningDisplay()
        sitk.ProcessObject.SetGlobalWarningDisplay(False)
        try:
            yield
        finally:
            sitk.ProcessObject.SetGlobalWarningDisplay(showed_warnings)


def check_size(sizes: Sequence[int], name: object) -> None:
    if math.prod(sizes) > MOST_VOXELS:
        raise InputError(
            f"{name}: it has {math.prod(sizes):,} voxels, and the limit is {MOST_VOXELS:,} (2048 x 2048 x 512). "
            "Crop it to the heart."
        )


def grid_of(reader: Any, name: object) -> Grid:
    """Of the first three axes."""
    count = reader.GetDimension()
    if count < 3:
        raise flat_image(name)
    ijk_to_lps = np.eye(4)
    ijk_to_lps[:3, :3] = (np.reshape(reader.GetDirection(), (count, count)) * reader.GetSpacing())[:3, :3]
    ijk_to_lps[:3, 3] = reader.GetOrigin()[:3]
    return Grid.from_ijk(reader.GetSize()[2::-1], ijk_to_lps).squared()


def flat_image(name: object) -> InputError:
    return InputError(f"{name}: it is a 2D image, with no slice thickness. Save it as a 3D volume of one slice.")


def reason(error: RuntimeError) -> str:
    """ITK puts its source file and line first, and the cause last."""
    return str(error).strip().splitlines()[-1].rpartition("ERROR: ")[2].rstrip(".")
