"""Anatomy that the user draws in the panel."""

from dataclasses import replace

from ScarSegLib import InputError, Volume
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.scar.segments import ANATOMY, SegmentStyle

from . import nodes
from .settings import Settings
from .translation import _

# Grow from seeds needs a second segment, for what is not blood pool.
SURROUNDINGS = SegmentStyle("Surroundings", (0.5, 0.5, 0.55), ANATOMY["cavity"].category, None)


def segment_to_draw(settings: Settings, role: str) -> str:
    """The role's first segment. If it has none, one is added: empty or, for the wall, the derived wall."""
    if settings.scan is None or settings.chamber is None:
        raise InputError(_("Choose the scan and the chamber first."))
    if settings.segments(role):
        return settings.segments(role)[0]
    mask = Volume.empty()
    if role == "wall" and settings.segments("cavity"):
        if settings.align:
            raise InputError(_("Masks that are still to be aligned cannot be drawn on. Untick the alignment first."))
        prepared = prepare(replace(settings.case(), exclude=None))
        mask = Volume(prepared.wall, prepared.case.grid)
    if settings.anatomy is None:
        settings.anatomy, settings.roles = (
            nodes.add_segmentation(settings.scan, f"{settings.scan.GetName()} anatomy"),
            {},
        )
        settings.anatomy.SetAttribute(nodes.DRAWN_ATTRIBUTE, "1")
    segment_id = nodes.add_mask(settings.anatomy, settings.scan, ANATOMY[role], mask)
    settings.roles[segment_id] = role
    if role == "cavity":
        nodes.add_mask(settings.anatomy, settings.scan, SURROUNDINGS, Volume.empty())
    return segment_id
