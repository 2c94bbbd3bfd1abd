"""A result in the scene."""

from __future__ import annotations

import dataclasses
import hashlib
import json
from typing import Any

import numpy as np
import slicer

from ScarSegLib import InputError, Result, Volume
from ScarSegLib.measures.burden import Burden, measure_burden
from ScarSegLib.methods.confidence import SensitivityParameters, scar_at
from ScarSegLib.result import NO_SCAR, OK
from ScarSegLib.segments import CORRECTIONS, PROVENANCE_TAG, REFERENCE, SCAR, WALL, SegmentStyle
from ScarSegLib.volume import union_on

from . import nodes
from .nodes import Node

_SCAN_REFERENCE = "ScarSeg.Scan"
_WALL_REFERENCE = "ScarSeg.Wall"
_PROBABILITY_REFERENCE = "ScarSeg.Probability"
PROBABILITY_ATTRIBUTE = "ScarSeg.IsProbability"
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

    @property
    def probability_node(self) -> Node:
        """A volume, for the methods that give a probability of scar; else None."""
        return self.scar_node.GetNodeReference(_PROBABILITY_REFERENCE)

    def store(self, result: Result, scan: Node) -> None:
        case, record = result.prepared.case, result.record()
        for node in self.scar_node, self.wall_node:
            node.GetSegmentation().RemoveAllSegments()
            nodes.align_with(scan, node)
        for node, style, mask in (
            (self.scar_node, SCAR, result.cropped_scar),
            (self.wall_node, WALL, result.prepared.wall),
            (self.wall_node, REFERENCE, result.finding.reference),
        ):
            if mask is not None:
                tags = {**style.tags(record), _VOXELS_TAG: _digest(Volume(mask, case.grid).trimmed())}
                nodes.add_segment(node, scan, style.name, style.colour, mask, case.box, tags)
        if self.probability_node:
            scan.GetScene().RemoveNode(self.probability_node)
        if probability := result.probability:
            node = nodes.add_map(scan, probability.voxels, case.box, f"{self.scar_node.GetName()} - probability")
            node.SetAttribute(PROBABILITY_ATTRIBUTE, "1")
            self.scar_node.SetNodeReferenceID(_PROBABILITY_REFERENCE, node.GetID())
        self.scar_node.SetNodeReferenceID(_SCAN_REFERENCE, scan.GetID())
        self.scar_node.SetAttribute(PROVENANCE_TAG, json.dumps(record))

    def set_sensitivity(self, sensitivity: float) -> None:
        """Cut the stored probability again. Voxels that the reader has changed stay as the reader left them."""
        if self.probability_node is None:
            raise InputError("This result has no probabilities, so its sensitivity cannot be changed.")
        chosen, record = SensitivityParameters.parse({"sensitivity": sensitivity}), self.provenance
        drawn = [nodes.read_volume(self.probability_node), self.scar()]
        if CORRECTIONS.name in nodes.segment_names(self.wall_node):
            drawn.append(_read(self.wall_node, CORRECTIONS))
        else:
            nodes.add_segment(self.wall_node, self.scan, CORRECTIONS.name, CORRECTIONS.colour, np.zeros((1, 1, 1)))
            self.wall_node.GetDisplayNode().SetSegmentVisibility(CORRECTIONS.name, False)
        scan_grid = nodes.read_volume(self.scan).grid
        box = scan_grid.box_around([volume.grid for volume in drawn if volume.voxels.size])
        grid = scan_grid.cropped(box)
        probability, scar = (volume.sampled_on(grid) for volume in drawn[:2])
        corrected = union_on(grid, drawn[2:]) | (scar != scar_at(probability, record["parameters"]["sensitivity"]))
        automatic = Volume(scar_at(probability, chosen.sensitivity), grid).trimmed()

        record["parameters"].update(chosen.values())
        record.update(dataclasses.asdict(_burden(automatic, self.wall())))
        record["warnings"] = _without_no_scar(record) if automatic.voxels.size else record["warnings"]
        self.scar_node.SetAttribute(PROVENANCE_TAG, json.dumps(record))
        for key, value in {**SCAR.tags(record), _VOXELS_TAG: _digest(automatic)}.items():
            self.scar_node.GetSegmentation().GetSegment(self.scar_id).SetTag(key, value)
        nodes.replace_voxels(self.wall_node, CORRECTIONS.name, self.scan, corrected, box)
        kept = np.where(corrected, scar, automatic.sampled_on(grid))
        nodes.replace_voxels(self.scar_node, self.scar_id, self.scan, kept, box)

    def scar(self) -> Volume:
        """The scar as it is now, trimmed to its own extent."""
        return _read(self.scar_node, SCAR)

    def wall(self) -> Volume:
        return _read(self.wall_node, WALL)

    def measure(self) -> dict[str, Any]:
        """The provenance with the burden of the segments as they are now. `edited` lists "scar" and "wall" if so."""
        scar, wall = self.scar(), self.wall()
        parts = {"scar": (self.scar_node, SCAR, scar), "wall": (self.wall_node, WALL, wall)}
        record = {**self.provenance, "edited": [name for name, part in parts.items() if _voxels_differ(*part)]}
        if "scar" in record["edited"]:
            doubt = (
                [f"The automatic method could not judge this scan. {record['message']}"] if record["message"] else []
            )
            record.update(status=OK, message=None, warnings=doubt + _without_no_scar(record))
        if record["status"] == OK:
            record.update(dataclasses.asdict(_burden(scar, wall)))
        if len(nodes.segment_names(self.scar_node)) > 1:
            record["warnings"].append("Only the scar's own segment is counted, not those added beside it.")
        return record

    def is_untouched(self) -> bool:
        """Whether it can be replaced without losing anything that the user did."""
        shown = [REFERENCE] if REFERENCE.name in nodes.segment_names(self.wall_node) else []
        return _is_untouched(self.scar_node, [SCAR]) and _is_untouched(self.wall_node, [WALL, *shown])


def _burden(scar: Volume, wall: Volume) -> Burden:
    if wall.voxels.size == 0:
        raise InputError("The measured wall was erased. Apply again.")
    grid = wall.grid.extended_over(scar.grid) if scar.voxels.size else wall.grid
    return measure_burden(scar.sampled_on(grid), wall.sampled_on(grid), grid.voxel_ml)


def _without_no_scar(record: dict[str, Any]) -> list[str]:
    return [warning for warning in record["warnings"] if not warning.startswith(NO_SCAR)]


def _read(node: Node, style: SegmentStyle) -> Volume:
    if style.name not in nodes.segment_names(node):
        raise InputError(f"The segment '{style.name}' was deleted. Apply again.")
    return nodes.read_segment(node, style.name)


def _is_untouched(node: Node, styles: list[SegmentStyle]) -> bool:
    logic = slicer.vtkSlicerSegmentationsModuleLogic
    return nodes.segment_names(node) == {style.name: style.name for style in styles} and all(
        logic.GetSegmentStatus(node.GetSegmentation().GetSegment(style.name)) == logic.NotStarted
        and not _voxels_differ(node, style, _read(node, style))
        for style in styles
    )


def _voxels_differ(node: Node, style: SegmentStyle, mask: Volume) -> bool:
    return _digest(mask) != nodes.segment_tag(node.GetSegmentation().GetSegment(style.name), _VOXELS_TAG)


def _digest(trimmed: Volume) -> str:
    """The same after saving and loading, which reverses the slices of a left-handed grid."""
    shape = repr(trimmed.voxels.shape).encode()
    return min(hashlib.sha256(shape + np.packbits(trimmed.voxels[::step]).tobytes()).hexdigest() for step in (1, -1))
