"""A result in the scene."""

from __future__ import annotations

import dataclasses
import hashlib
import json
from typing import Any

import numpy as np
import slicer

from ScarSegLib import InputError, Result, Volume
from ScarSegLib.measures.burden import measure_burden
from ScarSegLib.methods.method import NO_SCAR
from ScarSegLib.segments import PROVENANCE_TAG, SCAR, WALL, SegmentStyle

from . import nodes
from .nodes import Node

_SCAN_REFERENCE = "ScarSeg.Scan"
_WALL_REFERENCE = "ScarSeg.Wall"
_VOXELS_TAG = "ScarSeg.Voxels"


@dataclasses.dataclass(frozen=True)
class ScarOutput:
    """The scar's segmentation node, which refers to its scan and to the wall that was measured.

    The wall has a node of its own: in one node, Segment Editor would by default erase the wall under each stroke.
    """

    scar_node: Node
    scar_id = SCAR.name

    @classmethod
    def all_in(cls, scene: Any) -> list[ScarOutput]:
        """Oldest first."""
        segmentations = nodes.nodes_of(scene, "vtkMRMLSegmentationNode")
        return [cls(node) for node in segmentations if node.GetAttribute(PROVENANCE_TAG)]

    @classmethod
    def create(cls, scan: Node, chamber: str) -> ScarOutput:
        scar_node = nodes.add_segmentation(scan, f"{scan.GetName()} {chamber.upper()} scar")
        wall_node = nodes.add_segmentation(scan, f"{scar_node.GetName()} - measured wall")
        wall_node.GetDisplayNode().SetVisibility2DFill(False)
        scar_node.SetNodeReferenceID(_WALL_REFERENCE, wall_node.GetID())
        return cls(scar_node)

    @property
    def scan(self) -> Node:
        return self.scar_node.GetNodeReference(_SCAN_REFERENCE)

    @property
    def wall_node(self) -> Node:
        return self.scar_node.GetNodeReference(_WALL_REFERENCE)

    @property
    def provenance(self) -> dict[str, Any]:
        """The record of the automatic result, whatever was edited since."""
        return json.loads(self.scar_node.GetAttribute(PROVENANCE_TAG))

    def store(self, result: Result, scan: Node) -> None:
        start = tuple(side.start for side in result.prepared.case.box)
        parts = (self.scar_node, SCAR, result.cropped_scar), (self.wall_node, WALL, result.prepared.wall)
        for node, style, mask in parts:
            tags = {**style.tags(result), _VOXELS_TAG: _digest(Volume(mask, result.prepared.case.grid).trimmed())}
            node.GetSegmentation().RemoveAllSegments()
            nodes.align_with(scan, node)
            nodes.add_segment(node, scan, style.name, style.colour, mask, start, tags)
        self.scar_node.SetNodeReferenceID(_SCAN_REFERENCE, scan.GetID())
        self.scar_node.SetAttribute(PROVENANCE_TAG, json.dumps(result.record()))

    def scar(self) -> Volume:
        """The scar as it is now, trimmed to its own extent."""
        return _read(self.scar_node, SCAR)

    def wall(self) -> Volume:
        return _read(self.wall_node, WALL)

    def measure(self) -> dict[str, Any]:
        """The provenance with the burden of the segments as they are now. `edited` lists "scar" and "wall" if so."""
        scar, wall = self.scar(), self.wall()
        if wall.voxels.size == 0:
            raise InputError("The measured wall was erased. Apply again.")
        grid = wall.grid.extended_over(scar.grid) if scar.voxels.size else wall.grid
        burden = measure_burden(scar.sampled_on(grid), wall.sampled_on(grid), grid.voxel_ml)
        parts = {"scar": (self.scar_node, SCAR, scar), "wall": (self.wall_node, WALL, wall)}
        record = {**self.provenance, **dataclasses.asdict(burden)}
        record["edited"] = [name for name, part in parts.items() if _voxels_differ(*part)]
        if "scar" in record["edited"]:
            record["warnings"] = [warning for warning in record["warnings"] if not warning.startswith(NO_SCAR)]
        if len(nodes.segment_names(self.scar_node)) > 1:
            record["warnings"].append("Only the scar's own segment is counted, not those added beside it.")
        return record

    def is_untouched(self) -> bool:
        """Whether it can be replaced without losing anything that the user did."""
        return _is_untouched(self.scar_node, SCAR) and _is_untouched(self.wall_node, WALL)


def _read(node: Node, style: SegmentStyle) -> Volume:
    if style.name not in nodes.segment_names(node):
        raise InputError(f"The segment '{style.name}' was deleted. Apply again.")
    return nodes.read_segment(node, style.name)


def _is_untouched(node: Node, style: SegmentStyle) -> bool:
    if nodes.segment_names(node) != {style.name: style.name}:
        return False
    logic = slicer.vtkSlicerSegmentationsModuleLogic
    status = logic.GetSegmentStatus(node.GetSegmentation().GetSegment(style.name))
    return status == logic.NotStarted and not _voxels_differ(node, style, _read(node, style))


def _voxels_differ(node: Node, style: SegmentStyle, mask: Volume) -> bool:
    return _digest(mask) != nodes.segment_tag(node.GetSegmentation().GetSegment(style.name), _VOXELS_TAG)


def _digest(trimmed: Volume) -> str:
    """The same after saving and loading, which reverses the slices of a left-handed grid."""
    shape = repr(trimmed.voxels.shape).encode()
    return min(hashlib.sha256(shape + np.packbits(trimmed.voxels[::step]).tobytes()).hexdigest() for step in (1, -1))
