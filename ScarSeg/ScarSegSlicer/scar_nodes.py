"""A scar as nodes in the scene, and back."""

import dataclasses
import json
from collections.abc import Callable
from typing import Any, Self

import slicer

from ScarSegLib import InputError, Scar, Volume
from ScarSegLib.image.segment_style import SegmentStyle
from ScarSegLib.scar.record import Record
from ScarSegLib.scar.segments import (
    AUTOMATIC_SCAR,
    BLOOD,
    PINNED,
    PROVENANCE_TAG,
    REFERENCE,
    SCAR,
    WALL,
    tags_of,
)

from . import nodes
from .nodes import Node

_ALWAYS = (SCAR, WALL, BLOOD, AUTOMATIC_SCAR)
_SENSITIVITY_TAG = "ScarSeg.Sensitivity"
_VOXELS_TAG = "ScarSeg.Voxels"
_PINNED_TAG = "ScarSeg.Corrections"

_SCAN_REFERENCE = "ScarSeg.Scan"
_WALL_REFERENCE = "ScarSeg.Wall"
_AUTOMATIC_REFERENCE = "ScarSeg.Automatic"
_PROBABILITY_REFERENCE = "ScarSeg.Probability"
_ANATOMY_REFERENCE = "ScarSeg.FoundAnatomy"
_LANDMARKS_REFERENCE = "ScarSeg.FoundLandmarks"
_INPUTS_ATTRIBUTE = "ScarSeg.Inputs"
_KEY_ATTRIBUTE = "ScarSeg.Key"


