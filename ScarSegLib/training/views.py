"""Random views of a volume: turned, stretched and bent."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch.nn import functional

from ..image.grid import Grid
from .device import on_device

_KNOTS = 6  # across a view; it is bent between them


def rotation(rng: np.random.Generator, degrees: float | Sequence[float]) -> np.ndarray:
    """About each axis by a normal angle with that SD."""
    return Rotation.from_rotvec(np.radians(degrees) * rng.standard_normal(3)).as_matrix()


def any_way_up(rng: np.random.Generator) -> np.ndarray:
    """Turns or mirrors a stack within its slices, and may reverse their order."""
    angle = rng.uniform(0, 2 * np.pi)
    turn = np.array([[1, 0, 0], [0, np.cos(angle), -np.sin(angle)], [0, np.sin(angle), np.cos(angle)]])
    return turn * rng.choice([-1, 1], 3)


def knots_mm(planes_mm: np.ndarray, sides_mm: Sequence[float] | np.ndarray) -> np.ndarray:
    """[plane, row, column, axis]: a few points across each plane of a view, measured from its middle."""
    rows, columns = (np.linspace(-side / 2, side / 2, _KNOTS) for side in sides_mm)
    return np.stack(np.meshgrid(planes_mm, rows, columns, indexing="ij"), axis=-1)


def positions(points_mm: np.ndarray, grid: Grid, shape: Sequence[int]) -> torch.Tensor:
    """From knots in LPS to where in the grid each voxel of a view lies, in PyTorch's terms."""
    relative = ((2 * grid.indices_at(points_mm) + 1) / grid.shape - 1)[..., ::-1]
    knots = on_device(np.moveaxis(relative.reshape(-1, *relative.shape[-4:]), -1, 1))
    return functional.interpolate(knots, tuple(shape), mode="trilinear", align_corners=True).movedim(1, -1)


def nearest_voxels(where: torch.Tensor, grid: Grid) -> torch.Tensor:
    """The flat index of the voxel at each of those positions. Beyond the grid, its edge goes on."""
    columns, rows, planes = (
        ((axis + 1) * (size / 2)).clamp_(0, size - 1).int()
        for axis, size in zip(where.unbind(-1), grid.shape[::-1], strict=True)
    )
    return ((planes * grid.shape[1] + rows) * grid.shape[2] + columns).long()


def sampled(channels: torch.Tensor, where: torch.Tensor, mode: str = "bilinear") -> torch.Tensor:
    """[channel, slice, row, column] at one view's positions."""
    return functional.grid_sample(channels.float()[None], where[None], mode, align_corners=False)[0]
