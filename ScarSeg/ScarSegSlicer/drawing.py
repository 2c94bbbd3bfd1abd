"""Anatomy that the user draws in the panel."""

from dataclasses import replace

from ScarSegLib import InputError, Volume
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case.anatomy import ROLES
from ScarSegLib.image.segment_style import SegmentStyle

from . import nodes
from .anatomy_nodes import new_anatomy_node
from .choices import Choices
from .translation import _

# Grow from seeds needs a second segment, for what is not blood pool.
SURROUNDINGS = SegmentStyle("Surroundings", (0.5, 0.5, 0.55))


def segment_to_draw(choices: Choices, role: str) -> str:
    """The role's first segment. If it has none, one is added: empty or, for the wall, the derived wall."""
    if choices.scan is None or choices.chamber is None:
        raise InputError(_("Choose the scan and the chamber first."))
    if choices.segments(role):
        return choices.segments(role)[0]
    mask = Volume.empty()
    if role == "wall" and choices.segments("cavity"):
        if choices.align:
            raise InputError(_("Masks that are still to be aligned cannot be drawn on. Untick the alignment first."))
        prepared = prepare(replace(choices.case(), exclude=None))
        mask = Volume(prepared.wall, prepared.case.grid)
    if choices.anatomy is None:
        choices.anatomy, choices.roles = new_anatomy_node(choices.scan), {}
    segment_id = nodes.add_mask(choices.anatomy, choices.scan, ROLES[role], mask)
    choices.roles[segment_id] = role
    if role == "cavity":
        nodes.add_mask(choices.anatomy, choices.scan, SURROUNDINGS, Volume.empty())
    return segment_id
