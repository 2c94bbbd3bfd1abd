"""Slips in masks that would otherwise change the answer."""

import numpy as np
import scipy

from ..image.grid import stack_axis
from ..image.volume import Volume
from .finder.opinion import opinion_of
from .finder.parts import Matter
from .slices import in_plane

_SPECK_ML = 0.1
_SMALLEST_HOLE_ML = 0.2


def without_specks(mask: np.ndarray, voxel_ml: float) -> np.ndarray:
    pieces, count = scipy.ndimage.label(mask, np.ones((3, 3, 3)))
    if count < 2:
        return mask
    sizes = np.bincount(pieces[mask])
    return mask & (sizes >= min(_SPECK_ML / voxel_ml, int(sizes.max())))[pieces]


def scar_cut_out(image: Volume, cavity: np.ndarray, wall: np.ndarray, wall_mm: float) -> np.ndarray:
    """Scar in a left ventricle's holes and gaps. Segment Editor takes an infarct's own segment out of the wall's."""
    least = _SMALLEST_HOLE_ML / image.grid.voxel_ml
    gaps = _gaps(cavity, wall, image.grid.spacing_mm, wall_mm)
    if np.count_nonzero(gaps) < least:
        return np.zeros_like(wall)
    opinion = opinion_of(image, cavity, wall | gaps)
    scar = opinion[Matter.SCAR] + opinion[Matter.NO_REFLOW]
    gaps &= scar + opinion[Matter.MUSCLE] > 0.5
    pieces = scipy.ndimage.label(gaps)[0]
    sizes, scarred = (np.bincount(pieces[gaps], weights, minlength=1) for weights in (None, scar[gaps]))
    return gaps & (scarred > np.maximum(sizes / 3, least))[pieces]


def _gaps(cavity: np.ndarray, wall: np.ndarray, spacing_mm: np.ndarray, wall_mm: float) -> np.ndarray:
    """What the masks shut in, and where a wall would lie beyond blood that has none."""
    heart, joined = cavity | wall, in_plane(spacing_mm)
    faces = scipy.ndimage.generate_binary_structure(3, 1)
    if (axis := stack_axis(spacing_mm)) is not None:
        np.moveaxis(faces, axis, 0)[[0, 2]] = False
    closed = scipy.ndimage.binary_fill_holes(heart, faces)
    bare = cavity & scipy.ndimage.binary_dilation(~closed, faces)
    if bare.any():
        steps_mm = np.where(joined, spacing_mm, 1e3)
        distance_mm, nearest = scipy.ndimage.distance_transform_edt(~cavity, steps_mm, return_indices=True)
        closed |= bare[tuple(nearest)] & (distance_mm <= wall_mm + 1)
        closed = scipy.ndimage.binary_fill_holes(closed, faces)
    return closed & ~heart
