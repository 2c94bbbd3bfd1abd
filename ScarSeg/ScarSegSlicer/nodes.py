"""Slicer's volumes and segments as ScarSegLib volumes, and back."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import slicer
import vtk
from vtkmodules.util import numpy_support

from ScarSegLib import Grid, InputError, Volume
from ScarSegLib.case.naming import role_of
from ScarSegLib.image.arrays import bounding_box
from ScarSegLib.image.grid import LPS_TO_RAS, RAS_TO_LPS, Box
from ScarSegLib.image.segment_style import SegmentStyle

Node = Any

DERIVED_ATTRIBUTE = "ScarSeg.Derived"  # on nodes that are neither a scan nor anatomy
DRAWN_ATTRIBUTE = "ScarSeg.Anatomy"  # on anatomy that the panel or a reading list made
CHAMBER_ATTRIBUTE = "ScarSeg.Chamber"  # on a sample scan
NOT_LGE_ATTRIBUTE = "ScarSeg.NotLGE"  # on a scan, with the reason
_LABELMAP = "Binary labelmap"
_ROUNDING_MM = 0.5


def read_volume(node: Node) -> Volume:
    """The voxels where they are shown: parent transforms apply. The array is the node's own, not a copy."""
    if node is None or not node.IsA("vtkMRMLScalarVolumeNode") or node.GetImageData() is None:
        raise InputError("The scan must be a scalar volume that holds an image.")
    return _volume(node.GetImageData(), _to_world(node) @ _matrix(node.GetIJKToRASMatrix), node.GetName())


def read_segment(node: Node, segment_id: str) -> Volume:
    """A segment's voxels on its own grid, where they are shown."""
    segmentation = node.GetSegmentation()
    if not segmentation.ContainsRepresentation(_LABELMAP):
        # Converting adds to the segmentation, so it is done on a copy.
        segmentation = slicer.vtkSegmentation()
        segmentation.DeepCopy(node.GetSegmentation())
        if not segmentation.CreateRepresentation(_LABELMAP):
            raise InputError(f"{node.GetName()}: its segments cannot be converted to voxels.")
    segment = segmentation.GetSegment(segment_id)
    labelmap = segment.GetRepresentation(_LABELMAP)
    name = f"{node.GetName()}: {segment.GetName()}"
    labels = _volume(labelmap, _to_world(node) @ _matrix(labelmap.GetImageToWorldMatrix), name)
    labels = labels.cropped(bounding_box(labels.voxels))
    return Volume(labels.voxels == segment.GetLabelValue(), labels.grid, name).trimmed()


def digest(trimmed: Volume) -> str:
    """Of a mask. The same after saving and loading, which reverses the slices of a left-handed grid."""
    shape = repr(trimmed.voxels.shape).encode()
    return min(hashlib.sha256(shape + np.packbits(trimmed.voxels[::step]).tobytes()).hexdigest() for step in (1, -1))


def segment_names(node: Node) -> dict[str, str]:
    """Each segment's name by its ID."""
    if node is None:
        return {}
    segmentation = node.GetSegmentation()
    ids = map(segmentation.GetNthSegmentID, range(segmentation.GetNumberOfSegments()))
    return {segment_id: segmentation.GetSegment(segment_id).GetName() for segment_id in ids}


def segment_meanings(node: Node) -> dict[str, str]:
    """Each segment's name by its ID or, where the name says nothing, the words of its terminology."""
    meanings = segment_names(node)
    for segment_id, name in meanings.items():
        codes = segment_tag(node.GetSegmentation().GetSegment(segment_id), "TerminologyEntry").split("~")
        kind, modifier = (code.rpartition("^")[2] for code in [*codes, "", "", "", ""][2:4])
        if not role_of(name) and role_of(f"{modifier} {kind}"):
            meanings[segment_id] = f"{modifier} {kind}"
    return meanings


def find_segment(node: Node, name_or_id: str) -> str:
    names = segment_names(node)
    if name_or_id in names:
        return name_or_id
    found = [segment_id for segment_id, name in names.items() if name.casefold() == name_or_id.casefold()]
    if len(found) != 1:
        problem = f"{len(found)} segments are" if found else "no segment is"
        raise InputError(f"{node.GetName()}: {problem} named '{name_or_id}'. It has: {', '.join(names.values())}.")
    return found[0]


def segment_tag(segment: Any, name: str) -> str:
    value = vtk.reference("")
    return str(value.get()) if segment.GetTag(name, value) else ""


