"""The left ventricle's image on its own scale: 0 at remote muscle and 1 at blood."""

from dataclasses import dataclass

import numpy as np

from ....anatomy.blood import blood_pool
from ....anatomy.hollow import levels_along_axis
from ....anatomy.prepare import PreparedCase
from ....anatomy.slices import blurred, in_plane, percentile_by_level
from ....errors import NotAssessable
from ....image.arrays import bounding_box, filled
from ....numerics.robust import robust_sd

MOST_NOISE = 0.7
_LEAST_NOISE = 0.05  # in a very clean scan, not every ripple is significant
_BORDER_BLUR_MM = 1.5
_SMOOTHING_MM = 1.0
_REMOTE_PERCENTILE = 25


@dataclass(frozen=True, eq=False)
class Signal:
    """`levels`, `purity` and `smooth` hold one value for each voxel of `wall`. The other arrays cover the crop."""

    spacing_mm: np.ndarray
    wall: np.ndarray
    inside: np.ndarray  # all that the wall surrounds
    near_inside: np.ndarray  # `inside`, blurred
    pool: np.ndarray  # blood away from the wall
    image: np.ndarray
    drift: np.ndarray  # how far the coil and each slice's gain move blood from 1
    levels: np.ndarray  # which short-axis slice
    purity: np.ndarray  # 1 in the middle of a thick wall, 0 on its borders
    smooth: np.ndarray
    noise: float  # the SD of blood
    remote: float  # in the scan's grey levels
    blood: float

    @property
    def outside(self) -> np.ndarray:
        return ~self.wall & ~self.inside

    @property
    def pure(self) -> np.ndarray:
        """The half of the wall's voxels that is farthest from its borders."""
        return self.purity >= np.median(self.purity) - 1e-9

    @property
    def voxel_ml(self) -> float:
        return float(self.spacing_mm.prod()) / 1000

    def on_crop(self, values: np.ndarray) -> np.ndarray:
        return filled(self.wall, values)


def measure_signal(prepared: PreparedCase) -> Signal:
    wall, spacing_mm = prepared.wall, prepared.spacing_mm
    inside = prepared.hollow
    # Within the heart's own box, so that it does not matter whether the scan goes on beyond the base and the apex.
    box = bounding_box(wall | inside)
    pool = np.zeros_like(wall)
    pool[box] = blood_pool((prepared.cavity if prepared.cavity.any() else inside)[box], spacing_mm)
    image = _without_spikes(prepared.image, wall | inside, spacing_mm)
    near_inside = blurred(inside, spacing_mm, _BORDER_BLUR_MM)
    levels = levels_along_axis(wall, near_inside, spacing_mm)

    # Blood gets a level for each slice but no trend within it, which papillary muscles would tilt more than the coil.
    blood = float(np.median(image[pool]))
    blood_by_level = np.full(levels.max() + 1, blood)
    blood_by_level[levels[pool]] = percentile_by_level(image[pool], levels[pool], 50)
    sd = robust_sd(image[pool] - blood_by_level[levels[pool]])

    purity = (2 * blurred(wall, spacing_mm, _BORDER_BLUR_MM)[wall] - 1).clip(0.01)
    smooth = mean_in_wall(image[wall], purity, wall, spacing_mm, _SMOOTHING_MM)
    remote = float(np.percentile(smooth, _REMOTE_PERCENTILE))
    contrast = blood - remote
    if MOST_NOISE * contrast <= sd:
        raise NotAssessable(
            "The blood pool is not clearly brighter than the wall. The automatic method cannot judge this scan: it may "
            "not be bright-blood LGE, the muscle may be not nulled or enhanced throughout, or the masks may be of "
            "another scan."
        )
    return Signal(
        spacing_mm=spacing_mm,
        wall=wall,
        inside=inside,
        near_inside=near_inside,
        pool=pool,
        image=(image - remote) / contrast,
        drift=(blood_by_level[levels] - blood) / contrast,
        levels=levels[wall],
        purity=purity,
        smooth=(smooth - remote) / contrast,
        noise=max(sd / contrast, _LEAST_NOISE),
        remote=remote,
        blood=blood,
    )


def mean_in_wall(
    values: np.ndarray, weights: np.ndarray, wall: np.ndarray, spacing_mm: np.ndarray, sd_mm: float
) -> np.ndarray:
    """A weighted Gaussian mean of the wall's voxels, into which nothing leaks from outside."""
    total, weight = (blurred(filled(wall, each), spacing_mm, sd_mm)[wall] for each in (values * weights, weights))
    return total / weight


def _without_spikes(image: np.ndarray, heart: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """Voxels of the heart that lie far beyond its range of brightness take the median of those around them."""
    low, high = np.percentile(image[heart], [1, 99])
    spikes = np.argwhere(heart & (np.abs(image - (low + high) / 2) > high - low))
    around = spikes[:, None] + np.argwhere(np.ones(np.where(in_plane(spacing_mm), 3, 1))) - in_plane(spacing_mm)
    cleaned = image.astype(float)
    cleaned[tuple(spikes.T)] = np.median(image.take(np.ravel_multi_index(tuple(around.T), image.shape, "clip")), axis=0)
    return cleaned
