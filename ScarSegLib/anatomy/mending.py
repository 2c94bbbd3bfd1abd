"""Slips in masks that would otherwise change the answer."""

import numpy as np
import scipy

from ..case.case import Case
from .finder.opinion import opinion_of
from .hollow import without_dents
from .slices import faces_in_plane, steps_in_plane_mm

_SPECK_ML = 0.1
_SMALLEST_HOLE_ML = 0.2
_LEAST_SHARE = 1 / 3  # of a hole that must be bright, and that must look like wall


def without_specks(mask: np.ndarray, voxel_ml: float) -> np.ndarray:
    pieces, count = scipy.ndimage.label(mask, np.ones((3, 3, 3)))
    if count < 2:
        return mask
    sizes = np.bincount(pieces[mask])
    return mask & (sizes >= min(_SPECK_ML / voxel_ml, int(sizes.max())))[pieces]


def scar_cut_out(case: Case, cavity: np.ndarray, wall: np.ndarray) -> np.ndarray:
    """Scar in a left ventricle's holes and gaps. Segment Editor takes an infarct's own segment out of the wall's."""
    spacing_mm, least = case.grid.spacing_mm, _SMALLEST_HOLE_ML / case.grid.voxel_ml
    gaps = _gaps(cavity, wall, spacing_mm, case.wall_mm)
    if np.count_nonzero(gaps) >= least:
        gaps &= ~without_dents(cavity, spacing_mm)
    if np.count_nonzero(gaps) < least:
        return np.zeros_like(wall)
    opinion = opinion_of(case.surroundings, case.grid)
    pieces = scipy.ndimage.label(gaps)[0]
    is_bright = case.image > np.mean([np.median(case.image[mask]) for mask in (cavity, wall)])
    sizes, walled, bright = (np.bincount(pieces[gaps], one[gaps], 1) for one in (gaps, opinion.wall, is_bright))
    is_scar = (sizes >= least) & (np.minimum(walled, bright) > _LEAST_SHARE * sizes)
    is_shut_in = scipy.ndimage.binary_fill_holes(cavity | wall, faces_in_plane(spacing_mm))
    return gaps & is_scar[pieces] & (is_shut_in | (opinion.wall + opinion.pool > 0.1))


def _gaps(cavity: np.ndarray, wall: np.ndarray, spacing_mm: np.ndarray, wall_mm: float) -> np.ndarray:
    """What the masks shut in, and where a wall would lie beyond blood that has none."""
    heart, faces = cavity | wall, faces_in_plane(spacing_mm)
    closed = scipy.ndimage.binary_fill_holes(heart, faces)
    bare = cavity & scipy.ndimage.binary_dilation(~closed, faces)
    if bare.any():
        steps_mm = steps_in_plane_mm(spacing_mm)
        distance_mm, nearest = scipy.ndimage.distance_transform_edt(~cavity, steps_mm, return_indices=True)
        closed |= bare[tuple(nearest)] & (distance_mm <= wall_mm + 1)
        closed = scipy.ndimage.binary_fill_holes(closed, faces)
    return closed & ~heart