def nodes_of(scene: Any, class_name: str) -> list[Node]:
    return [scene.GetNthNodeByClass(index, class_name) for index in range(scene.GetNumberOfNodesByClass(class_name))]


def change_stamp(node: Node) -> object:
    """Of a volume's or a segmentation's voxels and position."""
    if node is None:
        return None
    if node.IsA("vtkMRMLVolumeNode"):
        images, matrix = [node.GetImageData()], _matrix(node.GetIJKToRASMatrix).tobytes()
    else:
        segments = map(node.GetSegmentation().GetSegment, segment_names(node))
        images, matrix = [segment.GetRepresentation(_LABELMAP) for segment in segments], b""
    transform = node.GetParentTransformNode()
    return [image and image.GetMTime() for image in images], matrix, transform and transform.GetTransformToWorldMTime()


def is_of_another_scan(segmentation: Node, scan: Node) -> bool:
    return drawn_on(segmentation) not in (None, scan)


def drawn_on(segmentation: Node) -> Node:
    return segmentation.GetNodeReference(slicer.vtkMRMLSegmentationNode.GetReferenceImageGeometryReferenceRole())


def add_volume(scene: Any, volume: Volume, name: str, window: tuple[float, float] | None = None) -> Node:
    """Without a `window` of values to show, Slicer finds one from a histogram."""
    node = scene.AddNewNodeByClass("vtkMRMLScalarVolumeNode", scene.GetUniqueNameByString(name))
    node.SetIJKToRASMatrix(slicer.util.vtkMatrixFromArray(LPS_TO_RAS @ volume.grid.ijk_to_lps))
    node.SetAttribute(NOT_LGE_ATTRIBUTE, volume.why_not_lge)
    if window:
        node.CreateDefaultDisplayNodes()
        set_window(node, window)
    slicer.util.updateVolumeFromArray(node, volume.voxels)
    node.CreateDefaultDisplayNodes()
    return node


def set_window(node: Node, window: tuple[float, float]) -> None:
    node.GetDisplayNode().SetAutoWindowLevel(False)
    node.GetDisplayNode().SetWindowLevelMinMax(*window)


def add_map(scan: Node, volume: Volume, name: str) -> Node:
    """A volume of values from 0 to 1 on part of the scan's grid, which moves with the scan."""
    voxels, box = _on_scan(scan, volume)
    ijk_to_lps = RAS_TO_LPS @ _matrix(scan.GetIJKToRASMatrix)
    ijk_to_lps[:, 3] = ijk_to_lps @ [*_first_ijk(scan, box), 1]
    node = add_volume(scan.GetScene(), Volume(voxels, Grid.from_ijk(voxels.shape, ijk_to_lps)), name, (0, 1))
    node.SetAndObserveTransformNodeID(transform_id(scan))
    return node


def add_segmentation(scan: Node, name: str) -> Node:
    scene = scan.GetScene()
    node = scene.AddNewNodeByClass("vtkMRMLSegmentationNode", scene.GetUniqueNameByString(name))
    node.CreateDefaultDisplayNodes()
    align_with(scan, node)
    return node


def align_with(scan: Node, node: Node) -> None:
    """Make a segmentation move with the scan and be edited on its grid."""
    node.SetAndObserveTransformNodeID(transform_id(scan))
    node.SetReferenceImageGeometryParameterFromVolumeNode(scan)


def transform_id(scan: Node) -> str | None:
    """For nodes that move with it."""
    transform = next(iter(_transforms(scan)), None)
    return transform and transform.GetID()


def add_mask(node: Node, scan: Node, style: SegmentStyle, mask: Volume, tags: Mapping[str, str] | None = None) -> str:
    """As a segment on the scan's grid. Returns its ID, which is its name unless that is taken."""
    segment, segmentation = slicer.vtkSegment(), node.GetSegmentation()
    segment.SetName(style.name)
    segment.SetColor(style.colour)
    segment.SetNameAutoGenerated(False)
    segment.SetColorAutoGenerated(False)
    segment.AddRepresentation(_LABELMAP, _labelmap(scan, mask))
    for key, value in (tags or {}).items():
        segment.SetTag(key, value)
    if not segmentation.AddSegment(segment, "" if style.name in segment_names(node) else style.name):
        raise RuntimeError(f"Slicer could not add the segment '{style.name}' to {node.GetName()}.")
    return segmentation.GetSegmentIdBySegment(segment)


