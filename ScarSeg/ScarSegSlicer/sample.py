"""A simulated scan as a node."""

from typing import Any

from ScarSegLib import CHAMBERS
from ScarSegLib.phantom import Phantom

from . import nodes
from .nodes import Node


def add_sample(scene: Any, phantom: Phantom) -> Node:
    scan = nodes.add_volume(scene, phantom.image, f"{CHAMBERS[phantom.chamber].title} phantom")
    scan.SetAttribute(nodes.CHAMBER_ATTRIBUTE, phantom.chamber)
    return scan
