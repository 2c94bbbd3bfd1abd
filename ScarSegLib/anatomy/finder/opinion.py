"""What each voxel of a left ventricle is, in the opinion of a network that is shown masks but need not believe them."""

import numpy as np

from ...image.arrays import bounding_box
from ...image.grid import Grid, stack_axis
from ...image.volume import Volume
from ...numerics.resampling import resampled, rescaled
from ..hollow import long_axis_of
from ..slices import blurred, slopes_per_mm
from .networks import MATTER, shipped_weights, standardised
from .parts import Matter
from .sight import field_of_view, mean_of_mirrors
from .upright import upright

_MARGIN_MM = 4.0
_STEP_3D_MM = 2.5  # between the short-axis slices that are cut from a 3D scan


def opinion_of(image: Volume, pool: np.ndarray, wall: np.ndarray) -> np.ndarray:
    """[matter, *shape]: the share of each voxel that each `Matter` fills."""
    grey, blood, muscle = (upright(Volume(voxels, image.grid)) for voxels in (image.voxels, pool, wall))
    grid = grey.grid
    heart = Volume(blood.voxels | muscle.voxels, grid)
    is_stack = stack_axis(grid.spacing_mm) is not None
    slices = _of_stack(heart) if is_stack else _across_long_axis(heart, muscle.voxels)
    field = field_of_view(slices, MATTER)
    known = grid.covers(field) & slices.covers(field)
    shown, *masks = (resampled(one.voxels, grid, field) * known for one in (grey, blood, muscle))
    images = np.stack([standardised(shown, known, masks[0] + masks[1]), *masks], axis=-1)
    shares, coarse = mean_of_mirrors(images, shipped_weights(MATTER)), rescaled(field, np.array(MATTER.block, float))
    seen = slices.covers(grid)
    on_scan = (np.where(seen, resampled(shares[..., one], coarse, grid), one == Matter.OTHER) for one in Matter)
    return np.array([Volume(share, grid).sampled_on(image.grid) for share in on_scan])


def _of_stack(heart: Volume) -> Grid:
    box = bounding_box(heart.voxels)
    return heart.grid.cropped((box[0], *heart.grid.box_around([heart.grid.cropped(box)], _MARGIN_MM)[1:]))


def _across_long_axis(heart: Volume, wall: np.ndarray) -> Grid:
    grid, spacing_mm = heart.grid, heart.grid.spacing_mm
    slopes = slopes_per_mm(blurred(heart.voxels & ~wall, spacing_mm, 2), spacing_mm)[:, wall]
    along = long_axis_of(slopes) if len(slopes) == 3 else np.eye(3)[np.argmin(grid.shape)]
    axes = grid.affine[:3, :3] / spacing_mm @ np.linalg.qr(np.column_stack([along, np.eye(3)]))[0]
    places_mm = grid.points_mm(heart.voxels) @ axes
    margin_mm, steps_mm = np.array([0, _MARGIN_MM, _MARGIN_MM]), np.array([_STEP_3D_MM, *[MATTER.step_mm] * 2])
    first_mm, last_mm = places_mm.min(axis=0) - margin_mm, places_mm.max(axis=0) + margin_mm
    shape = np.rint((last_mm - first_mm) / steps_mm).astype(int) + 1
    affine = np.eye(4)
    affine[:3, :3], affine[:3, 3] = axes * steps_mm, axes @ (first_mm + last_mm - (shape - 1) * steps_mm) / 2
    return Grid(tuple(shape.tolist()), affine)
