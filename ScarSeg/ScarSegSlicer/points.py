"""Landmarks as a Slicer point list."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from ScarSegLib import InputError, Landmark
from ScarSegLib.case.origin import Origin
from ScarSegLib.image.grid import LPS_TO_RAS

from . import nodes
from .nodes import Node

_SCAN_REFERENCE = "ScarSeg.Scan"
_FOUND_ATTRIBUTE = "ScarSeg.Found"
_SIGNS = LPS_TO_RAS.diagonal()[:3]


def read_points(node: Node) -> list[Landmark]:
    """Where they are shown."""
    placed = [at for at in range(node.GetNumberOfControlPoints()) if _is_placed(node, at)] if node else []
    return [_landmark(node, at) for at in placed]


def add_point_list(scan: Node) -> Node:
    scene = scan.GetScene()
    node = scene.AddNewNodeByClass(
        "vtkMRMLMarkupsFiducialNode", scene.GetUniqueNameByString(f"{scan.GetName()} landmarks")
    )
    node.CreateDefaultDisplayNodes()
    node.SetNodeReferenceID(_SCAN_REFERENCE, scan.GetID())
    node.SetAndObserveTransformNodeID(nodes.transform_id(scan))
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
    if landmark.origin != Origin.GIVEN:
        position = node.GetNthControlPointPosition(node.GetNumberOfControlPoints() - 1)
        own = {landmark.key: list(position) if landmark.origin == Origin.FOUND else None}
        node.SetAttribute(_FOUND_ATTRIBUTE, json.dumps(_found_positions(node) | own))


def _landmark(node: Node, index: int) -> Landmark:
    landmark = Landmark(
        node.GetNthControlPointLabel(index), np.array(node.GetNthControlPointPositionWorld(index)) * _SIGNS
    )
    if landmark.key not in (found := _found_positions(node)):
        return landmark
    is_unmoved = found[landmark.key] and np.allclose(
        found[landmark.key], node.GetNthControlPointPosition(index), atol=0.01
    )
    return replace(landmark, origin=Origin.FOUND if is_unmoved else Origin.EDITED)


def _found_positions(node: Node) -> dict[str | None, Any]:
    return json.loads(node.GetAttribute(_FOUND_ATTRIBUTE) or "{}")


def _is_placed(node: Node, index: int) -> bool:
    return bool(node.GetNthControlPointPositionStatus(index) == node.PositionDefined)
