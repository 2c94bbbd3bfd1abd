"""The left ventricle's wall, from its cavity out to the edge that the image shows.

The epicardium is an edge that runs parallel to the cavity. Its usual distance is found over the whole heart first, and
may then vary only a little, so that the edge of a lesion is not taken for it.
"""

import numpy as np
import scipy

from ..image.grid import stack_axis
from .distance import distance_outside_mm
from .slices import blurred, slopes_per_mm, steps_in_plane_mm

_THICKNESS_RANGE_MM = (3.0, 15.0)
_USUAL_SD_MM = 5.0  # how firmly the usual thickness is expected
_SMOOTHING_MM = 0.8
_STEEP_PER_MM = 0.2  # of blood's contrast; a steeper edge counts no more
_FALLING_EDGE = 0.5  # fat and blood are brighter than muscle, and only lung is darker
_EDGE_SD_MM = 1.5
_POOLING_MM = 6.0
_FAINT_EDGE = 0.08  # where there is less, the thickness tends to the heart's own


def wall_to_epicardium(
    image: np.ndarray, cavity: np.ndarray, allowed: np.ndarray, spacing_mm: np.ndarray, usual_mm: float
) -> tuple[np.ndarray, float] | None:
    """The wall within `allowed` and its mean thickness, or None if the image shows no muscle darker than blood."""
    distance_mm = _distance_mm(cavity, spacing_mm)
    band = allowed & (distance_mm > _THICKNESS_RANGE_MM[0]) & (distance_mm < _THICKNESS_RANGE_MM[1])
    beside = image[allowed & ~cavity & (distance_mm < usual_mm)]
    if not band.any() or not beside.size:
        return None
    blood, muscle = float(np.median(image[cavity])), float(np.percentile(beside, 25))
    if muscle >= np.percentile(image[cavity], 15):
        return None
    edges = band * _edges((image.astype(float) - muscle) / (blood - muscle), distance_mm, spacing_mm)
    hearts_mm = _commonest_distance_mm(edges[band], distance_mm[band], usual_mm)

    thickness_mm = np.full(image.shape, hearts_mm)
    for _ in range(2):
        votes = edges * _bell(distance_mm - thickness_mm, _EDGE_SD_MM)
        pull_mm = blurred(votes * (distance_mm - hearts_mm), spacing_mm, _POOLING_MM)
        thickness_mm = hearts_mm + pull_mm / (blurred(votes, spacing_mm, _POOLING_MM) + _FAINT_EDGE)
    wall = allowed & ~cavity & (distance_mm < thickness_mm)
    return (wall, round(float(thickness_mm[wall].mean()), 1)) if wall.any() else None


def _distance_mm(cavity: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    reach_mm = _THICKNESS_RANGE_MM[1] + 2
    if stack_axis(spacing_mm) is None:
        return distance_outside_mm(cavity, spacing_mm, reach_mm).astype(float)
    between_centres_mm = scipy.ndimage.distance_transform_edt(~cavity, steps_in_plane_mm(spacing_mm))
    return (between_centres_mm - spacing_mm.min() / 2).clip(0, reach_mm)


def _edges(image: np.ndarray, distance_mm: np.ndarray, spacing_mm: np.ndarray) -> np.ndarray:
    """From 0 to 1, how clearly the image changes on the way out."""
    smooth = blurred(image.clip(-1, 1.5), spacing_mm, _SMOOTHING_MM)
    rise = np.sum(slopes_per_mm(smooth, spacing_mm) * slopes_per_mm(distance_mm, spacing_mm), axis=0)
    return np.abs(rise / _STEEP_PER_MM).clip(max=1) * np.where(rise > 0, 1, _FALLING_EDGE)


def _commonest_distance_mm(edges: np.ndarray, distance_mm: np.ndarray, usual_mm: float) -> float:
    step_mm = 0.1
    bins = np.rint(distance_mm / step_mm).astype(int)
    total, count = (
        scipy.ndimage.gaussian_filter1d(np.bincount(bins, weights), 1 / step_mm, mode="constant")
        for weights in (edges + 0.01, np.ones(len(bins)))
    )
    candidates_mm = np.arange(len(total)) * step_mm
    score = total / (count + 0.1 * count.max()) * _bell(candidates_mm - usual_mm, _USUAL_SD_MM)
    return float(candidates_mm[score.argmax()])


def _bell(offset_mm: np.ndarray, sd_mm: float) -> np.ndarray:
    return np.exp(-0.5 * (offset_mm / sd_mm) ** 2)
