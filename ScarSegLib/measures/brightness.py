"""The two ends of the scale on which scar is dense, faint or dark."""

from __future__ import annotations

from ..anatomy.reference import robust_maximum
from ..anatomy.remote import darkest_sector
from .heart import MarkedHeart

_FEWEST_VOXELS = 20


def scar_maximum(heart: MarkedHeart) -> float:
    """Of the scar and not the wall, so that an artefact which the reader erased does not set the scale."""
    return robust_maximum(heart.image[heart.scar].astype(float))


def remote_level(heart: MarkedHeart) -> float | None:
    """The mean of the reader's remote segment, or of the wall's darkest sector, without scar. None if too small."""
    remote = heart.remote
    if remote is None:
        remote = darkest_sector(heart.image, heart.wall, heart.grid.spacing_mm) if heart.wall.any() else heart.wall
    values = heart.image[remote & ~heart.scar]
    return float(values.mean(dtype=float)) if len(values) >= _FEWEST_VOXELS else None
