"""What the slice views show. Only display settings change here."""

from __future__ import annotations

import numpy as np
import slicer

from ScarSegLib import Volume
from ScarSegLib.volume import LPS_TO_RAS

from .. import nodes
from ..nodes import Node
from ..output import ScarOutput

_VIEW_MARGIN = 1.4


def show_scan(scan: Node) -> None:
    """Show the scan in its own planes, without the segmentations that were drawn on other scans."""
    layout = slicer.app.layoutManager()
    if layout is None:
        return
    if layout.sliceWidget("Red").mrmlSliceCompositeNode().GetBackgroundVolumeID() != scan.GetID():
        slicer.util.setSliceViewerLayers(background=scan, rotateToVolumePlane=True, fit=True)
    for node in nodes.nodes_of(slicer.mrmlScene, "vtkMRMLSegmentationNode"):
        if nodes.is_of_another_scan(node, scan):
            node.SetDisplayVisibility(False)


def show_only(shown: ScarOutput | None) -> None:
    """Of all results, show the one whose numbers are in the panel."""
    for output in ScarOutput.all_in(slicer.mrmlScene):
        for node in filter(None, (output.scar_node, output.wall_node)):
            node.SetDisplayVisibility(output == shown)


def go_to_scar(output: ScarOutput, anatomy: Node) -> None:
    """Fill the views with the heart, at the slices that show the most scar."""
    if anatomy.GetDisplayNode():
        anatomy.GetDisplayNode().SetVisibility2DFill(False)  # a filled wall would hide the scar
    scar, wall = output.scar(), output.wall()
    point = _telling_point(scar if scar.voxels.size else wall)
    centre = _to_ras(wall, np.subtract(wall.grid.shape, 1) / 2)
    width_mm = _VIEW_MARGIN * float((wall.grid.spacing_mm * wall.grid.shape).max())
    for view in nodes.nodes_of(slicer.mrmlScene, "vtkMRMLSliceNode"):
        *field_mm, depth_mm = view.GetFieldOfView()
        view.SetFieldOfView(*(size * width_mm / min(field_mm) for size in field_mm), depth_mm)
        view.JumpSliceByCentering(*centre)
        view.JumpSliceByOffsetting(*point)


def open_in_segment_editor(output: ScarOutput) -> None:
    slicer.util.selectModule("SegmentEditor")
    editor = slicer.util.getModuleWidget("SegmentEditor").editor
    editor.setSegmentationNode(output.scar_node)
    editor.setSourceVolumeNode(output.scan)
    editor.setCurrentSegmentID(output.scar_id)
    editor.setActiveEffectByName("Paint")


def _telling_point(mask: Volume) -> list[float]:
    """The voxel, in RAS, whose three planes show the most of the mask."""
    indices = np.nonzero(mask.voxels)
    areas = [np.bincount(index)[index] / size for index, size in zip(indices, mask.grid.spacing_mm)]
    best = np.sum(areas, axis=0).argmax()
    return _to_ras(mask, np.array([index[best] for index in indices]))


def _to_ras(volume: Volume, index: np.ndarray) -> list[float]:
    return (LPS_TO_RAS @ volume.grid.affine @ [*index, 1])[:3].tolist()
