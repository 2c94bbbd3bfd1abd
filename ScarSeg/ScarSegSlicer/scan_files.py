"""What a scan's node still knows of the files that it came from."""

from dataclasses import replace
from pathlib import Path

import slicer

from ScarSegLib import Volume

from . import nodes
from .nodes import Node


def read_scan(node: Node) -> Volume:
    """With what its DICOM header says against it."""
    from ScarSegLib.formats.dicom import why_not_lge

    scan, file = nodes.read_volume(node), file_of(node)
    reason = node.GetAttribute(nodes.NOT_LGE_ATTRIBUTE) or (why_not_lge(file, scan.name) if file else None)
    return replace(scan, why_not_lge=reason)


def file_of(scan: Node) -> Path | None:
    """For a scan from the DICOM browser, one of its slices."""
    instances, database = scan.GetAttribute("DICOM.instanceUIDs"), getattr(slicer, "dicomDatabase", None)
    if instances and database:
        name = database.fileForInstance(instances.split()[0])
    else:
        name = scan.GetStorageNode() and scan.GetStorageNode().GetFileName()
    return Path(name) if name else None
