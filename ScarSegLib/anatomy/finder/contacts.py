"""Where two parts of the heart meet."""

from collections.abc import Sequence

import numpy as np
import scipy

from .parts import Part
from .sight import Sight

_BLUR_MM = 2.0
_TOUCHING = 0.08  # the product of two shares is 0.25 where the parts fill all the space between them


def contact_mm(sight: Sight, first: Sequence[Part], second: Sequence[Part]) -> tuple[np.ndarray, np.ndarray]:
    """The points of their contact, in LPS, and how close it is at each."""
    one, other = (
        scipy.ndimage.gaussian_filter(sight.share(parts), _BLUR_MM / sight.grid.spacing_mm) for parts in (first, second)
    )
    closeness = one * other
    touching = closeness > _TOUCHING
    return sight.grid.points_mm(touching), closeness[touching]


def middle_of(points_mm: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """One of the points, since a contact is curved."""
    return nearest(points_mm, np.average(points_mm, axis=0, weights=weights))


def nearest(points: np.ndarray, target: np.ndarray) -> np.ndarray:
    return points[np.linalg.norm(points - target, axis=1).round(3).argmin()]
