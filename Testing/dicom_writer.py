"""Volumes as the DICOM files that scanners write."""

import numpy as np
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset

from ScarSegLib import Volume

IDENTIFIERS = {"PatientName": "Roentgen^Wilhelmina", "PatientID": "4711081542", "PatientBirthDate": "19450327"}


def item(**fields):
    dataset = Dataset()
    for keyword, value in fields.items():
        setattr(dataset, keyword, value)
    return dataset


def slices(volume, series=1, slope=1, intercept=0, **fields):
    """One dataset for each slice. They are thinner than their distance, as in a stack with gaps."""
    return [
        _image(
            (volume.voxels[index] - intercept) / slope,
            series,
            **{**_plane(volume.grid, index), "RescaleSlope": slope, "RescaleIntercept": intercept, **fields},
        )
        for index in range(len(volume.voxels))
    ]


def multi_frame(volume, order):
    """Each frame has a rescale slope of its own."""
    slopes, planes = [0.5 ** (index % 3) for index in order], [_plane(volume.grid, index) for index in order]
    frames = [
        item(
            PlanePositionSequence=[item(ImagePositionPatient=plane["ImagePositionPatient"])],
            PixelValueTransformationSequence=[item(RescaleSlope=slope, RescaleIntercept=0)],
        )
        for plane, slope in zip(planes, slopes, strict=True)
    ]
    shared = item(
        PlaneOrientationSequence=[item(ImageOrientationPatient=planes[0]["ImageOrientationPatient"])],
        PixelMeasuresSequence=[item(PixelSpacing=planes[0]["PixelSpacing"], SliceThickness=6)],
    )
    return _image(
        volume.voxels[order] / np.reshape(slopes, (-1, 1, 1)),
        series=1,
        SOPClassUID=uid.EnhancedMRImageStorage,
        NumberOfFrames=len(order),
        PerFrameFunctionalGroupsSequence=frames,
        SharedFunctionalGroupsSequence=[shared],
    )


def segmentation(masks, grid, kind="BINARY"):
    """Of masks by name, without their empty slices."""
    layers = dict(enumerate(masks.values(), 1))
    if kind == "LABELMAP":
        layers = {0: sum(number * mask for number, mask in layers.items())}
    drawn = [(number, index) for number in layers for index in np.flatnonzero(layers[number].any(axis=(1, 2)))]
    pixels = np.array([layers[number][index] for number, index in drawn], np.uint8)
    dataset = multi_frame(Volume(layers[drawn[0][0]], grid), [index for _, index in drawn])
    for frame, (number, _) in zip(dataset.PerFrameFunctionalGroupsSequence, drawn, strict=True):
        frame.SegmentIdentificationSequence = [item(ReferencedSegmentNumber=number)]
    dataset.SegmentSequence = [item(SegmentNumber=at, SegmentLabel=name) for at, name in enumerate(masks, 1)]
    dataset.SegmentationType, dataset.MaximumFractionalValue, dataset.PixelRepresentation = kind, 255, 0
    dataset.BitsAllocated = dataset.BitsStored = 1 if kind == "BINARY" else 8
    stored = {"BINARY": np.packbits(pixels, bitorder="little"), "FRACTIONAL": 100 + 100 * pixels, "LABELMAP": pixels}
    dataset.PixelData = stored[kind].tobytes()
    return dataset


def structure_set(rings):
    """Of each structure's closed contours, by its name."""
    dataset = _image(np.zeros((1, 1)), 99, SOPClassUID=uid.RTStructureSetStorage, Modality="RTSTRUCT")
    del dataset.PixelData
    dataset.StructureSetROISequence = [item(ROINumber=number, ROIName=name) for number, name in enumerate(rings)]
    dataset.ROIContourSequence = [
        item(
            ReferencedROINumber=number,
            ContourSequence=[
                item(ContourGeometricType="CLOSED_PLANAR", ContourData=ring.round(5).ravel().tolist()) for ring in own
            ],
        )
        for number, own in enumerate(rings.values())
    ]
    return dataset


def save(datasets, folder):
    """Under names that say nothing of their order."""
    folder.mkdir(parents=True, exist_ok=True)
    for dataset, number in zip(datasets, np.random.default_rng(0).permutation(len(datasets)), strict=True):
        dataset.is_little_endian, dataset.is_implicit_VR = True, False
        dataset.save_as(folder / f"IM{number}")
    return folder


def _plane(grid, index):
    spacing = np.linalg.norm(grid.affine[:3, :3], axis=0)
    return {
        "ImagePositionPatient": (grid.affine @ [index, 0, 0, 1])[:3].round(6).tolist(),
        "ImageOrientationPatient": (grid.affine[:3, :3] / spacing)[:, [2, 1]].T.ravel().round(8).tolist(),
        "PixelSpacing": spacing[1:].round(6).tolist(),
        "SliceThickness": round(0.6 * spacing[0], 3),
    }


def _image(pixels, series, **fields):
    usual = {
        "SOPClassUID": uid.MRImageStorage,
        "SOPInstanceUID": uid.generate_uid(),
        "StudyInstanceUID": "2.25.1",
        "FrameOfReferenceUID": "2.25.2",
        "SeriesInstanceUID": f"2.25.1.{series}",
        "SeriesNumber": series,
        "SeriesDescription": "LGE",
        "Modality": "MR",
        "ImageType": ["ORIGINAL", "PRIMARY", "M"],
        "Rows": pixels.shape[-2],
        "Columns": pixels.shape[-1],
        "SamplesPerPixel": 1,
        "PhotometricInterpretation": "MONOCHROME2",
        "BitsAllocated": 16,
        "BitsStored": 16,
        "HighBit": 15,
        "PixelRepresentation": 1,
        "PixelData": np.rint(pixels).astype("<i2").tobytes(),
    }
    dataset = item(**{**usual, **IDENTIFIERS, **fields})
    dataset.preamble, dataset.file_meta = bytes(128), FileMetaDataset()
    dataset.file_meta.FileMetaInformationGroupLength = 0
    dataset.file_meta.MediaStorageSOPClassUID = dataset.SOPClassUID
    dataset.file_meta.MediaStorageSOPInstanceUID = dataset.SOPInstanceUID
    dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    return dataset
