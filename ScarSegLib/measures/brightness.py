"""The two ends of the scale on which scar is dense, faint or dark."""

from ..anatomy.reference import darkest_sector
from ..numerics.robust import robust_maximum
from .heart import Heart

_FEWEST_VOXELS = 20


def scar_maximum(heart: Heart) -> float:
    """Of the scar and not the wall, so that an artefact which the reader erased does not set the scale."""
    return robust_maximum(heart.image[heart.scar].astype(float))


def remote_level(heart: Heart) -> float | None:
    """The mean of the reader's remote segment, or of the wall's darkest sector, without scar. None if too small."""
    healthy = (heart.wall if heart.remote is None else heart.remote) & ~heart.scar
    if healthy.sum() < _FEWEST_VOXELS:
        return None
    remote = darkest_sector(heart.image, healthy, heart.grid.spacing_mm) if heart.remote is None else healthy
    return float(heart.image[remote].mean(dtype=float))
