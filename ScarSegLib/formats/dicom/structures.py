"""Masks from a DICOM segmentation (SEG) or structure set (RTSTRUCT)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...image.arrays import box_of
from ...image.grid import Grid
from ...image.volume import Volume
from ...numerics.polygon import inside_polygon
from ..itk import check_size
from .frames import Plane
from .headers import Header, opened
from .pixels import stored_planes
from .scan import SAME_PLACE_MM

_OFF_SLICE = 0.2  # of a step
_PARALLEL = 0.999


class Structure(NamedTuple):
    number: int
    name: str
    maker: str  # the algorithm's name


def structures_in(path: Path) -> list[Structure]:
    with opened(path) as dataset:
        if "SegmentSequence" in dataset:
            items, keys = dataset.SegmentSequence, ("SegmentLabel", "SegmentAlgorithmName")
            numbers = [int(item.SegmentNumber) for item in items]
        elif "StructureSetROISequence" in dataset:
            items, keys = dataset.StructureSetROISequence, ("ROIName", "ROIGenerationDescription")
            numbers = [int(item.ROINumber) for item in items]
        else:
            raise InputError(f"{path}: it is a DICOM file, but neither a segmentation nor a structure set.")
        return [
            Structure(number, *(str(item.get(key) or "") for key in keys))
            for number, item in zip(numbers, items, strict=True)
            if number or "SegmentSequence" not in dataset  # a label map's background
        ]


def read_structures(path: Path, numbers: Sequence[int], scan: Grid | None) -> Volume:
    """With a last axis for the structures. `scan` is what they were drawn on."""
    with opened(path) as dataset:
        read = _segments if "SegmentSequence" in dataset else _contours
        return read(dataset, numbers, scan, path)


def _segments(dataset: Any, numbers: Sequence[int], scan: Grid | None, path: Path) -> Volume:
    headers = [Header(dataset, index) for index in range(len(dataset.PerFrameFunctionalGroupsSequence))]
    planes = [plane for header in headers if (plane := Plane.of(header))]
    if len(planes) < len(headers):
        raise InputError(f"{path}: the segmentation has no position in the patient. Export it again from its scan.")
    grid, slices = _lattice(planes, scan, path)
    check_size([*grid.shape, len(numbers)], path)
    layers, kind = np.zeros((*grid.shape, len(numbers)), bool), dataset.SegmentationType
    half = float(dataset.get("MaximumFractionalValue") or 1) / 2 if kind == "FRACTIONAL" else 0
    for header, pixels, index in zip(headers, stored_planes(path), slices, strict=True):
        own = header.number("ReferencedSegmentNumber", "SegmentIdentificationSequence")
        for layer, number in enumerate(numbers):
            if kind == "LABELMAP" or own == number:
                layers[index, ..., layer] |= pixels == number if kind == "LABELMAP" else pixels > half
    return Volume(layers, grid)


def _lattice(planes: Sequence[Plane], scan: Grid | None, path: Path) -> tuple[Grid, np.ndarray]:
    """The grid, and each plane's index in it. Empty planes are often left out, so the scan tells their distance."""
    lowest = min(planes, key=lambda plane: plane.position @ planes[0].normal)
    positions_mm = np.array([plane.position for plane in planes])
    heights_mm = (positions_mm - lowest.position) @ lowest.normal
    gaps_mm = [gap_mm for gap_mm in np.diff(np.sort(heights_mm)) if gap_mm > SAME_PLACE_MM]
    across = [] if scan is None else np.abs(lowest.normal @ scan.affine[:3, :3])
    scans_mm = [step for axis, step in enumerate(across) if scan and step > _PARALLEL * scan.spacing_mm[axis]]
    stated_mm = sorted([*scans_mm, lowest.step_mm], reverse=True)
    for step_mm in filter(None, [*stated_mm, min(gaps_mm, default=lowest.thickness_mm)]):
        affine = lowest.affine(step_mm)
        indices = Grid((), affine).indices_at(positions_mm)
        slices = indices[:, 0].round().astype(int)
        if np.abs(indices[:, 0] - slices).max() < _OFF_SLICE and np.abs(indices[:, 1:]).max() < 0.5:
            return Grid((int(slices.max()) + 1, *lowest.shape), affine).squared(), slices
    raise InputError(f"{path}: the segmentation's slices lie on no regular grid. Export it again from its scan.")


def _contours(dataset: Any, numbers: Sequence[int], scan: Grid | None, path: Path) -> Volume:
    if scan is None:
        raise InputError(f"{path}: contours become a mask only on their scan. Give a mask of voxels here.")
    rings: dict[int, list[np.ndarray]] = {number: [] for number in numbers}
    for structure in dataset.ROIContourSequence:
        for contour in structure.get("ContourSequence") or []:
            if structure.ReferencedROINumber in rings and contour.ContourGeometricType.startswith("CLOSED"):
                points_mm = np.array(contour.ContourData, float).reshape(-1, 3)
                rings[structure.ReferencedROINumber].append(scan.indices_at(points_mm))
    drawn = [ring for own in rings.values() for ring in own]
    if not drawn:
        return Volume(np.zeros((*scan.shape, len(numbers)), bool), scan)
    off_slice = np.max([np.abs(ring - ring.mean(axis=0).round()).max(axis=0) for ring in drawn], axis=0)
    if not off_slice[axis := int(off_slice.argmin())] < _OFF_SLICE:
        raise InputError(f"{path}: its contours do not lie in this scan's slices. Give the scan they were drawn on.")
    grid = scan.cropped(box := box_of(np.vstack(drawn)))
    check_size([*grid.shape, len(numbers)], path)
    layers = np.zeros((*grid.shape, len(numbers)), bool)
    for layer, number in enumerate(numbers):
        slices = np.moveaxis(layers[..., layer], axis, 0)
        for ring in rings[number]:  # one inside another is a hole
            indices = ring - [side.start for side in box]
            slices[round(indices[0, axis])] ^= inside_polygon(np.delete(indices, axis, 1), slices.shape[1:])
    return Volume(layers, grid)
