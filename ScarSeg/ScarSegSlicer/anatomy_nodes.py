"""Anatomy as segments and points in the scene, and back. They remember whether they were found, and edited since."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ScarSegLib import CHAMBERS, Volume
from ScarSegLib.case.anatomy import ROLES, Anatomy
from ScarSegLib.case.origin import FinderNote, Origin

from . import nodes, points
from .nodes import Node

type Segments = str | Sequence[str] | None  # names or IDs

_FOUND_TAG = "ScarSeg.Found"
_FINDER = "ScarSeg.Finder"


def read_anatomy(node: Node, landmarks: Node = None, **segments: Segments) -> Anatomy:
    """`segments` are by role."""
    masks = {role: masks_of(node, segments.get(role)) for role in ROLES}
    origins = {role: _origin(node, _ids(node, segments[role]), masks[role]) for role in ROLES if masks[role]}
    anatomy = Anatomy(masks, points.read_points(landmarks), origins)
    found = anatomy.not_given()
    # On segments, since one segmentation may hold several chambers.
    notes = [_tag(node, one, _FINDER) for role in found.masks if masks[role] for one in _ids(node, segments[role])]
    note = max(notes) if notes else landmarks.GetAttribute(_FINDER) if found.landmarks else None
    return replace(anatomy, finder=FinderNote(**json.loads(note)) if note else None)


def masks_of(node: Node, segments: Segments) -> list[Volume]:
    masks = [nodes.read_segment(node, segment_id) for segment_id in _ids(node, segments)]
    # As with labels in a file, part of a union may be empty: a healthy heart's infarct, say.
    return [mask for mask in masks if mask.voxels.size] or masks


def add_anatomy(
    scan: Node, chamber: str, anatomy: Anatomy, node: Node = None, landmarks: Node = None
) -> tuple[Node, Node, Mapping[str, str]]:
    """Into those nodes, or new ones where they are needed. Returns them, and the new segments' roles by ID."""
    if anatomy.masks and node is None:
        node = new_anatomy_node(scan)
        node.GetDisplayNode().SetVisibility2DFill(False)
    if anatomy.landmarks and landmarks is None:
        landmarks = points.add_point_list(scan)
    roles, note = {}, json.dumps(vars(anatomy.finder)) if anatomy.finder else ""
    for role, (mask,) in anatomy.masks.items():
        style, tags = ROLES[role], {}
        if (origin := anatomy.origin_of(role)) != Origin.GIVEN:
            # With its chamber's name, it is put aside when another chamber is chosen.
            style = replace(style, name=f"{CHAMBERS[chamber].title} {style.name.lower()}")
            tags = {_FOUND_TAG: nodes.digest(mask) if origin == Origin.FOUND else origin.value, _FINDER: note}
        roles[nodes.add_mask(node, scan, style, mask, tags)] = role
    for landmark in anatomy.landmarks:
        points.place(landmarks, landmark)
    if anatomy.landmarks:
        landmarks.SetAttribute(_FINDER, note)
    return node, landmarks, roles


def new_anatomy_node(scan: Node) -> Node:
    node = nodes.add_segmentation(scan, f"{scan.GetName()} anatomy")
    node.SetAttribute(nodes.DRAWN_ATTRIBUTE, "1")
    return node


def _ids(node: Node, segments: Segments) -> list[str]:
    return [nodes.find_segment(node, name) for name in ([segments] if isinstance(segments, str) else segments or [])]


def _tag(node: Node, segment_id: str, name: str) -> str:
    return nodes.segment_tag(node.GetSegmentation().GetSegment(segment_id), name)


def _origin(node: Node, segment_ids: Sequence[str], masks: Sequence[Volume]) -> Origin:
    tags = [_tag(node, one, _FOUND_TAG) for one in segment_ids]
    if not any(tags):
        return Origin.GIVEN
    return Origin.FOUND if tags == list(map(nodes.digest, masks)) else Origin.EDITED
