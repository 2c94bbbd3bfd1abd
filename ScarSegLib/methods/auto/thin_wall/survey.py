"""A thin-walled chamber's scan, measured against its own blood."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from ....anatomy.blood import blood_pool, cavity_of, fit_blood
from ....anatomy.coarse import CoarseGrid, local_mean, nearest_values
from ....anatomy.outline import DENOISING_MM, FEWEST_POINTS, Outline, blood_likeness, climb, edge_fit
from ....anatomy.prepare import PreparedCase
from ....errors import NotAssessable
from ....numerics.robust import robust_sd

_BLOTCH_MM = 4.0
_NOISE_WEIGHT, _FLOW_WEIGHT = 0.4, 1.8  # pooling along the wall averages noise away, but not blotches
_LOCAL_BLOOD_MM = 6.0
_LEAST_SD = 0.02  # of the span; in a very clean scan, not every ripple is scar
_SPIKE_SD = 6.0
_BEYOND_MM = np.arange(1.0, 6.0)
_THIN_MM, _ENHANCING_ML, _RIPPLE_SD = 2.0, 1.0, 2.0


@dataclass(frozen=True, eq=False)
class Survey:
    """`brightness` is each voxel's height above the blood near it, and `span` is blood's above the darkest tissue.

    Both are in units of `blood_sd`: how much blood itself varies at the scale of a small lesion, by noise and by flow.
    `offset_mm` is the move, along the array's axes, after which the cavity fits the scan best, and `fit` is how well.
    `fit_lost` is the share of that which the cavity lacks where it lies.
    """

    prepared: PreparedCase
    cavity: np.ndarray
    pool: np.ndarray
    outline: Outline
    brightness: np.ndarray
    blood: float
    blood_sd: float
    span: float
    offset_mm: np.ndarray
    fit: float
    fit_lost: float

    @property
    def misplaced_mm(self) -> float:
        return float(np.linalg.norm(self.offset_mm))

    @property
    def dark(self) -> float:
        """Below this brightness, a voxel is muscle or lung rather than noisy blood."""
        return -max(0.3 * self.span, 4)

    @property
    def like_blood(self) -> float:
        """How far from 0 the brightness of blood in a neighbouring chamber may be."""
        return max(0.2 * self.span, 2)

    @cached_property
    def enhancement(self) -> float:
        """By what share of the span the brightest thin tissue in view outshines the ripples of the blood."""
        grid = CoarseGrid(self.pool.shape, self.prepared.spacing_mm, DENOISING_MM)
        cells = grid.to_cells(self.brightness)
        thin = cells - scipy.ndimage.gaussian_filter(cells, _THIN_MM / grid.step_mm).clip(0)
        brightest = np.quantile(thin, max(1 - 1000 * _ENHANCING_ML / (thin.size * grid.step_mm.prod()), 0))
        pool = grid.to_cells(self.pool)
        return float(brightest - _RIPPLE_SD * robust_sd(thin[pool > 0.9 * pool.max()])) / self.span

    def brightness_at(self, points_mm: np.ndarray) -> np.ndarray:
        return nearest_values(self.brightness, self.prepared.spacing_mm, points_mm)


def survey_scan(prepared: PreparedCase) -> Survey:
    spacing_mm, cavity = prepared.spacing_mm, cavity_of(prepared)
    pool, outline = blood_pool(cavity, spacing_mm), Outline(cavity, spacing_mm)
    if len(outline.normals) < FEWEST_POINTS:
        raise NotAssessable("The blood pool is too small or too thin to have a wall that can be examined.")
    blood = float(np.median(prepared.image[pool]))
    above = prepared.image - np.float32(blood)
    spread = robust_sd(above[pool])
    span = -float(np.percentile(nearest_values(above, spacing_mm, outline.at_depth(_BEYOND_MM)), 2))
    _flatten_spikes(above, _SPIKE_SD * spread, abs(span))

    typical = pool & (np.abs(above) <= 3 * spread)  # not trabeculae, valves or scar
    unevenness = _unevenness(above, typical, spacing_mm)
    above -= local_mean(above, typical, spacing_mm, _LOCAL_BLOOD_MM)
    noise = robust_sd(above[pool])
    blood_sd = max(float(np.hypot(_NOISE_WEIGHT * noise, _FLOW_WEIGHT * unevenness)), _LEAST_SD * abs(span))
    if blood_sd == 0:
        raise NotAssessable("The image is blank in and round the blood pool.")
    above /= blood_sd
    offset = _best_offset(above, span / blood_sd, outline, spacing_mm)
    return Survey(prepared, cavity, pool, outline, above, blood, blood_sd, span / blood_sd, *offset)


def _flatten_spikes(above: np.ndarray, jump: float, span: float) -> None:
    """A voxel far outside the range of its neighbours, bar one, is no tissue and takes their median."""
    suspects = np.argwhere((above > max(jump, span / 2)) | (above < -span - jump))
    around = suspects + np.vstack([np.eye(3), -np.eye(3)])[:, None]
    neighbours, own = np.sort(nearest_values(above, np.ones(3), around), axis=0), above[tuple(suspects.T)]
    spike = (own > neighbours[-2] + jump) | (own < neighbours[1] - jump)
    above[tuple(suspects[spike].T)] = neighbours[2:4, spike].mean(axis=0)


def _unevenness(above: np.ndarray, blood: np.ndarray, spacing_mm: np.ndarray) -> float:
    """The SD of blood's blotches, which come from flow and ghosting. The coil's steady trend does not count."""
    grid = CoarseGrid(above.shape, spacing_mm, _BLOTCH_MM)
    share = grid.to_cells(blood)
    return fit_blood(grid.to_cells(above * blood) / share.clip(1e-6), share > share.max() / 2).sd


def _best_offset(
    brightness: np.ndarray, span: float, outline: Outline, spacing_mm: np.ndarray
) -> tuple[np.ndarray, float, float]:
    grid = CoarseGrid(brightness.shape, spacing_mm, DENOISING_MM)
    likeness, probes_mm = blood_likeness(grid.to_cells(brightness), max(span, 2)), outline.probes_mm() - grid.first_mm

    def fit(offset_mm: np.ndarray) -> float:
        return edge_fit(nearest_values(likeness, grid.step_mm, probes_mm + offset_mm), spacing_mm)

    offset_mm = climb(fit, np.zeros(3), (1.0,))
    best = fit(offset_mm)
    return offset_mm, best, min((best - fit(np.zeros(3))) / max(best, 1e-6), 1)