@dataclasses.dataclass(frozen=True)
class ScarNodes:
    """The scar's segmentation node, which refers to its scan, the wall that was measured, and the automatic result.

    Those have nodes of their own: in one node, Segment Editor would by default erase them under each stroke.
    What a correction changes is kept in the scar segment's tags, so that Segment Editor's undo restores it.
    """

    scar_node: Node
    scar_id = SCAR.name

    @classmethod
    def all_in(cls, scene: Any) -> list[Self]:
        """Oldest first."""
        segmentations = nodes.nodes_of(scene, "vtkMRMLSegmentationNode")
        return [cls(node) for node in segmentations if node.GetAttribute(PROVENANCE_TAG)]

    @classmethod
    def create(cls, scan: Node, chamber: str) -> Self:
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
    def anatomy_node(self) -> Node:
        """The masks that `ScarLogic.segment` found for it, or None."""
        return self.scar_node.GetNodeReference(_ANATOMY_REFERENCE)

    @property
    def landmarks_node(self) -> Node:
        return self.scar_node.GetNodeReference(_LANDMARKS_REFERENCE)

    @property
    def nodes(self) -> list[Node]:
        return list(filter(None, [self.probability_node, self.automatic_node, self.wall_node, self.scar_node]))

    @property
    def provenance(self) -> dict[str, Any]:
        """The record of the automatic result, whatever was changed since."""
        return json.loads(self.scar_node.GetAttribute(PROVENANCE_TAG))

    @property
    def automatic(self) -> Record:
        return Record.from_json(self.provenance)

    @property
    def inputs(self) -> str:
        """The fingerprint of the scan and the anatomy that it was found in."""
        return self.scar_node.GetAttribute(_INPUTS_ATTRIBUTE)

    @property
    def sensitivity(self) -> float | None:
        return json.loads(self._tag(SCAR, _SENSITIVITY_TAG) or "null")

    def refer_to_anatomy(self, anatomy: Node, landmarks: Node) -> None:
        for reference, node in (_ANATOMY_REFERENCE, anatomy), (_LANDMARKS_REFERENCE, landmarks):
            self.scar_node.SetNodeReferenceID(reference, node and node.GetID())

    def show(self, scar: Scar, scan: Node) -> None:
        for node in self.scar_node, self.wall_node, self.automatic_node:
            node.GetSegmentation().RemoveAllSegments()
            nodes.align_with(scan, node)
        for part, mask in scar.masks.items():
            voxels = "edited" if part == WALL and scar.wall_is_edited else nodes.digest(mask)
            nodes.add_mask(
                self._node_of(part), scan, part, mask, {**tags_of(part, scar.automatic), _VOXELS_TAG: voxels}
            )
        nodes.remove(self.probability_node)
        if scar.probability:
            name = f"{self.scar_node.GetName()} - probability"
            self._attach(_PROBABILITY_REFERENCE, nodes.add_map(scan, scar.probability, name))
        self._note_cut(scar)
        self.scar_node.SetNodeReferenceID(_SCAN_REFERENCE, scan.GetID())
        self.scar_node.SetAttribute(_INPUTS_ATTRIBUTE, scar.inputs)
        self.scar_node.SetAttribute(_KEY_ATTRIBUTE, scar.key)
        self.scar_node.SetAttribute(PROVENANCE_TAG, json.dumps(scar.automatic.as_json()))

    def read(self) -> Scar:
        """The inverse of `show`."""
        masks = {part: self._mask(part) for part in (*_ALWAYS, *filter(self._has, [REFERENCE, PINNED]))}
        if PINNED in masks and nodes.digest(masks[PINNED]) != self._tag(SCAR, _PINNED_TAG):
            del masks[PINNED]  # the cut that pinned them has been undone
        has_company = len(nodes.segment_names(self.scar_node)) > 1
        return Scar(
            self.automatic,
            masks,
            self.probability_node and nodes.read_volume(self.probability_node),
            self.sensitivity,
            nodes.digest(masks[WALL]) != self._tag(WALL, _VOXELS_TAG),
            self.inputs,
            self.scar_node.GetAttribute(_KEY_ATTRIBUTE),
            ("Only the scar's own segment is counted, not those added beside it.",) if has_company else (),
        )

    def correct(self, correction: Callable[[Scar], Scar]) -> None:
        before = self.read()
        if (scar := correction(before)) is before:
            return
        if (pinned := scar.masks.get(PINNED)) and pinned.voxels.size:
            nodes.set_mask(self.automatic_node, self.scan, PINNED, pinned)
        self._note_cut(scar)
        nodes.set_mask(self.scar_node, self.scan, SCAR, scar.masks[SCAR])

    def scar(self) -> Volume:
        return self._mask(SCAR)

    def wall(self) -> Volume:
        return self._mask(WALL)

    def measure(self) -> dict[str, Any]:
        """The record of the segments as they are now."""
        return self.read().record()

    def is_whole(self) -> bool:
        """Whether none of its segments was deleted."""
        return all(map(self._has, _ALWAYS))

    def is_untouched(self) -> bool:
        """Whether it can be replaced without losing anything that the user did."""
        logic = slicer.vtkSlicerSegmentationsModuleLogic
        names = {**nodes.segment_names(self.scar_node), **nodes.segment_names(self.wall_node)}
        parts = [SCAR, WALL, *filter(self._has, [REFERENCE])]
        return (
            self.is_whole()
            and names == {part.name: part.name for part in parts}
            and self.sensitivity == self.automatic.sensitivity
            and all(logic.GetSegmentStatus(self._segment(part)) == logic.NotStarted for part in parts)
            and nodes.digest(self.scar()) == nodes.digest(self._mask(AUTOMATIC_SCAR))
            and all(nodes.digest(self._mask(part)) == self._tag(part, _VOXELS_TAG) for part in parts[1:])
        )

    def remove(self) -> None:
        for node in self.nodes:
            nodes.remove(node)

    def _note_cut(self, scar: Scar) -> None:
        self._segment(SCAR).SetTag(_SENSITIVITY_TAG, json.dumps(scar.sensitivity))
        self._segment(SCAR).SetTag(_PINNED_TAG, nodes.digest(scar.masks.get(PINNED, Volume.empty())))

    def _attach(self, reference: str, node: Node) -> None:
        node.SetAttribute(nodes.DERIVED_ATTRIBUTE, "1")
        self.scar_node.SetNodeReferenceID(reference, node.GetID())

    def _node_of(self, part: SegmentStyle) -> Node:
        return {SCAR: self.scar_node, WALL: self.wall_node, REFERENCE: self.wall_node}.get(part, self.automatic_node)

    def _has(self, part: SegmentStyle) -> bool:
        return part.name in nodes.segment_names(self._node_of(part))

    def _segment(self, part: SegmentStyle) -> Any:
        if not self._has(part):
            raise InputError(f"The segment '{part.name}' was deleted. Apply again.")
        return self._node_of(part).GetSegmentation().GetSegment(part.name)

    def _tag(self, part: SegmentStyle, name: str) -> str:
        return nodes.segment_tag(self._segment(part), name)

    def _mask(self, part: SegmentStyle) -> Volume:
        self._segment(part)
        return nodes.read_segment(self._node_of(part), part.name)
