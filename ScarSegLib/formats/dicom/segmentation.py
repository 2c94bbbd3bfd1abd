"""The scar as a DICOM Segmentation in its source's study. Unlike all other output, it names the patient."""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...image.grid import Grid
from ...image.segment_style import SegmentStyle
from ...image.volume import Volume
from ...version import __version__
from ..images import is_image_file
from ..safe_writing import write_whole
from . import chosen_frames
from .frames import Frame, frames_in
from .headers import discreetly, is_dicom

_SERIES_OFFSET = 9000  # lists it after the scanner's own series
_OFF_GRID = 0.05  # of a voxel
# They must be present but may be empty, and anonymisers drop them.
_PATIENT = ("PatientID", "PatientName", "PatientBirthDate", "PatientSex")
_STUDY = ("AccessionNumber", "StudyID", "StudyDate", "StudyTime")


class Described(NamedTuple):
    """`region` is a code as in Slicer's terminology. `method` is None for a mask that was drawn by hand."""

    style: SegmentStyle
    region: str
    method: str | None


def check_dicom_export(source: Path) -> None:
    """Before long work: refuse now what cannot be written after it."""
    if not source.exists() or is_image_file(source) or (source.is_file() and not is_dicom(source)):
        raise InputError(f"{source}: a DICOM segmentation needs the scan's DICOM files, whose study it joins.")
    try:
        import highdicom  # noqa: F401
    except ImportError as error:
        raise InputError(
            "Writing a DICOM segmentation needs the package highdicom. Install it with "
            "'pip install highdicom' or, in Slicer's Python console, with slicer.util.pip_install('highdicom')."
        ) from error


def write_dicom_segmentation(
    scar: Volume, source: Path, series: str | int | None, described: Described, path: Path, chamber: str | None = None
) -> None:
    """`source`, `series` and `chamber` are `read_image`'s. `scar` lies on that scan's voxels, in any order or crop."""
    check_dicom_export(source)
    with discreetly():
        if path.is_file() and is_dicom(path) and frames_in(path):
            raise InputError(f"{path}: it is a DICOM image, so it is not overwritten. Write somewhere else.")
        frames, grid, _ = chosen_frames(source, "" if series is None else str(series).strip(), chamber)
        voxels = _on_grid(scar, grid, source)
        if not all(frame.series and "." in frame.instance for frame in frames):
            raise InputError(f"{source}: its files have lost their UIDs, by which a DICOM segmentation refers to them.")
        try:
            dataset = _segmentation(voxels, frames, grid, described)
        except (AttributeError, TypeError, ValueError) as error:  # its text may quote the header
            raise InputError(f"{source}: its headers lack what a DICOM segmentation must copy from them.") from error
        write_whole(path, dataset.save_as)


def _on_grid(scar: Volume, grid: Grid, source: Path) -> np.ndarray:
    indices = grid.indices_at(scar.grid.points_mm(scar.voxels))
    voxels = scar.sampled_on(grid) != 0
    if np.count_nonzero(voxels) != len(indices) or np.abs(indices - indices.round()).max(initial=0) > _OFF_GRID:
        raise InputError(f"{source}: the scar does not lie on this scan's voxels. Choose the series it was found in.")
    return voxels


def _segmentation(voxels: np.ndarray, frames: Sequence[Frame], grid: Grid, described: Described) -> Any:
    import highdicom
    import pydicom

    headers = {
        file: pydicom.dcmread(file, stop_before_pixels=True, force=True) for file in {frame.path for frame in frames}
    }
    planes = _stand_ins(headers[frames[0].path], frames, grid)
    dataset = highdicom.seg.Segmentation(
        planes,
        voxels,
        "BINARY",
        [_description(described)],
        series_instance_uid=highdicom.UID(),
        series_number=_SERIES_OFFSET + frames[0].series_number % _SERIES_OFFSET,
        series_description="ScarSeg scar",
        sop_instance_uid=highdicom.UID(),
        instance_number=1,
        manufacturer="ScarSeg",
        manufacturer_model_name="ScarSeg",
        software_versions=__version__,
        device_serial_number="0",
        content_label="SCAR",
        omit_empty_frames=False,  # or a reader cannot tell a slice without scar from one that was not read
    )
    dataset.setdefault("ContentCreatorName", None)  # dcmqi, which reads these in Slicer, expects it
    _refer_to_sources(
        dataset, {plane.SOPInstanceUID: frame for plane, frame in zip(planes, frames, strict=True)}, headers
    )
    return dataset


