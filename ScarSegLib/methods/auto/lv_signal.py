"""The left ventricle's image on its own scale: 0 at remote muscle and 1 at blood."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...anatomy.prepare import PreparedCase
from ...anatomy.reference import blood_pool, cavity_of, fit_blood, robust_sd
from ...anatomy.shapes import stack_axis
from ...anatomy.slices import blurred, percentile_by_slice, slice_numbers
from ...errors import NotAssessable
from ...volume import enclosed_by

_BORDER_BLUR_MM = 1.5
_SMOOTHING_MM = 1.0
_REMOTE_PERCENTILE = 25
MOST_NOISE = 0.7
_LEAST_NOISE = 0.05  # in a very clean scan, not every ripple is significant


@dataclass(frozen=True, eq=False)
class Signal:
    """`image`, `drift` and the masks cover the crop. `purity` and `smooth` hold one value for each voxel of `wall`."""

    spacing_mm: np.ndarray
    wall: np.ndarray
    inside: np.ndarray  # all that the wall surrounds
    near_inside: np.ndarray  # `inside`, blurred
    pool: np.ndarray  # blood away from the wall
    image: np.ndarray
    drift: np.ndarray  # how far the coil and each slice's gain move blood from 1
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
        return _on_crop(values, self.wall)


def measure_signal(prepared: PreparedCase) -> Signal:
    image, wall, spacing_mm = prepared.image.astype(float), prepared.wall, prepared.spacing_mm
    pool = blood_pool(cavity_of(prepared), spacing_mm)
    blood = float(np.median(image[pool]))
    level, sd = _blood_level(image, pool, spacing_mm, blood)
    purity = (2 * blurred(wall, spacing_mm, _BORDER_BLUR_MM)[wall] - 1).clip(0.01)
    weights = _on_crop(purity, wall)
    tamed = image.clip(*np.percentile(image[wall], [0.5, 99.5]))
    smooth = (
        blurred(tamed * weights, spacing_mm, _SMOOTHING_MM)[wall] / blurred(weights, spacing_mm, _SMOOTHING_MM)[wall]
    )
    remote = float(np.percentile(smooth, _REMOTE_PERCENTILE))
    contrast = blood - remote
    if MOST_NOISE * contrast <= sd:
        raise NotAssessable(
            "The blood pool is not clearly brighter than the wall. The automatic method cannot judge this scan: it may "
            "not be bright-blood LGE, the muscle may be not nulled or enhanced throughout, or the masks may be of "
            "another scan."
        )
    inside = prepared.cavity | enclosed_by(wall)
    return Signal(
        spacing_mm=spacing_mm,
        wall=wall,
        inside=inside,
        near_inside=blurred(inside, spacing_mm, _BORDER_BLUR_MM),
        pool=pool,
        image=(image - remote) / contrast,
        drift=(level - blood) / contrast,
        purity=purity,
        smooth=(smooth - remote) / contrast,
        noise=max(sd / contrast, _LEAST_NOISE),
        remote=remote,
        blood=blood,
    )


def _blood_level(image: np.ndarray, pool: np.ndarray, spacing_mm: np.ndarray, blood: float) -> tuple[np.ndarray, float]:
    """What blood would measure at each voxel, and its SD: a trend through a 3D scan, or a level for each slice.

    Within a slice, papillary muscles tilt a trend more than the coil does.
    """
    axis = stack_axis(spacing_mm)
    if axis is None:
        trend = fit_blood(image - blood, pool)
        return blood + trend.level.astype(float), trend.sd
    slices = slice_numbers(pool, spacing_mm)
    levels = np.full(image.shape[axis], blood)
    levels[slices] = percentile_by_slice(image[pool], slices, 50)
    level = np.broadcast_to(np.expand_dims(levels, tuple({0, 1, 2} - {axis})), image.shape)
    return level, robust_sd(image[pool] - levels[slices])


def _on_crop(values: np.ndarray, wall: np.ndarray) -> np.ndarray:
    crop = np.zeros(wall.shape, values.dtype)
    crop[wall] = values
    return crop
