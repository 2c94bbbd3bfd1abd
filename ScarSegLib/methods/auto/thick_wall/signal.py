"""The left ventricle's image on its own scale: 0 at remote muscle and 1 at blood."""

from dataclasses import dataclass

import numpy as np
import scipy

from ....anatomy.blood import blood_pool
from ....anatomy.hollow import levels_along_axis, without_dents
from ....anatomy.prepare import PreparedCase
from ....anatomy.slices import blurred, in_plane, percentile_by_level, steps_in_plane_mm
from ....errors import NotAssessable
from ....image.arrays import bounding_box, filled
from ....numerics.robust import robust_sd

MOST_NOISE = 0.7
_LEAST_NOISE = 0.05  # in a very clean scan, not every ripple is significant
_BORDER_BLUR_MM = 1.5
_SMOOTHING_MM = 1.0
_REMOTE_PERCENTILE = 25
_GLOW_MM = 12.0
_LIKE_BLOOD = (0.45, 0.8)  # how far below and above blood
_LAYER_MM, _HEALTHY_PERCENTILE = 1.5, 35


@dataclass(frozen=True, eq=False)
class Signal:
    """`levels`, `purity` and `smooth` hold one value for each voxel of `wall`. The other arrays cover the crop."""

    spacing_mm: np.ndarray
    wall: np.ndarray
    inside: np.ndarray  # all that the wall surrounds
    near_inside: np.ndarray  # `inside`, blurred
    pool: np.ndarray  # blood away from the wall
    image: np.ndarray
    drift: np.ndarray  # how far each slice's gain moves blood from 1
    glow: np.ndarray  # and how far the coil or a flare does, within the slices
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
    spacing_mm = prepared.spacing_mm
    inside = without_dents(prepared.hollow, spacing_mm)
    wall = prepared.wall & ~inside
    # Within the heart's own box, so that it does not matter whether the scan goes on beyond the base and the apex.
    box = bounding_box(wall | inside)
    pool = np.zeros_like(wall)
    pool[box] = blood_pool((prepared.cavity if prepared.cavity.any() else inside)[box], spacing_mm)
    image = _without_spikes(prepared.image, wall | inside, spacing_mm)
    near_inside = blurred(inside, spacing_mm, _BORDER_BLUR_MM)
    levels = levels_along_axis(wall, near_inside, spacing_mm)

    blood = float(np.median(image[pool]))
    blood_by_level = np.full(levels.max() + 1, blood)
    blood_by_level[levels[pool]] = percentile_by_level(image[pool], levels[pool], 50)
    sd = robust_sd(image[pool] - blood_by_level[levels[pool]])

    purity = purity_of(wall, spacing_mm)
    smooth = mean_in_wall(image[wall], purity, wall, spacing_mm, _SMOOTHING_MM)
    remote = float(np.percentile(smooth, _REMOTE_PERCENTILE))
    contrast = blood - remote
    if MOST_NOISE * contrast <= sd:
        raise NotAssessable(
            "The blood pool is not clearly brighter than the wall. The automatic method cannot judge this scan: it may "
            "not be bright-blood LGE, the muscle may be not nulled or enhanced throughout, or the masks may be of "
            "another scan."
        )
    image, drift = (image - remote) / contrast, (blood_by_level[levels] - blood) / contrast
    glow = _glow(image - drift - 1, pool, wall, spacing_mm)
    return Signal(
        spacing_mm=spacing_mm,
        wall=wall,
        inside=inside,
        near_inside=near_inside,
        pool=pool,
        image=image,
        drift=drift,
        glow=glow,
        levels=levels[wall],
        purity=purity * (1 - _blood_in_layers((image - glow)[wall], inside, wall, spacing_mm)) ** 2,
        smooth=(smooth - remote) / contrast,
        noise=max(sd / contrast, _LEAST_NOISE),
        remote=remote,
        blood=blood,
    )


def purity_of(wall: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    return (2 * blurred(wall, spacing_mm, _BORDER_BLUR_MM)[wall] - 1).clip(0.01)


def mean_in_wall(
    values: np.ndarray, weights: np.ndarray, wall: np.ndarray, spacing_mm: np.ndarray, sd_mm: float
) -> np.ndarray:
    """A weighted Gaussian mean of the wall's voxels, into which nothing leaks from outside."""
    total, weight = (blurred(filled(wall, each), spacing_mm, sd_mm)[wall] for each in (values * weights, weights))
    return total / weight


def _glow(lift: np.ndarray, pool: np.ndarray, wall: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """Blood is even, so a smooth `lift` in it goes on into the wall. Dark papillary muscles count little."""
    weights = pool * np.exp(-0.5 * (lift / np.where(lift < 0, *_LIKE_BLOOD)).clip(-10, 10) ** 2)
    sd = np.where(in_plane(spacing_mm), _GLOW_MM, 2 * _GLOW_MM) / spacing_mm
    total, weight = (
        scipy.ndimage.gaussian_filter(one, sd, mode="constant", truncate=3) for one in (weights * lift, weights)
    )
    glow = total / (weight + 0.01 * weight.max())
    return glow - np.median(glow[wall])


def _blood_in_layers(values: np.ndarray, inside: np.ndarray, wall: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """A layer of the wall that is bright nearly all round holds blood, as when the pool was drawn too small."""
    depth_mm = scipy.ndimage.distance_transform_edt(~inside, steps_in_plane_mm(spacing_mm))[wall]
    healthy = percentile_by_level(values, np.rint(depth_mm / _LAYER_MM).clip(0, 4).astype(int), _HEALTHY_PERCENTILE)
    return (healthy - healthy.min()).clip(0, 0.9)


def _without_spikes(image: np.ndarray, heart: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """Voxels of the heart that lie far beyond its range of brightness take the median of those around them."""
    low, high = np.percentile(image[heart], [1, 99])
    spikes = np.argwhere(heart & (np.abs(image - (low + high) / 2) > high - low))
    around = spikes[:, None] + np.argwhere(np.ones(np.where(in_plane(spacing_mm), 3, 1))) - in_plane(spacing_mm)
    cleaned = image.astype(float)
    cleaned[tuple(spikes.T)] = np.median(image.take(np.ravel_multi_index(tuple(around.T), image.shape, "clip")), axis=0)
    return cleaned
