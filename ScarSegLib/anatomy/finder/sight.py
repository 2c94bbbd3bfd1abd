"""What a network sees in a scan."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...image.grid import Grid
from ...image.volume import Volume
from ...numerics.resampling import resampled, rescaled
from ...numerics.unet import LEVELS, Weights, probabilities
from .networks import Network, normalised
from .parts import Part
from .upright import missing_voxels

_MIRRORS = [(), (1, 2), (0, 1), (0, 2)]


@dataclass(frozen=True, eq=False)
class Sight:
    """The share of each voxel that each part is thought to fill: [slice, row, column, part]. Beyond the scan, none."""

    shares: np.ndarray
    inside: np.ndarray
    grid: Grid

    def share(self, parts: Sequence[Part]) -> np.ndarray:
        return self.shares[..., parts].sum(axis=-1) * self.inside

    def share_on(self, grid: Grid, parts: Sequence[Part]) -> np.ndarray:
        return resampled(self.shares[..., parts].sum(axis=-1), self.grid, grid) * self.grid.covers(grid)


def look(scan: Volume, field: Grid, network: Network, weights: Weights, mirrored: bool = False) -> Sight:
    """A stack may lie any way up, so if `mirrored`, the answers for its mirror images are averaged."""
    image = normalised(*shown(scan, field), network)
    flips = _MIRRORS if mirrored and network.for_stacks else _MIRRORS[:1]
    shares = np.mean([np.flip(probabilities(np.flip(image, axes), weights), axes) for axes in flips], axis=0)
    grid = rescaled(field, np.array(network.block, float))
    return Sight(shares, scan.grid.covers(grid), grid)


def field_of_view(scan_grid: Grid, network: Network, around: Grid | None = None, margin_mm: float = 0) -> Grid:
    """The network's grid over an upright scan, or over part of it. A 3D scan is seen in the patient's axes."""
    if network.for_stacks:
        whole = rescaled(scan_grid, np.array([1, *(network.step_mm / scan_grid.spacing_mm[1:])]))
    else:
        whole = Grid.from_spacing((1, 1, 1), [network.step_mm] * 3)
        whole.affine[:, 3] = scan_grid.affine[:, 3]
        whole = whole.extended_over(scan_grid)
    box = list(whole.box_around([around or whole], margin_mm))
    for axis, side in enumerate(box):
        multiple = network.block[axis] ** LEVELS
        spare = -(side.stop - side.start) % multiple
        box[axis] = slice(side.start - spare // 2, side.stop + spare - spare // 2)
    if network.for_stacks:
        box[0] = slice(0, whole.shape[0])
    return whole.cropped(tuple(box))


def shown(scan: Volume, field: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The scan's grey values in a field of view, and where there are any."""
    part = scan.cropped(scan.grid.box_around([field], float(field.spacing_mm.max())))
    known = scan.grid.covers(field).astype(np.float32)
    voxels, missing = part.voxels, missing_voxels(part.voxels)
    if (sample := voxels[:, ::3, ::3][np.isfinite(voxels[:, ::3, ::3])]).size:  # a few spikes would set the contrast
        voxels = voxels.clip(*np.percentile(sample, [0.1, 99.9], method="nearest"))
    if missing is None:
        return resampled(voxels, part.grid, field), known
    present = resampled(~missing, part.grid, field)
    grey = resampled(np.where(missing, 0, voxels), part.grid, field)
    return grey / present.clip(0.5), known * (present > 0.5)
