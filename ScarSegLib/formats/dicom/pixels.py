"""A DICOM file's pixels, before any rescaling."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ..itk import reader_of
from .headers import opened

_PIXEL_MODULE = (
    "SamplesPerPixel",
    "PhotometricInterpretation",
    "NumberOfFrames",
    "Rows",
    "Columns",
    "BitsAllocated",
    "BitsStored",
    "HighBit",
    "PixelRepresentation",
    "PixelData",
)
_MULTI_FRAME_CAPTURE = "1.2.840.10008.5.1.4.1.1.7.3"


def stored_planes(path: Path) -> np.ndarray:
    import pydicom

    with opened(path) as dataset:
        if "TransferSyntaxUID" not in dataset.file_meta:
            dataset.file_meta.TransferSyntaxUID = pydicom.uid.ImplicitVRLittleEndian
        pixels = (
            _decompressed(dataset, path) if dataset.file_meta.TransferSyntaxUID.is_compressed else dataset.pixel_array
        )
        return pixels.reshape(int(dataset.get("NumberOfFrames") or 1), dataset.Rows, dataset.Columns)


def _decompressed(dataset: Any, path: Path) -> np.ndarray:
    """SimpleITK has the codecs that pydicom lacks. It gets the pixels alone, or it would rescale all frames alike."""
    import pydicom
    import SimpleITK as sitk

    bare = pydicom.Dataset()
    for keyword in _PIXEL_MODULE:
        if keyword in dataset:
            bare.add(dataset[keyword])
    bare.file_meta, bare.preamble = pydicom.dataset.FileMetaDataset(), bytes(128)
    bare.file_meta.FileMetaInformationGroupLength = 0
    bare.file_meta.TransferSyntaxUID = dataset.file_meta.TransferSyntaxUID
    bare.SOPClassUID = bare.file_meta.MediaStorageSOPClassUID = _MULTI_FRAME_CAPTURE
    bare.is_little_endian, bare.is_implicit_VR = True, False
    with tempfile.TemporaryDirectory() as folder:
        bare.save_as(Path(folder, "pixels.dcm"))
        with reader_of(Path(folder, "pixels.dcm"), path) as reader:
            return sitk.GetArrayFromImage(reader.Execute())
