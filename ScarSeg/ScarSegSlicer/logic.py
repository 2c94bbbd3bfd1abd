"""Scar segmentation on Slicer's nodes, without Qt."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import ScarSegLib
from ScarSegLib import Case, InputError, Volume
from ScarSegLib.anatomy.assembly import assemble
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case.anatomy import ROLES, Anatomy
from ScarSegLib.case.identity import fingerprint
from ScarSegLib.methods.model import Model
from ScarSegLib.methods.registry import DEFAULT_METHOD
from ScarSegLib.scar.pipeline import blank_scar
from ScarSegLib.scar.record import MANUAL
from ScarSegLib.study.consensus import CONSENSUS
from ScarSegLib.study.observers import score_raters
from ScarSegLib.study.truth import Rating, Truth

from . import nodes, points
from .nodes import Node
from .scar_nodes import ScarNodes

type Segments = str | Sequence[str] | None
type SegmentOf = tuple[Node, str]  # a segmentation node, and a segment's name or ID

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
        replace: ScarNodes | None = None,
        **case: Any,
    ) -> ScarNodes:
        """Find the scar in a volume node, and add it to the scan's scene as an editable segment.

        The other keywords are `make_case`'s. Neither input changes. The result takes the place of `replace` only if
        that is untouched. The method "manual" gives an empty scar to draw into.
        """
        trained = ScarSegLib.load_model(model) if isinstance(model, (str, Path)) else model
        made = self.make_case(scan, anatomy, chamber, **case)
        if method == MANUAL:
            scar = blank_scar(prepare(made))
        else:
            scar = ScarSegLib.segment(made, method, trained, **parameters or {})
        if replace is not None and anatomy not in replace.nodes and replace.is_untouched():
            output = replace
        else:
            output = ScarNodes.create(scan, chamber)
        output.show(dataclasses.replace(scar, inputs=self.fingerprint(scan, anatomy, **case)), scan)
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
        given = anatomy_of(anatomy, landmarks, cavity=cavity, wall=wall, exclude=exclude, remote=remote)
        return assemble(nodes.read_volume(scan), chamber, given, wall_mm=wall_mm, align=align)

    def fingerprint(self, scan: Node, anatomy: Node, **case: Any) -> str:
        """A result is out of date once this differs from its `inputs`. The keywords are `make_case`'s."""
        return fingerprint(nodes.read_volume(scan), anatomy_of(anatomy, **case))

    def outputs(self, scan: Node, chamber: str | None = None) -> list[ScarNodes]:
        """The results that the scene holds for a scan, oldest first."""
        return [
            output
            for output in ScarNodes.all_in(scan.GetScene())
            if output.scan is scan and chamber in (None, output.automatic.chamber)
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


def anatomy_of(node: Node, landmarks: Node = None, **segments: Any) -> Anatomy:
    """`segments` are by role."""
    return Anatomy({role: masks_of(node, segments.get(role)) for role in ROLES}, points.read_points(landmarks))


def masks_of(anatomy: Node, segments: Segments) -> list[Volume]:
    wanted = [segments] if isinstance(segments, str) else segments or []
    masks = [nodes.read_segment(anatomy, nodes.find_segment(anatomy, name)) for name in wanted]
    # As with labels in a file, part of a union may be empty: a healthy heart's infarct, say.
    return [mask for mask in masks if mask.voxels.size] or masks


def _truth(case: Case, segments: Sequence[SegmentOf], truth: SegmentOf | None) -> Truth:
    if len(segments) < 2 and truth is None:
        raise InputError("A consensus needs at least two segments.")
    ratings = {Rating(str(number)): masks_of(*segment) for number, segment in enumerate(segments, 1)}
    return Truth.of(prepare(case), masks_of(*truth) if truth else [], ratings)
