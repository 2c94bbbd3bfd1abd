"""A chamber's masks and landmarks, on any grids, before they are cropped to a case."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..image.segment_style import SegmentStyle
from ..image.volume import Volume
from .landmarks import ALTERNATIVES, Landmark
from .origin import FinderNote, Origin

type Masks = Volume | Sequence[Volume] | None

# What a mask can be to a case, and how it appears as a segment.
ROLES = {
    "cavity": SegmentStyle("Blood pool", (0.85, 0.35, 0.3)),
    "wall": SegmentStyle("Wall", (0.45, 0.7, 0.45)),
    "exclude": SegmentStyle("Leave out", (0.6, 0.5, 0.85)),
    "remote": SegmentStyle("Remote", (0.4, 1.0, 0.4)),
    "septum": SegmentStyle("Septum", (0.45, 0.7, 0.45)),  # which joins a right ventricle's derived wall
}


@dataclass(frozen=True, eq=False)
class Anatomy:
    """`masks` has the parts of each role's union. A role that `origins` does not name was given."""

    masks: Mapping[str, Sequence[Volume]] = field(default_factory=dict)
    landmarks: Sequence[Landmark] = ()
    origins: Mapping[str, Origin] = field(default_factory=dict)
    finder: FinderNote | None = None

    def parts(self, *roles: str) -> list[Volume]:
        return [part for role in roles for part in self.masks.get(role, ())]

    def origin_of(self, role: str) -> Origin:
        return self.origins.get(role, Origin.GIVEN)

    def all_origins(self) -> dict[str, Origin]:
        """By role, and by the key of each landmark that has one."""
        masks = {role: self.origin_of(role) for role in ROLES if self.parts(role)}
        return masks | {one.key: one.origin for one in self.landmarks if one.key}

    def not_given(self) -> Anatomy:
        masks = {role: parts for role, parts in self.masks.items() if self.origin_of(role) != Origin.GIVEN}
        return replace(self, masks=masks, landmarks=[one for one in self.landmarks if one.origin != Origin.GIVEN])

    def joined_by(self, other: Anatomy) -> Anatomy:
        """With the other's masks and landmarks where it has none of its own."""
        masks = {role: parts for role, parts in other.masks.items() if not self.parts(role)}
        taken = {key for one in self.landmarks for key in (one.key, *ALTERNATIVES.get(one.key or "", ()))}
        return Anatomy(
            {**self.masks, **masks},
            [*self.landmarks, *(one for one in other.landmarks if one.key not in taken)],
            {**self.origins, **{role: other.origin_of(role) for role in masks}},
            other.finder,
        )


def as_list(masks: Masks) -> list[Volume]:
    return [masks] if isinstance(masks, Volume) else list(masks or [])
