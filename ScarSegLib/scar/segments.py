"""How scar and wall appear as Slicer segments, in a scene or in a .seg.nrrd file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..case.case import ROLES
from ..case.chambers import CHAMBERS

PROVENANCE_TAG = "ScarSeg.Provenance"
ORIGIN_TAG = "ScarSeg.Origin"
MANUAL = "manual"  # in place of a method


@dataclass(frozen=True)
class SegmentStyle:
    name: str
    colour: tuple[float, float, float]
    category: str
    type: str | None  # None stands for the chamber itself

    def tags(self, record: Mapping[str, Any]) -> dict[str, str]:
        chamber = CHAMBERS[record["chamber"]]
        chamber_code = f"SCT^{chamber.snomed_code}^{chamber.title}"
        terminology = [
            "Segmentation category and type - DICOM master list",
            self.category,
            self.type or chamber_code,
            "^^",
            "Anatomic codes - DICOM master list",
            chamber_code if self.type else "^^",
            "^^",
        ]
        # Slicer cuts a tag at "|" when it saves it.
        provenance = json.dumps(record).replace("|", r"\u007c")
        origin = {ORIGIN_TAG: record["method"]} if self.type and record["method"] != MANUAL else {}
        return {"TerminologyEntry": "~".join(terminology), PROVENANCE_TAG: provenance, **origin}


SCAR = SegmentStyle("Scar", (1.0, 0.8, 0.0), "SCT^85756007^Tissue", "SCT^12402003^Scar tissue")
# Slicer's lists have no code for myocardium.
WALL = SegmentStyle("Measured wall", (0.2, 0.75, 1.0), "SCT^123037004^Anatomical Structure", None)
CONSENSUS = SegmentStyle("Consensus", (1.0, 0.4, 0.8), SCAR.category, SCAR.type)
CORRECTIONS = SegmentStyle("Corrected voxels", (1.0, 0.3, 0.3), WALL.category, None)
REFERENCE = SegmentStyle("Reference tissue", (0.4, 1.0, 0.4), WALL.category, None)
BLOOD = SegmentStyle("Measured blood pool", (0.85, 0.35, 0.3), WALL.category, None)
AUTOMATIC = SegmentStyle("Automatic scar", (1.0, 0.5, 0.0), SCAR.category, SCAR.type)
AGREED = SegmentStyle("All find scar", (0.1, 0.4, 1.0), SCAR.category, SCAR.type)
DISPUTED = SegmentStyle("Only some find scar", (1.0, 0.4, 0.8), SCAR.category, SCAR.type)
CORE = SegmentStyle("Core", (0.85, 0.2, 0.1), SCAR.category, SCAR.type)
BORDER_ZONE = SegmentStyle("Border zone", (0.35, 0.7, 0.9), SCAR.category, SCAR.type)
MARKING = (SCAR, WALL, BLOOD, AUTOMATIC, REFERENCE, CORRECTIONS)

_ROLE_COLOURS = BLOOD.colour, (0.45, 0.7, 0.45), (0.6, 0.5, 0.85), REFERENCE.colour
ANATOMY = {
    role: SegmentStyle(ROLES[role], colour, WALL.category, None)
    for role, colour in zip(ROLES, _ROLE_COLOURS, strict=True)
}
