"""What the headers say of each image plane."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..safe_writing import checksum_of
from .contrast import Contrast
from .descriptions import shown_description
from .headers import Header, has_pixels, opened

_PHILIPS_SCALE = 0x2005100E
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
class Plane:
    position: np.ndarray
    orientation: np.ndarray  # the direction along a row, then down a column
    shape: tuple[int, int]
    pixel_mm: tuple[float, ...]  # between rows, then between columns
    thickness_mm: float
    step_mm: float  # to the next slice, or 0 if the header does not say

    @classmethod
    def of(cls, header: Header) -> Self | None:
        position = header.find("ImagePositionPatient", "PlanePositionSequence")
        orientation = header.find("ImageOrientationPatient", "PlaneOrientationSequence")
        pixel_mm = header.find("PixelSpacing", "PixelMeasuresSequence")
        if None in (position, orientation, pixel_mm):
            return None
        across = [
            header.number(key, "PixelMeasuresSequence") or 0 for key in ("SliceThickness", "SpacingBetweenSlices")
        ]
        plane = cls(
            np.array(position, float).reshape(3),
            np.array(orientation, float).reshape(2, 3),
            (int(header.dataset.Rows), int(header.dataset.Columns)),
            tuple(np.array(pixel_mm, float).reshape(2).tolist()),
            *map(abs, across),
        )
        numbers = np.abs([*plane.position, *plane.orientation.ravel(), *plane.pixel_mm, *across])
        is_sound = (
            numbers.max() < 1e6 and min(plane.pixel_mm) > 0 and np.linalg.norm(np.cross(*plane.orientation)) > 0.5
        )
        return plane if is_sound else None

    @property
    def normal(self) -> np.ndarray:
        normal = np.cross(*self.orientation)
        return normal / np.linalg.norm(normal)

    def affine(self, step_mm: float) -> np.ndarray:
        """Of a stack that starts with it."""
        axes = np.column_stack([self.normal * step_mm, *(self.orientation[::-1].T * self.pixel_mm).T, self.position])
        return np.vstack([axes, [0, 0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Frame:
    """`patient`, `study` and `typed_description` are never shown."""

    path: Path
    index: int  # in its file
    instance: str
    instance_number: float
    patient: tuple[str, ...]
    study: str
    series: str
    series_number: int
    description: str
    typed_description: str
    contrast: Contrast
    variants: tuple[tuple[str, float | None], ...]
    plane: Plane
    slope: float
    intercept: float
    gain: float | None  # Philips scales each series for display by a factor of its own

    def rescaled(self, stored: np.ndarray, gain: float | None) -> np.ndarray:
        """As it would be displayed in a series with that gain."""
        factor = gain / self.gain if gain and self.gain else 1
        slope, intercept = self.slope * factor, self.intercept * factor
        return stored if (slope, intercept) == (1, 0) else stored.astype(float) * slope + intercept


def frames_in(path: Path) -> list[Frame]:
    """Directories, reports, screenshots, segmentations and localisers have none."""
    with opened(path) as dataset:
        if not has_pixels(dataset) or "SegmentSequence" in dataset or dataset.get("SamplesPerPixel") == 3:
            return []
        count = int(dataset.get("NumberOfFrames") or 1)
        if count > 1 and count != len(dataset.get("PerFrameFunctionalGroupsSequence", ())):
            return []
        instance = str(dataset.get("SOPInstanceUID") or checksum_of(path))
        return [frame for index in range(count) if (frame := _frame(path, dataset, index, instance))]


def _frame(path: Path, dataset: Any, index: int, instance: str) -> Frame | None:
    header = Header(dataset, index)
    if (plane := Plane.of(header)) is None or "LOCALIZER" in (contrast := Contrast.of(header)).image_type:
        return None
    slope = header.number("RescaleSlope", "PixelValueTransformationSequence") or 1
    scale = header.private_number(_PHILIPS_SCALE, "<f") if contrast.vendor == "philips" else None
    return Frame(
        path=path,
        index=index,
        instance=instance,
        instance_number=header.number("InstanceNumber") or 0,
        patient=(str(header.find("PatientID")), str(header.find("PatientName"))),
        study=str(header.find("StudyInstanceUID")),
        series=str(header.find("SeriesInstanceUID") or ""),
        series_number=int(header.number("SeriesNumber") or 0),
        description=shown_description(header),
        typed_description=str(header.find("SeriesDescription") or ""),
        contrast=contrast,
        variants=tuple((title, header.number(keyword, sequence)) for title, keyword, sequence in _VARIANTS),
        plane=plane,
        slope=slope,
        intercept=header.number("RescaleIntercept", "PixelValueTransformationSequence") or 0,
        gain=scale and slope * scale,
    )
