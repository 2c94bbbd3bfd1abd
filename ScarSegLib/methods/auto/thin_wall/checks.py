"""Scans of a thin-walled chamber from which no number could be trusted. Levels are shares of the survey's span."""

import numpy as np
import scipy

from ....anatomy.coarse import CoarseGrid
from ....case.chambers import LEFT_ATRIUM
from ....errors import NotAssessable
from ....image.grid import stack_axis
from ....numerics.robust import robust_sd
from .survey import Survey

_LEAST_SPAN_SD = 2.2
_DARK_BLOOD = 0.9
_DIFFUSE_SD = 2.5  # three quarters of the wall are this far above blood
_EVEN = 0.45
_LEAST_ENHANCEMENT = 0.06
_LEAST_FIT = 0.19
_FARTHEST_OFF_MM = 6.0
_USUAL_SPAN_SD = 8.0  # where blood is dim, ordinary scar is many spans brighter, so artefacts are judged by this
_FLARE, _FLARE_IN_POOL, _FLARE_ML = 6.0, 1.0, 0.05
_VOID, _VOID_SD, _VOID_ML = 0.6, 7.0, 0.1
_BLACK, _NULLED, _GREY = -0.72, -0.58, -0.35
_DARK_SEPTUM = 0.25  # of the way from blood to lung, which a phase-sensitive scan shows far below muscle
_CINE_NOISE, _CINE_LUNG = 0.07, -1.15
_CONVEX = 0.95
_PAST_THICK_WALL_MM = np.arange(5.0, 17.0)
_FACING_NO_BLOOD = 25  # per cent of the outline, at least; the rest may face other chambers

_DIFFUSE = (
    "Most of the wall is brighter than blood, so there is no healthy wall to compare with. The enhancement is "
    "diffuse, or the nulling failed."
)
_WRONG_MASK = "The mask may be of another patient or another scan, or may need to be aligned."
_DEVICE = "A wire or device artefact is likely, and its bright rim cannot be told from scar."


def check_assessable(survey: Survey) -> None:
    """Raise `NotAssessable` with the first reason that applies. One fault can mimic another, so the order matters."""
    _check_enhancement(survey)
    _check_mask(survey)
    grid = CoarseGrid(survey.pool.shape, survey.prepared.spacing_mm, 1.5)
    cells, cell_ml = grid.to_cells(survey.brightness), float(grid.step_mm.prod()) / 1000
    deep_blood = cells[grid.to_cells(survey.pool) > 0.9]
    _check_flare(survey, deep_blood, cell_ml)
    if survey.prepared.case.chamber == LEFT_ATRIUM:
        _check_atrial_wall(survey)
        has_void = np.count_nonzero(deep_blood < -max(_VOID * survey.span, _VOID_SD)) * cell_ml > _VOID_ML
    else:
        lung = float(np.percentile(cells, 1)) / survey.span
        _check_ventricular_wall(survey, lung)
        _check_sequence(survey, lung)
        # Papillary muscles are dark too, but vanish in a wide blur.
        wide = CoarseGrid(survey.pool.shape, survey.prepared.spacing_mm, 5.0)
        has_void = wide.to_cells(survey.brightness * survey.pool).min() < -_VOID * survey.span
    if has_void:
        raise NotAssessable(
            f"The blood pool holds a dark void. {_DEVICE} If there is no device, check that the mask covers only blood."
        )


def check_not_even(wall_above_blood: np.ndarray) -> None:
    """Of an atrium's wall, once that has been read. Scar is patchy, and leaves some wall that is like blood."""
    dim, bright = np.percentile(wall_above_blood, [25, 75])
    if dim > _EVEN * bright:
        raise NotAssessable(_DIFFUSE)


def _check_enhancement(survey: Survey) -> None:
    is_diffuse = np.percentile(survey.brightness_at(survey.outline.at_depth(1)), 25) > _DIFFUSE_SD
    if survey.span < _LEAST_SPAN_SD or _level_at(survey, 7 if is_diffuse else 5) > _DARK_BLOOD:
        raise NotAssessable(
            "The blood pool is no brighter than the tissue round it. The inversion time may have nulled the blood, the "
            "scan may not be bright-blood LGE, or the mask may not belong to it."
        )
    if is_diffuse:
        raise NotAssessable(_DIFFUSE)


def _check_mask(survey: Survey) -> None:
    if survey.fit < _LEAST_FIT:
        raise NotAssessable(
            f"The blood pool's outline follows no edge in the scan. {_WRONG_MASK} Otherwise the wall was not nulled."
        )
    if survey.misplaced_mm > _FARTHEST_OFF_MM:
        raise NotAssessable(f"The mask lies about {survey.misplaced_mm:.0f} mm from the blood pool. {_WRONG_MASK}")


