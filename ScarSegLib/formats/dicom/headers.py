"""DICOM files, and the attributes of one plane in a classic or a multi-frame one."""

import contextlib
import struct
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError

_MARKED_BYTES = 132
_DIRECTORY = "1.2.840.10008.1.3.10"
_VENDORS = {"philips": "philips", "ge ": "ge", "gems_": "ge"}  # how their names start
_PRIVATE_CREATORS = (0x00430010, 0x20010010, 0x20050010)
_PHILIPS_FRAME = 0x2005140F  # a frame's private attributes, in a multi-frame file


def is_dicom(path: Path) -> bool:
    if path.name.startswith(".") or path.name.upper() == "DICOMDIR":
        return False
    with path.open("rb") as file:
        start = file.read(_MARKED_BYTES)
    # A failed copy leaves a numbered file that ends before its mark.
    is_stub = len(start) < _MARKED_BYTES and not any(start) and path.name[-1].isdigit()
    return path.suffix.lower() in (".dcm", ".ima") or start[128:] == b"DICM" or is_stub


@contextlib.contextmanager
def discreetly() -> Iterator[None]:
    """pydicom's complaints about a header quote its values."""
    from pydicom import config

    with warnings.catch_warnings(), config.disable_value_validation():
        warnings.simplefilter("ignore")
        yield


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Any]:
    """Its dataset. Values are parsed when they are used, so damage can show anywhere in the block."""
    import pydicom

    with path.open("rb") as file, discreetly():
        try:
            yield pydicom.dcmread(file, defer_size=2048, force=True)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # pydicom has no one class for a damaged file
            raise damaged(path) from error


def damaged(path: Path) -> InputError:
    return InputError(f"{path}: the DICOM file is cut short or damaged. Copy or export it again.")


def has_pixels(dataset: Any) -> bool:
    """A directory or a report has none. An image without them was cut short."""
    if "PixelData" in dataset:
        return True
    kind = dataset.file_meta.get("MediaStorageSOPClassUID") or dataset.get("SOPClassUID")
    if kind == _DIRECTORY or "DirectoryRecordSequence" in dataset:
        return False
    if not kind or "Image" in kind.name or not ("SOPInstanceUID" in dataset or "Modality" in dataset):
        raise EOFError
    return False


class Header:
    """Of the plane with this index in its file. Where an attribute is absent or empty, it gives None."""

    def __init__(self, dataset: Any, index: int = 0) -> None:
        own = dataset.get("PerFrameFunctionalGroupsSequence") or []
        self.dataset = dataset
        self._groups = [*own[index : index + 1], *(dataset.get("SharedFunctionalGroupsSequence") or [])]

    def find(self, keyword: str, sequence: str = "") -> Any:
        """`sequence` is where a multi-frame file keeps it."""
        nested = (group.get(sequence)[0] for group in self._groups if sequence and group.get(sequence))
        values = (holder.get(keyword) for holder in [*nested, self.dataset])
        return next((value for value in values if value not in (None, "")), None)

    def number(self, keyword: str, sequence: str = "") -> float | None:
        return None if (value := self.find(keyword, sequence)) is None else float(np.ravel(value)[0])

    def words(self, keyword: str, sequence: str = "") -> tuple[str, ...]:
        return tuple(map(str, np.ravel(self.find(keyword, sequence) or [])))

    @property
    def vendor(self) -> str | None:
        """Of those whose private attributes matter here."""
        creators = (self.dataset[tag].value for tag in _PRIVATE_CREATORS if tag in self.dataset)
        names = [f"{name} ".lower() for name in (self.find("Manufacturer"), *creators)]
        return next((_VENDORS[start] for name in names for start in _VENDORS if name.startswith(start)), None)

    def private_number(self, tag: int, layout: str) -> float | None:
        """`layout` is for a file that does not state its values' types."""
        nested = (group[_PHILIPS_FRAME].value[0] for group in self._groups if _holds_items(group, _PHILIPS_FRAME))
        value = next((holder[tag].value for holder in [*nested, self.dataset] if tag in holder), None)
        if isinstance(value, bytes):
            return struct.unpack(layout, value)[0] if len(value) == struct.calcsize(layout) else None
        return None if value in (None, "") else float(np.ravel(value)[0])


def _holds_items(dataset: Any, tag: int) -> bool:
    return tag in dataset and dataset[tag].VR == "SQ" and len(dataset[tag].value) > 0
