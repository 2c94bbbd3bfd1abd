"""A phantom as nodes."""

from __future__ import annotations

from typing import Any

from ScarSegLib import CHAMBERS
from ScarSegLib.phantom import Phantom, make_phantom

from . import nodes
from .nodes import Node

_SEGMENTS = {
    "cavity": ("{} blood pool", (0.85, 0.35, 0.3)),
    "wall": ("{} wall", (0.45, 0.7, 0.45)),
    "exclude": ("Valves and vessels", (0.6, 0.5, 0.85)),
}


def sample_phantom(chamber: str) -> Phantom:
    return make_phantom(chamber, seed=1)


def add_phantom(scene: Any, phantom: Phantom) -> tuple[Node, Node]:
    """The scan's node and its anatomy's."""
    title = CHAMBERS[phantom.chamber].title
    scan = nodes.add_volume(scene, phantom.image, f"{title} phantom")
    anatomy = nodes.add_segmentation(scan, f"{scan.GetName()} anatomy")
    anatomy.GetDisplayNode().SetVisibility2DFill(False)
    for role, mask in phantom.masks.items():
        name, colour = _SEGMENTS[role]
        nodes.add_segment(anatomy, scan, name.format(title), colour, mask.voxels)
    return scan, anatomy
