"""The masks that make up a scar, and the tags that they carry in a scene or in a .seg.nrrd file."""

import json

from ..case.anatomy import ROLES
from ..case.chambers import CHAMBERS
from ..formats.makers import MAKERS_TAG
from ..image.segment_style import SCAR_TISSUE, SegmentStyle
from .record import Record

PROVENANCE_TAG = "ScarSeg.Provenance"

SCAR = SegmentStyle("Scar", (1.0, 0.8, 0.0), SCAR_TISSUE)
WALL = SegmentStyle("Measured wall", (0.2, 0.75, 1.0))
BLOOD = SegmentStyle("Measured blood pool", ROLES["cavity"].colour)
AUTOMATIC_SCAR = SegmentStyle("Automatic scar", (1.0, 0.5, 0.0), SCAR_TISSUE)
REFERENCE = SegmentStyle("Reference tissue", ROLES["remote"].colour)
PINNED = SegmentStyle("Corrected voxels", (1.0, 0.3, 0.3))  # which a new sensitivity leaves alone
PARTS = (SCAR, WALL, BLOOD, AUTOMATIC_SCAR, REFERENCE, PINNED)


def tags_of(style: SegmentStyle, record: Record) -> dict[str, str]:
    chamber = CHAMBERS[record.chamber].code
    terminology = [
        "Segmentation category and type - DICOM master list",
        style.category,
        style.type or chamber,
        "^^",
        "Anatomic codes - DICOM master list",
        chamber if style.type else "^^",
        "^^",
    ]
    # Slicer cuts a tag at "|" when it saves it.
    provenance = json.dumps(record.as_json()).replace("|", r"\u007c")
    makers = {MAKERS_TAG: record.method} if style.type and not record.is_manual else {}
    return {"TerminologyEntry": "~".join(terminology), PROVENANCE_TAG: provenance, **makers}
