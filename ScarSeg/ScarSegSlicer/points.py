"""Landmarks as a Slicer point list."""

from dataclasses import replace

import numpy as np

from ScarSegLib import InputError, Landmark
from ScarSegLib.image.grid import LPS_TO_RAS

from . import nodes
from .nodes import Node

_SCAN_REFERENCE = "ScarSeg.Scan"
_SIGNS = LPS_TO_RAS.diagonal()[:3]


def read_points(node: Node) -> list[Landmark]:
    """Where they are shown."""
    placed = [at for at in range(node.GetNumberOfControlPoints()) if _is_placed(node, at)] if node else []
    return [
        Landmark(node.GetNthControlPointLabel(at), np.array(node.GetNthControlPointPositionWorld(at)) * _SIGNS)
        for at in placed
    ]


def add_point_list(scan: Node) -> Node:
    scene = scan.GetScene()
    node = scene.AddNewNodeByClass(
        "vtkMRMLMarkupsFiducialNode", scene.GetUniqueNameByString(f"{scan.GetName()} landmarks")
    )
    node.CreateDefaultDisplayNodes()
    node.SetNodeReferenceID(_SCAN_REFERENCE, scan.GetID())
    node.SetAndObserveTransformNodeID(scan.GetTransformNodeID())
    return node


def point_lists_of(scan: Node) -> list[Node]:
    """Those that `add_point_list` made for it."""
    lists = nodes.nodes_of(scan.GetScene(), "vtkMRMLMarkupsFiducialNode")
    return [node for node in lists if node.GetNodeReference(_SCAN_REFERENCE) is scan]


def place(node: Node, landmark: Landmark) -> None:
    """A landmark with a fixed meaning moves, if it is there already. A site can be named any number of times."""
    if not landmark.label.strip():
        raise InputError("Choose or type the landmark's name first.")
    for at in reversed(range(node.GetNumberOfControlPoints())):
        if landmark.key and replace(landmark, label=node.GetNthControlPointLabel(at)).key == landmark.key:
            node.RemoveNthControlPoint(at)
    node.AddControlPointWorld((landmark.point_mm * _SIGNS).tolist(), landmark.label)


def _is_placed(node: Node, index: int) -> bool:
    return bool(node.GetNthControlPointPositionStatus(index) == node.PositionDefined)