def set_mask(node: Node, scan: Node, style: SegmentStyle, mask: Volume) -> None:
    logic = slicer.vtkSlicerSegmentationsModuleLogic
    if style.name not in segment_names(node):
        add_mask(node, scan, style, mask)
    elif not logic.SetBinaryLabelmapToSegment(_labelmap(scan, mask), node, style.name, logic.MODE_REPLACE):
        raise RuntimeError(f"Slicer could not change the segment '{style.name}' of {node.GetName()}.")


def is_in_scene(node: Node) -> bool:
    return bool(node and node.GetScene() and node.GetScene().IsNodePresent(node))


def remove(node: Node) -> None:
    """With its display and storage nodes."""
    if is_in_scene(node):
        scene = node.GetScene()
        for part in node, node.GetStorageNode(), *_display_nodes(node):
            if is_in_scene(part):
                scene.RemoveNode(part)


def keep_out_of_saved_scenes(node: Node) -> None:
    for part in node, *_display_nodes(node):
        part.SetSaveWithScene(False)


def _display_nodes(node: Node) -> list[Node]:
    count = node.GetNumberOfDisplayNodes() if node.IsA("vtkMRMLDisplayableNode") else 0
    return [node.GetNthDisplayNode(index) for index in range(count)]


def _on_scan(scan: Node, volume: Volume) -> tuple[np.ndarray, Box]:
    """The volume's values in the box of the scan's array that it covers, which has at least one voxel."""
    grid = read_volume(scan).grid
    box = grid.box_around([volume.grid]) if volume.voxels.size else (slice(0, 1),) * 3
    return volume.sampled_on(grid.cropped(box)), box


def _labelmap(scan: Node, volume: Volume) -> Any:
    mask, box = _on_scan(scan, volume)
    first = _first_ijk(scan, box)
    labelmap = slicer.vtkOrientedImageData()
    labelmap.SetExtent(np.column_stack([first, first + mask.shape[::-1] - 1]).ravel().tolist())
    labelmap.SetImageToWorldMatrix(slicer.util.vtkMatrixFromArray(_matrix(scan.GetIJKToRASMatrix)))
    labelmap.GetPointData().SetScalars(numpy_support.numpy_to_vtk(mask.astype(np.uint8).ravel(), deep=True))
    return labelmap


def _first_ijk(scan: Node, box: Box) -> np.ndarray:
    return np.add(scan.GetImageData().GetExtent()[::2], [side.start for side in box[::-1]])


def _volume(image: Any, ijk_to_ras: np.ndarray, name: str) -> Volume:
    scalars, extent = image.GetPointData().GetScalars(), image.GetExtent()
    if scalars is None or image.GetNumberOfPoints() == 0:
        return Volume(np.zeros((0, 0, 0), np.uint8), Grid.from_ijk((0, 0, 0), RAS_TO_LPS @ ijk_to_ras), name)
    if scalars.GetNumberOfComponents() != 1:
        raise InputError(f"{name}: it has several values per voxel, so it is not a grey-level scan.")
    box = tuple(slice(extent[2 * axis], extent[2 * axis + 1] + 1) for axis in (2, 1, 0))
    grid = Grid.from_ijk((0, 0, 0), RAS_TO_LPS @ ijk_to_ras).cropped(box)
    return Volume(numpy_support.vtk_to_numpy(scalars).reshape(grid.shape), grid, name)


def _to_world(node: Node) -> np.ndarray:
    matrix = np.eye(4)
    for transform in _transforms(node):
        if not transform.IsLinear():
            raise InputError(
                f"{node.GetName()}: it is under a warping transform. Harden the transform in the Data module."
            )
        matrix = _matrix(transform.GetMatrixTransformToParent) @ matrix
    return matrix


def _transforms(node: Node) -> list[Node]:
    """From the nearest on, without the warp that the DICOM browser adds for slices' rounded positions."""
    if (parent := node.GetParentTransformNode()) is None:
        return []
    is_warp = parent.IsA("vtkMRMLGridTransformNode") and parent.GetTransformFromParent().IsA("vtkGridTransform")
    is_rounding = is_warp and np.abs(slicer.util.arrayFromGridTransform(parent)).max() < _ROUNDING_MM
    return _transforms(parent) if is_rounding else [parent, *_transforms(parent)]


def _matrix(fill: Callable[[Any], object]) -> np.ndarray:
    matrix = vtk.vtkMatrix4x4()
    fill(matrix)
    return slicer.util.arrayFromVTKMatrix(matrix)
