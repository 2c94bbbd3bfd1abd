"""Scar segmentation on Slicer's nodes, without Qt."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Optional, Union

import ScarSegLib
from ScarSegLib import InputError, Volume
from ScarSegLib.methods.registry import DEFAULT_METHOD

from . import nodes
from .nodes import Node
from .output import ScarOutput

Segments = Optional[Union[str, Sequence[str]]]


class ScarLogic:
    def segment(
        self,
        scan: Node,
        anatomy: Node,
        chamber: str,
        *,
        cavity: Segments = None,
        wall: Segments = None,
        exclude: Segments = None,
        wall_mm: float | None = None,
        method: str = DEFAULT_METHOD,
        parameters: Mapping[str, object] | None = None,
        replace: ScarOutput | None = None,
    ) -> ScarOutput:
        """Find the scar in a volume node, and add it to the scan's scene as an editable segment.

        `cavity`, `wall` and `exclude` name segments of the segmentation node `anatomy`, by name or ID; a list is
        their union. Neither input changes. The result takes the place of `replace` only if that is untouched.
        """
        if anatomy is None or not anatomy.IsA("vtkMRMLSegmentationNode"):
            raise InputError("The anatomy must be a segmentation node.")
        case = ScarSegLib.make_case(
            nodes.read_volume(scan),
            chamber,
            cavity=_masks(anatomy, cavity),
            wall=_masks(anatomy, wall),
            exclude=_masks(anatomy, exclude),
            wall_mm=wall_mm,
        )
        result = ScarSegLib.segment(case, method, **(parameters or {}))
        if replace is not None and anatomy not in (replace.scar_node, replace.wall_node) and replace.is_untouched():
            output = replace
        else:
            output = ScarOutput.create(scan, case.chamber.key)
        output.store(result, scan)
        return output

    def outputs(self, scan: Node, chamber: str | None = None) -> list[ScarOutput]:
        """The results that the scene holds for a scan, oldest first."""
        return [
            output
            for output in ScarOutput.all_in(scan.GetScene())
            if output.scan is scan and chamber in (None, output.provenance["chamber"])
        ]


def _masks(anatomy: Node, segments: Segments) -> list[Volume]:
    wanted = [segments] if isinstance(segments, str) else segments or []
    masks = [nodes.read_segment(anatomy, nodes.find_segment(anatomy, name)) for name in wanted]
    # As with labels in a file, part of a union may be empty: a healthy heart's infarct, say.
    return [mask for mask in masks if mask.voxels.size] or masks
