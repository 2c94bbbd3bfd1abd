"""What the slice views show. Only display settings change here."""

import numpy as np
import slicer

from ScarSegLib import Grid
from ScarSegLib.image.grid import LPS_TO_RAS
from ScarSegLib.measures.heart import Heart
from ScarSegLib.measures.lesions import lesion_points_mm

from .. import nodes, points
from ..nodes import Node
from ..scar_nodes import ScarNodes
from ..window import heart_window

_VIEW_MARGIN = 1.25
_HIDDEN_ATTRIBUTE = "ScarSeg.Veiled"


def show_scan(scan: Node) -> None:
    """Show the scan in its own planes, without the segmentations that were drawn on other scans."""
    layout = slicer.app.layoutManager()
    if layout is None:
        return
    main, grid = layout.sliceWidget("Red").mrmlSliceNode(), nodes.read_volume(scan).grid
    normal = (LPS_TO_RAS @ grid.affine)[:3, grid.slice_axis] / grid.spacing_mm[grid.slice_axis]
    if not is_shown(scan) or _alignment(main, normal) < 1:
        for view in _views():
            view.SetOrientationToDefault()
        slicer.util.setSliceViewerLayers(background=scan, rotateToVolumePlane=True)
        _acquired_slices_to(main, normal)
        slicer.util.resetSliceViews()
    for node in nodes.nodes_of(slicer.mrmlScene, "vtkMRMLSegmentationNode"):
        if nodes.is_of_another_scan(node, scan):
            node.SetDisplayVisibility(False)
    for other in nodes.nodes_of(slicer.mrmlScene, "vtkMRMLScalarVolumeNode"):
        for node in points.point_lists_of(other):
            node.SetDisplayVisibility(other is scan)


def take_keyboard() -> None:
    """The arrow keys then go through the slices, and letters are not typed into a text box."""
    if layout := slicer.app.layoutManager():
        layout.sliceWidget("Red").sliceView().VTKWidget().setFocus()


def main_layers() -> Node:
    layout = slicer.app.layoutManager()
    return layout and layout.sliceWidget("Red").mrmlSliceCompositeNode()


def is_shown(scan: Node) -> bool:
    return not main_layers() or main_layers().GetBackgroundVolumeID() == scan.GetID()


def show_only(shown: ScarNodes | None) -> None:
    """Of all results, show the one whose numbers are in the panel."""
    for output in ScarNodes.all_in(slicer.mrmlScene):
        for node in filter(None, (output.scar_node, output.wall_node)):
            node.SetDisplayVisibility(output == shown)


def show_anatomy(anatomy: Node, is_filled: bool) -> None:
    """Filled only while it is drawn, since a filled wall would hide the scar."""
    if anatomy and anatomy.GetDisplayNode():
        anatomy.SetDisplayVisibility(True)
        anatomy.GetDisplayNode().SetVisibility2DFill(is_filled)


def hide_outlines(is_on: bool) -> None:
    """Hide the segmentations for a moment, or show again those that were hidden so."""
    for node in nodes.nodes_of(slicer.mrmlScene, "vtkMRMLSegmentationNode"):
        display = node.GetDisplayNode()
        if display and (display.GetVisibility2D() if is_on else display.GetAttribute(_HIDDEN_ATTRIBUTE)):
            display.SetVisibility2D(not is_on)
            display.SetAttribute(_HIDDEN_ATTRIBUTE, "1" if is_on else None)


def go_to_scar(output: ScarNodes, anatomy: Node) -> None:
    """Fill the views with the heart, at the largest lesion."""
    show_anatomy(anatomy, is_filled=False)
    wall = output.wall()
    if (display := output.scan.GetDisplayNode()) and display.GetAutoWindowLevel():  # or the user has set one
        nodes.set_window(output.scan, heart_window(nodes.read_volume(output.scan), wall))
    shown = [view for view in _views() if view.IsMappedInLayout()]
    scale = _VIEW_MARGIN * max(_mm_per_pixel(view, wall.grid) for view in shown or _views())
    middle = wall.grid.mm_at(np.floor_divide(wall.grid.shape, 2))
    point = next(iter(lesion_points_mm(output.scar())), middle)
    for view in _views():
        with slicer.util.NodeModify(view):  # or each step would cut the scan anew
            view.SetFieldOfView(*(scale * pixels for pixels in view.GetDimensions()[:2]), view.GetFieldOfView()[2])
            view.JumpSliceByCentering(*_to_ras(wall.grid.centre_mm))
            view.JumpSliceByOffsetting(*_to_ras(point))


