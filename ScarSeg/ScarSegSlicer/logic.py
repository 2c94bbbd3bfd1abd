"""Scar segmentation on Slicer's nodes, without Qt."""

import dataclasses
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import ScarSegLib
from ScarSegLib import Case, InputError, Volume
from ScarSegLib.anatomy.assembly import assemble
from ScarSegLib.anatomy.completion import Finder
from ScarSegLib.anatomy.finder.model import AnatomyModel
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case.identity import fingerprint
from ScarSegLib.methods.model import Model
from ScarSegLib.methods.registry import DEFAULT_METHOD
from ScarSegLib.scar.pipeline import blank_scar
from ScarSegLib.scar.record import MANUAL
from ScarSegLib.study.consensus import CONSENSUS
from ScarSegLib.study.observers import score_raters
from ScarSegLib.study.truth import Rating, Truth

from . import nodes
from .anatomy_nodes import Segments, add_anatomy, masks_of, read_anatomy
from .nodes import Node
from .scan_files import read_scan
from .scar_nodes import ScarNodes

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

        The other keywords are `make_case`'s. No input changes: what was found gets nodes of its own. The result
        takes the place of `replace` only if that is untouched. The method "manual" gives an empty scar to draw into.
        """
        trained = _loaded(model)
        made = self.make_case(scan, anatomy, chamber, **case)
        if method == MANUAL:
            scar = blank_scar(prepare(made))
        else:
            scar = ScarSegLib.segment(made, method, trained, **parameters or {})
        if replace is not None and anatomy not in replace.nodes and replace.is_untouched():
            output = replace
        else:
            output = ScarNodes.create(scan, chamber)
        given, found = read_anatomy(anatomy, **case), scar.prepared.case.anatomy.not_given()
        if made.finder and not given.finder:
            output.refer_to_anatomy(*add_anatomy(scan, made.chamber.key, found)[:2])
            given = given.joined_by(found)
        output.show(dataclasses.replace(scar, inputs=fingerprint(nodes.read_volume(scan), given)), scan)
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
        septum: Segments = None,
        landmarks: Node = None,
        wall_mm: float | None = None,
        align: bool = False,
        find: bool = True,
        anatomy_model: AnatomyModel | str | Path | None = None,
        progress: Callable[[str, int, int], object] | None = None,
    ) -> Case:
        """The masks are segments of the segmentation node `anatomy`, by name or ID; a list is their union.

        `landmarks` is a point list node. What is missing is found in the scan, so `anatomy` may be None.
        """
        if anatomy is not None and not anatomy.IsA("vtkMRMLSegmentationNode"):
            raise InputError("The anatomy must be a segmentation node, or None.")
        given = read_anatomy(
            anatomy, landmarks, cavity=cavity, wall=wall, exclude=exclude, remote=remote, septum=septum
        )
        finder = Finder(_loaded(anatomy_model), progress) if find else None
        return assemble(read_scan(scan), chamber, given, wall_mm=wall_mm, align=align, finder=finder)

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


def _loaded(model: Any) -> Any:
    return ScarSegLib.load_model(model) if isinstance(model, (str, Path)) else model


def _truth(case: Case, segments: Sequence[SegmentOf], truth: SegmentOf | None) -> Truth:
    if len(segments) < 2 and truth is None:
        raise InputError("A consensus needs at least two segments.")
    ratings = {Rating(str(number)): masks_of(*segment) for number, segment in enumerate(segments, 1)}
    return Truth.of(prepare(case), masks_of(*truth) if truth else [], ratings)