def _check_flare(survey: Survey, deep_blood: np.ndarray, cell_ml: float) -> None:
    """Metal leaves a void, and piles the displaced signal up beside it."""
    prepared, span = survey.prepared, max(survey.span, _USUAL_SPAN_SD)
    anywhere = np.count_nonzero(survey.brightness[prepared.wall | survey.cavity] > _FLARE * span)
    in_pool = np.count_nonzero(deep_blood > _FLARE_IN_POOL * span)
    if max(anywhere * prepared.case.scan_grid.voxel_ml, in_pool * cell_ml) > _FLARE_ML:
        raise NotAssessable(f"Part of the chamber is far brighter than scar can be. {_DEVICE}")


def _check_atrial_wall(survey: Survey) -> None:
    """An atrium's wall is too thin to be nulled. Thick slices blur the left ventricle's, so less will do there."""
    if max(_level_at(survey, 2), _level_at(survey, 3)) < (_GREY if _in_stack(survey) else _NULLED):
        raise NotAssessable(
            "The wall is thick and dark, unlike an atrium's in LGE. The mask may be of a ventricle, or the scan may be "
            "an angiogram or a cine scan."
        )
    if survey.enhancement < _LEAST_ENHANCEMENT:
        raise NotAssessable(
            "No wall in the scan enhances, not even the aorta's, so scar would not show. The scan may have been taken "
            "too soon after the contrast agent, be too noisy, or not be LGE."
        )


def _check_ventricular_wall(survey: Survey, lung: float) -> None:
    level = {depth_mm: _level_at(survey, depth_mm) for depth_mm in (1, 2, 3, 5, 7)}
    if max(level[3], level[5], level[7]) < _GREY / 2 and _is_round_and_convex(survey):
        raise NotAssessable(
            "The chamber is round and its wall is thick all the way round. The mask may be of the left ventricle."
        )
    if _in_stack(survey):  # thick slices blur the free wall away, so only the septum can show the nulling
        is_grey = min(_level_at(survey, depth_mm, 15) for depth_mm in (3, 5)) > _DARK_SEPTUM * lung
    else:  # blur can make a thin nulled wall grey, but not brighter than the tissue beyond it
        is_grey = min(level[1], level[2], level[3]) > _GREY or level[2] > max(_NULLED, level[7] + 0.1)
    if is_grey:
        raise NotAssessable(
            "The wall is not dark, as a ventricle's is in LGE. The nulling may have failed, the enhancement may be "
            "diffuse, or the mask may be of an atrium."
        )


def _check_sequence(survey: Survey, lung: float) -> None:
    """A ventricle's wall is dark in other bright-blood scans too, so they are told by what else they show."""
    beyond = survey.brightness_at(survey.outline.at_depth(_PAST_THICK_WALL_MM)) / survey.span
    brightest_layer = np.max(beyond[:-1] + beyond[1:], axis=0) / 2
    if np.percentile(brightest_layer, _FACING_NO_BLOOD) < _BLACK:
        raise NotAssessable("The scan does not look like LGE: nothing but blood has any signal, as in an angiogram.")
    is_clean = robust_sd(survey.brightness[survey.pool]) < _CINE_NOISE * survey.span
    # A phase-sensitive LGE stack is as clean, and its muscle as grey.
    if is_clean and lung < _CINE_LUNG and not _in_stack(survey):
        raise NotAssessable("The scan does not look like LGE: its muscle is grey and free of noise, as in a cine scan.")


def _in_stack(survey: Survey) -> bool:
    return stack_axis(survey.prepared.spacing_mm) is not None


def _level_at(survey: Survey, depth_mm: float, percentile: float = 50) -> float:
    """The level at that depth outside the cavity: 0 at blood and -1 at the darkest tissue."""
    points_mm = survey.outline.at_depth(depth_mm) + survey.offset_mm
    return float(np.percentile(survey.brightness_at(points_mm), percentile)) / max(survey.span, 1e-6)


def _is_round_and_convex(survey: Survey) -> bool:
    points_mm = survey.outline.points_mm
    short, middle, long = np.sqrt(np.linalg.eigvalsh(np.cov(points_mm.T)).clip(1e-9))
    if short < 1 or max(short / middle, middle / long) < 0.8:
        return False
    cavity_mm3 = np.count_nonzero(survey.cavity) * survey.prepared.spacing_mm.prod()
    return bool(cavity_mm3 > _CONVEX * scipy.spatial.ConvexHull(points_mm).volume)
