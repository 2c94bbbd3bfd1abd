"""A result in the scene."""

from __future__ import annotations

import dataclasses
import hashlib
import json
from typing import Any

import numpy as np
import slicer

from ScarSegLib import InputError, Volume
from ScarSegLib.image.volume import grid_around
from ScarSegLib.measures.burden import measure_burden
from ScarSegLib.scar.marking import Marking
from ScarSegLib.scar.scar import NO_SCAR, OK
from ScarSegLib.scar.segments import AUTOMATIC, BLOOD, CORRECTIONS, PROVENANCE_TAG, REFERENCE, SCAR, WALL, SegmentStyle

from . import nodes
from .nodes import Node

SENSITIVITY_TAG = "ScarSeg.Sensitivity"
VOXELS_TAG = "ScarSeg.Voxels"
CORRECTIONS_TAG = "ScarSeg.Corrections"

_SCAN_REFERENCE = "ScarSeg.Scan"
_WALL_REFERENCE = "ScarSeg.Wall"
_AUTOMATIC_REFERENCE = "ScarSeg.Automatic"
_PROBABILITY_REFERENCE = "ScarSeg.Probability"
_INPUTS_ATTRIBUTE = "ScarSeg.Inputs"
_KEY_ATTRIBUTE = "ScarSeg.Key"


