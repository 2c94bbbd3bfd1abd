"""A phantom with its true anatomy, as nodes."""

from dataclasses import replace

from ScarSegLib import CHAMBERS
from ScarSegLib.case.anatomy import ROLES
from ScarSegSlicer import nodes

NAMES = {"cavity": "{} blood pool", "wall": "{} wall", "exclude": "Valves and vessels"}


def add_phantom(scene, phantom):
    """The scan's node and its anatomy's."""
    title = CHAMBERS[phantom.chamber].title
    scan = nodes.add_volume(scene, phantom.image, f"{title} phantom")
    anatomy = nodes.add_segmentation(scan, f"{scan.GetName()} anatomy")
    anatomy.GetDisplayNode().SetVisibility2DFill(False)
    for role, mask in phantom.masks.items():
        nodes.add_mask(anatomy, scan, replace(ROLES[role], name=NAMES[role].format(title)), mask)
    return scan, anatomy
