"""A phantom as nodes."""

from dataclasses import replace
from typing import Any

from ScarSegLib import CHAMBERS
from ScarSegLib.case.anatomy import ROLES
from ScarSegLib.phantom import Phantom, make_phantom

from . import nodes
from .nodes import Node

_NAMES = {"cavity": "{} blood pool", "wall": "{} wall", "exclude": "Valves and vessels"}


def sample_phantom(chamber: str) -> Phantom:
    return make_phantom(chamber, seed=1)


def add_phantom(scene: Any, phantom: Phantom) -> tuple[Node, Node]:
    """The scan's node and its anatomy's."""
    title = CHAMBERS[phantom.chamber].title
    scan = nodes.add_volume(scene, phantom.image, f"{title} phantom")
    anatomy = nodes.add_segmentation(scan, f"{scan.GetName()} anatomy")
    anatomy.GetDisplayNode().SetVisibility2DFill(False)
    for role, mask in phantom.masks.items():
        nodes.add_mask(anatomy, scan, replace(ROLES[role], name=_NAMES[role].format(title)), mask)
    return scan, anatomy
