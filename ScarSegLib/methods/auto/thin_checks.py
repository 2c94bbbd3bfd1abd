"""Scans of a thin-walled chamber from which no number could be trusted. Levels are shares of the survey's span."""

from __future__ import annotations

import numpy as np

from ...anatomy.coarse import CoarseGrid
from ...anatomy.shapes import stack_axis
from ...chambers import LEFT_ATRIUM
from ...errors import NotAssessable
from .thin_survey import Survey

_LEAST_SPAN_SD = 2.5
_DARK_BLOOD = 0.8
_DIFFUSE_SD = 3.0  # three quarters of the wall are this far above blood
_FARTHEST_OFF_MM = 6.0
_NO_FIT, _POOR_FIT = 0.11, 0.2
_DARK_IN_ATRIUM, _DARK_IN_VENTRICLE = 0.01, 0.1  # shares of the pool; only a ventricle has trabeculae
_FLARE, _FLARE_IN_POOL = 6.0, 1.2
_VOID, _VOID_SD = 0.6, 7.0
_ATRIAL_VOID_ML, _VENTRICULAR_VOID_ML = 0.1, 0.3
_NULLED, _NOT_NULLED = -0.62, -0.35
_CONVEX = 0.95

_WRONG_MASK = "The mask may be of another patient or another scan, or may need to be aligned."
_DEVICE = "A wire or device artefact is likely, and its bright rim cannot be told from scar."


def check_assessable(survey: Survey) -> None:
    """Raise `NotAssessable` with the first reason that applies. One fault can mimic another, so the order matters."""
    is_atrium = survey.prepared.case.chamber == LEFT_ATRIUM
    _check_enhancement(survey)
    grid = CoarseGrid(survey.pool.shape, survey.prepared.spacing_mm, 1.5)
    level, pool_share = grid.to_cells(survey.brightness) / survey.span, grid.to_cells(survey.pool)
    _check_mask(survey, level[pool_share > pool_share.max() / 2], is_atrium)
    _check_artefacts(survey, level[pool_share > 0.9], float(grid.step_mm.prod()) / 1000, is_atrium)
    (_check_atrial_wall if is_atrium else _check_ventricular_wall)(survey)


def _check_enhancement(survey: Survey) -> None:
    if survey.span < _LEAST_SPAN_SD or min(_level_at(survey, 2), _level_at(survey, 5)) > _DARK_BLOOD:
        raise NotAssessable(
            "The blood pool is no brighter than the tissue round it. The inversion time may have nulled the blood, the "
            "scan may not be bright-blood LGE, or the mask may not belong to it."
        )
    if np.percentile(survey.brightness_at(survey.outline.at_depth(1)), 25) > _DIFFUSE_SD:
        raise NotAssessable(
            "Most of the wall is brighter than blood, so there is no healthy wall to compare with. The enhancement is "
            "diffuse, or the nulling failed."
        )


def _check_mask(survey: Survey, pool_levels: np.ndarray, is_atrium: bool) -> None:
    dark_share = np.mean(pool_levels < -0.5)
    too_dark = dark_share > (_DARK_IN_ATRIUM if is_atrium else _DARK_IN_VENTRICLE)
    if survey.fit < (_POOR_FIT if too_dark else _NO_FIT):
        raise NotAssessable(
            f"The blood pool's outline follows no edge in the scan. {_WRONG_MASK} Otherwise the wall was not nulled."
        )
    if survey.misplaced_mm > _FARTHEST_OFF_MM:
        raise NotAssessable(f"The mask lies about {survey.misplaced_mm:.0f} mm from the blood pool. {_WRONG_MASK}")


def _check_artefacts(survey: Survey, deep_levels: np.ndarray, cell_ml: float, is_atrium: bool) -> None:
    """Metal leaves a void, and piles the displaced signal up beside it."""
    prepared = survey.prepared
    flare = np.count_nonzero(survey.brightness[prepared.wall | survey.cavity] > _FLARE * survey.span)
    flare_in_pool = np.count_nonzero(deep_levels > max(_FLARE_IN_POOL, _VOID_SD / survey.span))
    if max(flare * prepared.case.scan_grid.voxel_ml, flare_in_pool * cell_ml) > 0.05:
        raise NotAssessable(f"Part of the chamber is far brighter than scar can be. {_DEVICE}")
    if is_atrium:
        has_void = np.count_nonzero(deep_levels < -max(_VOID, _VOID_SD / survey.span)) * cell_ml > _ATRIAL_VOID_ML
    else:  # papillary muscles are dark too, but vanish in a wide blur
        grid = CoarseGrid(survey.pool.shape, prepared.spacing_mm, 5.0)
        levels = grid.to_cells(survey.brightness * survey.pool) / survey.span
        has_void = levels.min() < -_VOID
    if has_void:
        raise NotAssessable(
            f"The blood pool holds a dark void. {_DEVICE} If there is no device, check that the mask covers only blood."
        )


def _check_atrial_wall(survey: Survey) -> None:
    """An atrium's wall is too thin to be nulled. Thick slices blur the left ventricle's, so less will do there."""
    in_stack = stack_axis(survey.prepared.spacing_mm) is not None
    if max(_level_at(survey, 2), _level_at(survey, 3)) < (_NOT_NULLED if in_stack else _NULLED):
        raise NotAssessable(
            "The wall is thick and dark, unlike an atrium's. The mask may be of a ventricle, or the scan may be an "
            "angiogram rather than LGE."
        )


def _check_ventricular_wall(survey: Survey) -> None:
    if max(_level_at(survey, depth_mm) for depth_mm in (3, 5, 7)) < _NOT_NULLED / 2 and _is_round_and_convex(survey):
        raise NotAssessable(
            "The chamber is round and its wall is thick all the way round. The mask may be of the left ventricle."
        )
    if min(_level_at(survey, depth_mm) for depth_mm in (1, 2, 3)) > _NOT_NULLED:
        raise NotAssessable(
            "The wall is not dark, as a ventricle's is in LGE. The nulling may have failed, the enhancement may be "
            "diffuse, or the mask may be of an atrium."
        )


def _level_at(survey: Survey, depth_mm: float) -> float:
    """The median at that depth outside the cavity: 0 at blood and -1 at the darkest tissue."""
    points_mm = survey.outline.at_depth(depth_mm) + survey.offset_mm
    return float(np.median(survey.brightness_at(points_mm))) / max(survey.span, 1e-6)


def _is_round_and_convex(survey: Survey) -> bool:
    from scipy.spatial import ConvexHull

    points_mm = survey.outline.points_mm
    short, middle, long = np.sqrt(np.linalg.eigvalsh(np.cov(points_mm.T)).clip(1e-9))
    if short < 1 or max(short / middle, middle / long) < 0.8:
        return False
    cavity_mm3 = np.count_nonzero(survey.cavity) * survey.prepared.spacing_mm.prod()
    return bool(cavity_mm3 > _CONVEX * ConvexHull(points_mm).volume)
