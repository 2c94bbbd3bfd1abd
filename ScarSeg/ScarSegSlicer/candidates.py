"""Which of a scene's nodes could be a scan, or its anatomy."""

from typing import Any

from . import nodes
from .nodes import Node
from .scar_nodes import ScarNodes


def scans_in(scene: Any) -> list[Node]:
    volumes = nodes.nodes_of(scene, "vtkMRMLScalarVolumeNode")
    plain = [node for node in volumes if node.GetClassName() == "vtkMRMLScalarVolumeNode"]
    return [node for node in plain if not node.GetHideFromEditors() and node not in derived_nodes(scene)]


def derived_nodes(scene: Any) -> list[Node]:
    return [node for node in nodes.nodes_of(scene, "vtkMRMLStorableNode") if node.GetAttribute(nodes.DERIVED_ATTRIBUTE)]


def anatomy_for(scan: Node) -> Node:
    """The one segmentation drawn on this scan or, in a scene with no other scan, the only one."""
    scene = scan.GetScene()
    ours = [*derived_nodes(scene), *(output.scar_node for output in ScarNodes.all_in(scene))]
    found = [node for node in nodes.nodes_of(scene, "vtkMRMLSegmentationNode") if node not in ours]
    if len(found) > 1 or len(scans_in(scene)) > 1:
        found = [node for node in found if nodes.drawn_on(node) is scan]
    return found[0] if len(found) == 1 else None