def go_to(point_lps_mm: np.ndarray) -> None:
    for view in _views():
        view.JumpSliceByOffsetting(*_to_ras(point_lps_mm))


def frame_in_3d(heart: Heart) -> None:
    """An atrium from behind, where its veins are, and a ventricle from the front."""
    if (layout := slicer.app.layoutManager()) and layout.threeDViewCount:
        camera = layout.threeDWidget(0).threeDView().cameraNode()
        centre, distance_mm = _to_ras(heart.grid.centre_mm), 2.2 * max(heart.grid.spacing_mm * heart.grid.shape)
        camera.SetFocalPoint(centre)
        camera.SetPosition(np.add(centre, [0, -distance_mm if heart.chamber.key == "la" else distance_mm, 0]).tolist())
        camera.SetViewUp([0, 0, 1])
        camera.ResetClippingRange()
        view = layout.threeDWidget(0).mrmlViewNode()
        view.SetBoxVisible(False)  # it stands round the origin, and so cuts through the heart
        view.SetAxisLabelsVisible(False)
        view.SetOrientationMarkerType(view.OrientationMarkerTypeCube)


def show_legend(model: Node, title: str, labels: int) -> None:
    legend = slicer.modules.colors.logic().AddDefaultColorLegendDisplayNode(model)
    with slicer.util.NodeModify(legend):  # drawn half set, it logs a warning
        legend.SetTitleText(title)
        legend.SetUseColorNamesForLabels(False)
        legend.SetNumberOfLabels(labels)
        legend.SetMaxNumberOfColors(256)  # Slicer takes it from the first table, which has two
        legend.SetLabelFormat("%8.0f")  # labels grow until they fill their width
        legend.SetSize(0.12, 0.35)
        legend.SetViewNodeIDs([view.GetID() for view in nodes.nodes_of(slicer.mrmlScene, "vtkMRMLViewNode")])


def show_table(table: Node) -> None:
    """Below the four usual views; None puts it away."""
    layouts, application = slicer.vtkMRMLLayoutNode, slicer.app.applicationLogic()
    layout = slicer.app.layoutManager()
    if table is None and layout.layout == layouts.SlicerLayoutFourUpTableView:
        layout.setLayout(layouts.SlicerLayoutFourUpView)
    if table:
        layout.setLayout(layouts.SlicerLayoutFourUpTableView)
        application.GetSelectionNode().SetActiveTableID(table.GetID())
        application.PropagateTableSelection()


def fold_data_probe(is_folded: bool) -> bool:
    """Returns whether it was. Open, it takes the room of the painting tools on a laptop."""
    window = slicer.util.mainWindow()
    for probe in slicer.util.findChildren(window, "DataProbeCollapsibleWidget") if window else ():
        is_folded, probe.collapsed = probe.collapsed, is_folded
    return is_folded


def _mm_per_pixel(view: Node, box: Grid) -> float:
    """At which the box just fits into the view."""
    edges_mm = (LPS_TO_RAS @ box.affine)[:3, :3] * box.shape
    across_mm = abs(slicer.util.arrayFromVTKMatrix(view.GetSliceToRAS())[:3, :2].T @ edges_mm).sum(axis=1)
    return float((across_mm / view.GetDimensions()[:2]).max())


def _alignment(view: Node, normal: np.ndarray) -> float:
    return round(abs(slicer.util.arrayFromVTKMatrix(view.GetSliceToRAS())[:3, 2] @ normal), 4)


def _acquired_slices_to(main: Node, normal: np.ndarray) -> None:
    """Swap planes with the view that shows them."""
    planes = {view: slicer.util.arrayFromVTKMatrix(view.GetSliceToRAS()) for view in [main, *_views()]}
    best = max(planes, key=lambda view: _alignment(view, normal))
    for view, other in (main, best), (best, main):
        slicer.util.updateVTKMatrixFromArray(view.GetSliceToRAS(), planes[other])
        view.UpdateMatrices()


def _views() -> list[Node]:
    return nodes.nodes_of(slicer.mrmlScene, "vtkMRMLSliceNode")


def _to_ras(point_lps_mm: np.ndarray) -> list[float]:
    return (LPS_TO_RAS[:3, :3] @ point_lps_mm).tolist()
