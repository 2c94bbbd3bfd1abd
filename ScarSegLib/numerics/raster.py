"""Which triangle each pixel sees, without a graphics card."""

from typing import NamedTuple

import numpy as np


class Raster(NamedTuple):
    """One row for each pixel that is covered."""

    pixels: np.ndarray  # row * size + column
    triangles: np.ndarray
    weights: np.ndarray  # of the triangle's three points
    depths: np.ndarray


def rasterise(points: np.ndarray, triangles: np.ndarray, size: int) -> Raster:
    """Points are (column, row, depth). The least depth is seen."""
    x, y, depth = (np.ascontiguousarray(part, np.float32)[triangles.T] for part in points.T)
    left, top = (np.ceil(part.min(axis=0)).clip(0).astype(np.int32) for part in (x, y))
    right, bottom = (np.floor(part.max(axis=0)).clip(None, size - 1).astype(np.int32) for part in (x, y))
    dx, dy = x[1:] - x[0], y[1:] - y[0]
    area = dx[0] * dy[1] - dx[1] * dy[0]
    width = (right - left + 1).clip(0)
    counts = width * (bottom - top + 1).clip(0) * (np.abs(area) > 1e-6)

    # Every pixel of every triangle's bounding box.
    owner = np.arange(len(triangles)).repeat(counts)
    rows, columns = np.divmod(np.arange(len(owner)) - (counts.cumsum() - counts).repeat(counts), width[owner])
    rows, columns = rows + top[owner], columns + left[owner]
    across, down = (columns - x[0][owner]) / area[owner], (rows - y[0][owner]) / area[owner]
    second, third = across * dy[1][owner] - down * dx[1][owner], down * dx[0][owner] - across * dy[0][owner]
    hit = np.flatnonzero((second > -1e-4) & (third > -1e-4) & (second + third < 1 + 1e-4))

    owner, pixels = owner[hit], rows[hit] * size + columns[hit]
    weights = np.array([1 - second[hit] - third[hit], second[hit], third[hit]])
    depths = (weights * depth[:, owner]).sum(axis=0)
    nearest = np.full(size * size, np.inf)
    np.minimum.at(nearest, pixels, depths)
    seen = np.flatnonzero(depths == nearest[pixels])
    return Raster(pixels[seen], owner[seen], weights[:, seen].T, depths[seen])
