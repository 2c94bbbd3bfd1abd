"""How a mask appears as a Slicer segment, in a scene or in a file."""

from dataclasses import dataclass

TISSUE = "SCT^85756007^Tissue"
ANATOMICAL_STRUCTURE = "SCT^123037004^Anatomical Structure"
SCAR_TISSUE = "SCT^12402003^Scar tissue"


@dataclass(frozen=True)
class SegmentStyle:
    """`name` is also the segment's ID. Without a `type`, it is coded as its chamber: Slicer has none for myocardium."""

    name: str
    colour: tuple[float, float, float]
    type: str | None = None

    @property
    def category(self) -> str:
        return TISSUE if self.type else ANATOMICAL_STRUCTURE
