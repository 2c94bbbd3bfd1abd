"""What the headers say of each image plane, in classic and in multi-frame files."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError

_MARKED_BYTES = 132
_IDENTIFIERS = ("PatientName", "PatientID", "OtherPatientIDs", "PatientBirthDate", "AccessionNumber")
_PHASE_SENSITIVE = {"P", "R", "PHASE", "REAL", "CR", "PSIR"}
# What can tell two images at one position apart: its title, its attribute, and where a multi-frame file keeps it.
_VARIANTS = (
    ("inversion time", "InversionTime", ""),
    ("inversion time", "InversionTimes", "MRModifierSequence"),
    ("echo", "EchoNumbers", ""),
    ("echo time", "EffectiveEchoTime", "MREchoSequence"),
    ("time point", "TemporalPositionIdentifier", ""),
    ("time point", "TemporalPositionIndex", "FrameContentSequence"),
    ("trigger time", "TriggerTime", ""),
    ("trigger time", "NominalCardiacTriggerDelayTime", "CardiacSynchronizationSequence"),
    ("acquisition", "AcquisitionNumber", ""),
)


@dataclass(frozen=True, eq=False)
class Frame:
    path: Path
    index: int  # in its file
    instance: str
    study: tuple[str, ...]  # for grouping only: it is never shown
    series: str
    series_number: int
    description: str
    image_type: tuple[str, ...]
    variants: tuple[tuple[str, float | None], ...]
    position: np.ndarray
    orientation: np.ndarray  # the direction along a row, then down a column
    shape: tuple[int, int]
    pixel_mm: tuple[float, ...]  # between rows, then between columns
    thickness_mm: float
    slope: float
    intercept: float

    @property
    def kind(self) -> str:
        return "phase-sensitive" if _PHASE_SENSITIVE & set(self.image_type[2:]) else "magnitude"

    @property
    def normal(self) -> np.ndarray:
        normal = np.cross(*self.orientation)
        return normal / np.linalg.norm(normal)

    def rescaled(self, stored: np.ndarray) -> np.ndarray:
        return stored if (self.slope, self.intercept) == (1, 0) else stored.astype(float) * self.slope + self.intercept


def is_dicom(path: Path) -> bool:
    if path.name.startswith(".") or path.name.upper() == "DICOMDIR":
        return False
    with path.open("rb") as file:
        start = file.read(_MARKED_BYTES)
    # A failed copy leaves a numbered file that ends before its mark.
    is_stub = len(start) < _MARKED_BYTES and not any(start) and path.name[-1].isdigit()
    return path.suffix.lower() in (".dcm", ".ima") or start[128:] == b"DICM" or is_stub


def frames_in(path: Path) -> list[Frame]:
    """Reports, screenshots and localisers have none."""
    import pydicom

    try:
        dataset = pydicom.dcmread(path, defer_size=2048, force=True)
        if "SOPInstanceUID" not in dataset or ("Image" in dataset.SOPClassUID.name and "PixelData" not in dataset):
            raise EOFError
        count = int(dataset.get("NumberOfFrames") or 1)
        if count > 1 and count != len(dataset.get("PerFrameFunctionalGroupsSequence", ())):
            return []
        return [frame for index in range(count) if (frame := _frame(path, dataset, index))]
    except Exception as error:  # pydicom has no one class for a damaged file
        raise damaged(path) from error


def damaged(path: Path) -> InputError:
    return InputError(f"{path}: the DICOM file is cut short or damaged. Copy or export it again.")


def _frame(path: Path, dataset: Any, index: int) -> Frame | None:
    own = dataset.get("PerFrameFunctionalGroupsSequence") or []
    groups = [*own[index : index + 1], *(dataset.get("SharedFunctionalGroupsSequence") or [])]

    def find(keyword: str, sequence: str = "") -> Any:
        holders = [*(group.get(sequence)[0] for group in groups if sequence and group.get(sequence)), dataset]
        return next((holder.get(keyword) for holder in holders if holder.get(keyword) not in (None, "")), None)

    def number(keyword: str, sequence: str = "") -> float | None:
        return None if (value := find(keyword, sequence)) is None else float(np.ravel(value)[0])

    position = find("ImagePositionPatient", "PlanePositionSequence")
    orientation = find("ImageOrientationPatient", "PlaneOrientationSequence")
    pixel_mm = find("PixelSpacing", "PixelMeasuresSequence")
    image_type = tuple(map(str, np.ravel(find("FrameType", "MRImageFrameTypeSequence") or find("ImageType") or [])))
    if None in (position, orientation, pixel_mm) or "LOCALIZER" in image_type or dataset.get("SamplesPerPixel") == 3:
        return None
    if dataset.SOPClassUID.name == "Segmentation Storage":
        return None
    if component := find("ComplexImageComponent", "MRImageFrameTypeSequence"):
        image_type = (*image_type, "", "", component)
    thickness = [number(keyword, "PixelMeasuresSequence") for keyword in ("SpacingBetweenSlices", "SliceThickness")]
    return Frame(
        path=path,
        index=index,
        instance=str(dataset.SOPInstanceUID),
        study=(str(dataset.get("PatientID")), str(dataset.get("StudyInstanceUID"))),
        series=str(dataset.get("SeriesInstanceUID")),
        series_number=int(number("SeriesNumber") or 0),
        description=_without_identifiers(str(find("SeriesDescription") or ""), dataset),
        image_type=image_type,
        variants=tuple((title, number(keyword, sequence)) for title, keyword, sequence in _VARIANTS),
        position=np.array(position, float).reshape(3),
        orientation=np.array(orientation, float).reshape(2, 3),
        shape=(int(dataset.Rows), int(dataset.Columns)),
        pixel_mm=tuple(map(float, pixel_mm)),
        thickness_mm=abs(thickness[0] or thickness[1] or 0),
        slope=number("RescaleSlope", "PixelValueTransformationSequence") or 1,
        intercept=number("RescaleIntercept", "PixelValueTransformationSequence") or 0,
    )


def _without_identifiers(text: str, dataset: Any) -> str:
    """Staff sometimes type the patient's name or number into a series' description."""
    words = re.findall(r"[^\W_]{2,}", " ".join(str(dataset.get(keyword) or "") for keyword in _IDENTIFIERS))
    for word in sorted(words, key=len, reverse=True):
        text = re.sub(re.escape(word), "*", text, flags=re.IGNORECASE)
    return "".join(filter(str.isprintable, text))
