"""Scar segmentation on Slicer's nodes, without Qt."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import ScarSegLib
from ScarSegLib import Case, InputError, Volume
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case.case import ROLES
from ScarSegLib.methods.model import Model
from ScarSegLib.methods.registry import DEFAULT_METHOD
from ScarSegLib.scar.marking import Marking, blank_result, inputs_checksum
from ScarSegLib.scar.segments import CONSENSUS, MANUAL
from ScarSegLib.study.observers import score_raters
from ScarSegLib.study.truth import Reading, Truth

from . import nodes, points
from .nodes import Node
from .output import ScarOutput

type Segments = str | Sequence[str] | None
SegmentOf = tuple[Node, str]  # a segmentation node, and a segment's name or ID

_RATERS_ATTRIBUTE = "ScarSeg.Raters"


class ScarLogic:
    def segment(
        self,
        scan: Node,
        anatomy: Node,
        chamber: str,
        *,
        method: str = DEFAULT_METHOD,
        parameters: Mapping[str, object] | None = None,
        model: Model | str | Path | None = None,
        replace: ScarOutput | None = None,
        **case: Any,
    ) -> ScarOutput:
        """Find the scar in a volume node, and add it to the scan's scene as an editable segment.

        The other keywords are `make_case`'s. Neither input changes. The result takes the place of `replace` only if
        that is untouched. The method "manual" gives an empty scar to draw into.
        """
        trained = ScarSegLib.load_model(model) if isinstance(model, (str, Path)) else model
        made = self.make_case(scan, anatomy, chamber, **case)
        if method == MANUAL:
            result = blank_result(prepare(made))
        else:
            result = ScarSegLib.segment(made, method, trained, **parameters or {})
        if replace is not None and anatomy not in replace.nodes and replace.is_untouched():
            output = replace
        else:
            output = ScarOutput.create(scan, chamber)
        output.show(Marking.of(result, self.inputs_checksum(scan, anatomy, **case)), scan)
        return output

    def make_case(
        self,
        scan: Node,
        anatomy: Node,
        chamber: str,
        *,
        cavity: Segments = None,
        wall: Segments = None,
        exclude: Segments = None,
        remote: Segments = None,
        landmarks: Node = None,
        wall_mm: float | None = None,
        align: bool = False,
    ) -> Case:
        """The masks are segments of the segmentation node `anatomy`, by name or ID; a list is their union.

        `landmarks` is a point list node.
        """
        if anatomy is None or not anatomy.IsA("vtkMRMLSegmentationNode"):
            raise InputError("The anatomy must be a segmentation node.")
        return ScarSegLib.make_case(
            nodes.read_volume(scan),
            chamber,
            cavity=masks_of(anatomy, cavity),
            wall=masks_of(anatomy, wall),
            exclude=masks_of(anatomy, exclude),
            remote=masks_of(anatomy, remote),
            landmarks=points.read_points(landmarks),
            wall_mm=wall_mm,
            align=align,
        )

    def inputs_checksum(self, scan: Node, anatomy: Node, **case: Any) -> str:
        """A result is out of date once this differs from its `inputs`. The keywords are `make_case`'s."""
        masks = {role: masks_of(anatomy, case.get(role)) for role in ROLES}
        return inputs_checksum(nodes.read_volume(scan), masks, points.read_points(case.get("landmarks")))

    def outputs(self, scan: Node, chamber: str | None = None) -> list[ScarOutput]:
        """The results that the scene holds for a scan, oldest first."""
        return [
            output
            for output in ScarOutput.all_in(scan.GetScene())
            if output.scan is scan and chamber in (None, output.provenance["chamber"])
        ]

    def compare(
        self, case: Case, segments: Sequence[SegmentOf], truth: SegmentOf | None = None
    ) -> list[dict[str, Any]]:
        """Each segment's agreement with `truth`, or else with their consensus, as in `scarseg evaluate`."""
        return score_raters(_truth(case, segments, truth))

    def add_consensus(self, scan: Node, case: Case, segments: Sequence[SegmentOf]) -> Node:
        """A new segmentation node with the segments' STAPLE consensus, inside the region where scar is sought."""
        truth = _truth(case, segments, None)
        node = nodes.add_segmentation(scan, f"{scan.GetName()} consensus")
        nodes.add_mask(node, scan, CONSENSUS, Volume(truth.cropped_scar, case.grid))
        node.SetAttribute(_RATERS_ATTRIBUTE, json.dumps(score_raters(truth)))
        return node


def masks_of(anatomy: Node, segments: Segments) -> list[Volume]:
    wanted = [segments] if isinstance(segments, str) else segments or []
    masks = [nodes.read_segment(anatomy, nodes.find_segment(anatomy, name)) for name in wanted]
    # As with labels in a file, part of a union may be empty: a healthy heart's infarct, say.
    return [mask for mask in masks if mask.voxels.size] or masks


def _truth(case: Case, segments: Sequence[SegmentOf], truth: SegmentOf | None) -> Truth:
    if len(segments) < 2 and truth is None:
        raise InputError("A consensus needs at least two segments.")
    readings = {Reading(str(number)): masks_of(*segment) for number, segment in enumerate(segments, 1)}
    return Truth.of(prepare(case), masks_of(*truth) if truth else [], readings)