def _description(described: Described) -> Any:
    import highdicom
    from pydicom.sr.codedict import codes

    def concept(code: str | None) -> Any:
        scheme, value, meaning = str(code).split("^")
        return highdicom.sr.CodedConcept(value, scheme, meaning)

    style, region, method = described
    algorithm = highdicom.AlgorithmIdentificationSequence(f"ScarSeg {method}", codes.DCM.HistogramAnalysis, __version__)
    return highdicom.seg.SegmentDescription(
        1,
        style.name,
        concept(style.category),
        concept(style.type),
        # Never AUTOMATIC: a reader may have given the anatomy, or corrected the scar.
        "SEMIAUTOMATIC" if method else "MANUAL",
        algorithm if method else None,
        anatomic_regions=[concept(region)],
        display_color=highdicom.color.CIELabColor.from_rgb(*(round(255 * share) for share in style.colour)),
    )


def _stand_ins(header: Any, frames: Sequence[Frame], grid: Grid) -> list[Any]:
    """The scan as one classic series. highdicom takes neither several series, nor only some frames of a file."""
    from pydicom import Dataset, uid, valuerep

    def decimals(values: Any) -> list[str]:
        return [valuerep.format_number_as_ds(float(value)) for value in np.ravel(values)]

    shared = Dataset()
    shared.update({element.tag: element for element in header if element.tag.group < 0x5200})
    shared = copy.deepcopy(shared)  # setting a value would otherwise change the header's own element
    for keyword in _PATIENT + _STUDY:
        shared.setdefault(keyword, None)
    for keyword in "NumberOfFrames", "SOPInstanceUID", "ImagePositionPatient":
        shared.pop(keyword, None)
    shared.SOPClassUID, shared.Modality = uid.MRImageStorage, header.get("Modality") or "MR"
    shared.FrameOfReferenceUID = header.get("FrameOfReferenceUID") or uid.generate_uid(None)
    shared.ImageOrientationPatient, shared.PixelSpacing = (
        decimals(frames[0].plane.orientation),
        decimals(frames[0].plane.pixel_mm),
    )
    # A voxel stands for the gap beside its slice too, as it does in the scar's volume.
    shared.SliceThickness = shared.SpacingBetweenSlices = decimals(grid.spacing_mm)[0]
    planes = [Dataset() for _ in frames]
    for plane, frame in zip(planes, frames, strict=True):
        plane.update(shared)
        plane.SOPInstanceUID, plane.ImagePositionPatient = uid.generate_uid(None), decimals(frame.plane.position)
    return planes


def _refer_to_sources(dataset: Any, frames: Mapping[str, Frame], headers: Mapping[Path, Any]) -> None:
    """Put the real images in place of the stand-ins, by whose UIDs `frames` is keyed."""
    from pydicom import Dataset

    def pointed(item: Any, frame: Frame) -> Any:
        item.ReferencedSOPClassUID, item.ReferencedSOPInstanceUID = headers[frame.path].SOPClassUID, frame.instance
        return item

    for group in dataset.PerFrameFunctionalGroupsSequence:
        (item,) = group.DerivationImageSequence[0].SourceImageSequence
        frame = frames[item.ReferencedSOPInstanceUID]
        pointed(item, frame)
        if "PerFrameFunctionalGroupsSequence" in headers[frame.path]:
            item.ReferencedFrameNumber = frame.index + 1
    images = {frame.instance: frame for frame in frames.values()}.values()
    dataset.SourceImageSequence = [pointed(Dataset(), image) for image in images]
    dataset.ReferencedSeriesSequence = []
    for series in dict.fromkeys(image.series for image in images):
        item = Dataset()
        item.SeriesInstanceUID = series
        item.ReferencedInstanceSequence = [pointed(Dataset(), image) for image in images if image.series == series]
        dataset.ReferencedSeriesSequence.append(item)
