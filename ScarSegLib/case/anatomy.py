"""A chamber's masks and landmarks, on any grids, before they are cropped to a case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..image.segment_style import SegmentStyle
from ..image.volume import Volume
from .landmarks import Landmark
from .origin import Origin

type Masks = Volume | Sequence[Volume] | None

# What a mask can be to a case, and how it appears as a segment.
ROLES = {
    "cavity": SegmentStyle("Blood pool", (0.85, 0.35, 0.3)),
    "wall": SegmentStyle("Wall", (0.45, 0.7, 0.45)),
    "exclude": SegmentStyle("Leave out", (0.6, 0.5, 0.85)),
    "remote": SegmentStyle("Remote", (0.4, 1.0, 0.4)),
}


@dataclass(frozen=True, eq=False)
class Anatomy:
    """`masks` has the parts of each role's union. A role that `origins` does not name was given."""

    masks: Mapping[str, Sequence[Volume]] = field(default_factory=dict)
    landmarks: Sequence[Landmark] = ()
    origins: Mapping[str, Origin] = field(default_factory=dict)

    def parts(self, *roles: str) -> list[Volume]:
        return [part for role in roles for part in self.masks.get(role, ())]


def as_list(masks: Masks) -> list[Volume]:
    return [masks] if isinstance(masks, Volume) else list(masks or [])
