"""The anatomy that was found in a scan."""

from dataclasses import dataclass

from ...case.landmarks import Landmark
from ...image.volume import Volume


@dataclass(frozen=True, eq=False)
class FoundAnatomy:
    """Each mask is on a trimmed part of the scan's grid, or None where the chamber has no such thing."""

    cavity: Volume  # an atrium's is whole, with its vein stumps and appendage
    wall: Volume | None = None  # a thin wall is derived from the pool later
    exclude: Volume | None = None  # a right ventricle's tricuspid and pulmonary valves
    septum: Volume | None = None  # a right ventricle's
    landmarks: tuple[Landmark, ...] = ()
    doubt: float = 0.0  # 1 is where a finding is refused