@dataclasses.dataclass(frozen=True)
class ScarOutput:
    """The scar's segmentation node, which refers to its scan, the wall that was measured, and the automatic result.

    Those have nodes of their own: in one node, Segment Editor would by default erase them under each stroke.
    What a correction changes is kept in the scar segment's tags, so that Segment Editor's undo restores it.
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
        output = cls(nodes.add_segmentation(scan, f"{scan.GetName()} {chamber.upper()} scar"))
        for reference, title in (_WALL_REFERENCE, "measured wall"), (_AUTOMATIC_REFERENCE, "automatic"):
            output._attach(reference, nodes.add_segmentation(scan, f"{output.scar_node.GetName()} - {title}"))
        output.wall_node.GetDisplayNode().SetVisibility2DFill(False)
        output.automatic_node.SetDisplayVisibility(False)
        return output

    @property
    def scan(self) -> Node:
        return self.scar_node.GetNodeReference(_SCAN_REFERENCE)

    @property
    def wall_node(self) -> Node:
        return self.scar_node.GetNodeReference(_WALL_REFERENCE)

    @property
    def automatic_node(self) -> Node:
        return self.scar_node.GetNodeReference(_AUTOMATIC_REFERENCE)

    @property
    def probability_node(self) -> Node:
        """A volume, for the methods that give a probability of scar; else None."""
        return self.scar_node.GetNodeReference(_PROBABILITY_REFERENCE)

    @property
    def nodes(self) -> list[Node]:
        return list(filter(None, [self.probability_node, self.automatic_node, self.wall_node, self.scar_node]))

    @property
    def provenance(self) -> dict[str, Any]:
        """The record of the automatic result, whatever was changed since."""
        return json.loads(self.scar_node.GetAttribute(PROVENANCE_TAG))

    @property
    def inputs(self) -> str:
        """The checksum of the scan and the anatomy that it was found in."""
        return self.scar_node.GetAttribute(_INPUTS_ATTRIBUTE)

    @property
    def sensitivity(self) -> float | None:
        return json.loads(self.tag(SENSITIVITY_TAG) or "null")

    def show(self, marking: Marking, scan: Node) -> None:
        for node in self.scar_node, self.wall_node, self.automatic_node:
            node.GetSegmentation().RemoveAllSegments()
            nodes.align_with(scan, node)
        for style, mask in marking.masks.items():
            tags = {**style.tags(marking.automatic), VOXELS_TAG: digest(mask)}
            if style == WALL and marking.wall_is_edited:
                tags[VOXELS_TAG] = "edited"
            nodes.add_mask(self._node_of(style), scan, style, mask, tags)
        nodes.remove(self.probability_node)
        if marking.probability:
            name = f"{self.scar_node.GetName()} - probability"
            self._attach(_PROBABILITY_REFERENCE, nodes.add_map(scan, marking.probability, name))
        self.note_cut(marking.sensitivity, marking.uncorrected, marking.masks.get(CORRECTIONS, Volume.empty()))
        self.scar_node.SetNodeReferenceID(_SCAN_REFERENCE, scan.GetID())
        self.scar_node.SetAttribute(_INPUTS_ATTRIBUTE, marking.inputs)
        self.scar_node.SetAttribute(_KEY_ATTRIBUTE, marking.key)
        self.scar_node.SetAttribute(PROVENANCE_TAG, json.dumps(marking.automatic))

    def marking(self) -> Marking:
        """The inverse of `show`."""
        optional = [REFERENCE] if REFERENCE.name in nodes.segment_names(self.wall_node) else []
        masks = {style: self.read(style) for style in (SCAR, WALL, BLOOD, AUTOMATIC, *optional)}
        return Marking(
            self.provenance,
            {**masks, CORRECTIONS: self.corrected_voxels()},
            self.probability_node and nodes.read_volume(self.probability_node),
            self.sensitivity,
            self._differs(WALL, masks[WALL]),
            self.inputs,
            self.scar_node.GetAttribute(_KEY_ATTRIBUTE),
        )

    def read(self, style: SegmentStyle) -> Volume:
        """A segment as it is now, trimmed to its own extent."""
        self._segment(style)
        return nodes.read_segment(self._node_of(style), style.name)

    def scar(self) -> Volume:
        return self.read(SCAR)

    def wall(self) -> Volume:
        return self.read(WALL)

    def corrected_voxels(self) -> Volume:
        """Those that the reader had changed at the last cut; none if that cut has been undone."""
        stored = CORRECTIONS.name in nodes.segment_names(self.automatic_node) and self.read(CORRECTIONS)
        return stored if stored and digest(stored) == self.tag(CORRECTIONS_TAG) else Volume.empty()

    def note_cut(self, sensitivity: float | None, uncorrected: Volume, corrected_voxels: Volume) -> None:
        tags = {
            SENSITIVITY_TAG: json.dumps(sensitivity),
            VOXELS_TAG: digest(uncorrected),
            CORRECTIONS_TAG: digest(corrected_voxels),
        }
        for key, value in tags.items():
            self._segment(SCAR).SetTag(key, value)

    def tag(self, name: str) -> str:
        return nodes.segment_tag(self._segment(SCAR), name)

    def measure(self) -> dict[str, Any]:
        """The provenance with the burden of the segments as they are now. `edited` lists "scar" and "wall" if so."""
        scar, wall, record = self.scar(), self.wall(), self.provenance
        if wall.voxels.size == 0:
            raise InputError("The measured wall was erased. Apply again.")
        parts = {"scar": (SCAR, scar), "wall": (WALL, wall)}
        record["edited"] = [name for name, part in parts.items() if self._differs(*part)]
        if self.sensitivity is not None:
            record["parameters"]["sensitivity"] = self.sensitivity
        if scar.voxels.size:
            record["warnings"] = [warning for warning in record["warnings"] if not warning.startswith(NO_SCAR)]
        if "scar" in record["edited"] and record["message"]:
            record["warnings"].insert(0, f"The automatic method could not judge this scan. {record['message']}")
            record.update(status=OK, message=None)
        if record["status"] == OK:
            grid = grid_around([wall, scar])
            record.update(vars(measure_burden(scar.sampled_on(grid), wall.sampled_on(grid), grid.voxel_ml)))
        if len(nodes.segment_names(self.scar_node)) > 1:
            record["warnings"].append("Only the scar's own segment is counted, not those added beside it.")
        return record

    def is_whole(self) -> bool:
        """Whether none of its segments was deleted."""
        parts = SCAR, WALL, BLOOD, AUTOMATIC
        return all(style.name in nodes.segment_names(self._node_of(style)) for style in parts)

    def is_untouched(self) -> bool:
        """Whether it can be replaced without losing anything that the user did."""
        logic = slicer.vtkSlicerSegmentationsModuleLogic
        names = {**nodes.segment_names(self.scar_node), **nodes.segment_names(self.wall_node)}
        styles = [SCAR, WALL, *[REFERENCE] * (REFERENCE.name in names)]
        return (
            self.is_whole()
            and names == {style.name: style.name for style in styles}
            and self.sensitivity == self.provenance["parameters"].get("sensitivity")
            and all(logic.GetSegmentStatus(self._segment(style)) == logic.NotStarted for style in styles)
            and not any(self._differs(style, self.read(style)) for style in styles)
        )

    def remove(self) -> None:
        for node in self.nodes:
            nodes.remove(node)

    def _attach(self, reference: str, node: Node) -> None:
        node.SetAttribute(nodes.DERIVED_ATTRIBUTE, "1")
        self.scar_node.SetNodeReferenceID(reference, node.GetID())

    def _node_of(self, style: SegmentStyle) -> Node:
        return {SCAR: self.scar_node, WALL: self.wall_node, REFERENCE: self.wall_node}.get(style, self.automatic_node)

    def _segment(self, style: SegmentStyle) -> Any:
        if style.name not in nodes.segment_names(node := self._node_of(style)):
            raise InputError(f"The segment '{style.name}' was deleted. Apply again.")
        return node.GetSegmentation().GetSegment(style.name)

    def _differs(self, style: SegmentStyle, mask: Volume) -> bool:
        return digest(mask) != nodes.segment_tag(self._segment(style), VOXELS_TAG)


def digest(trimmed: Volume) -> str:
    """The same after saving and loading, which reverses the slices of a left-handed grid."""
    shape = repr(trimmed.voxels.shape).encode()
    return min(hashlib.sha256(shape + np.packbits(trimmed.voxels[::step]).tobytes()).hexdigest() for step in (1, -1))
