"""Hearts of plain geometry, whose areas and lengths are known, on grids of several kinds."""

import functools

import numpy as np

from helpers import heart_with, rigid
from ScarSegLib import Grid, Volume, make_case
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case.landmarks import Landmark

# Spacing, and the seed of a rotation against the shape.
GRIDS = {"isotropic": ((1, 1, 1), None), "thick": ((2.5, 0.8, 0.8), None), "oblique": ((1.5, 0.9, 0.9), 3)}
BODY_MM, VEIN_MM, VALVE_MM, WALL_MM = 24, 6, 19, 2.5


def unit(*vector):
    return np.divide(vector, np.linalg.norm(vector))


VEINS = {"LSPV": unit(1, 0.2, 0.6), "LIPV": unit(1, 0.6, -0.35), "RSPV": unit(-1, 0.2, 0.3)}
VALVE = unit(-0.1, -0.7, -0.7)
CLICKS = {**{key: 34 * way for key, way in VEINS.items()}, "MV": VALVE_MM * VALVE}


def space(spacing_mm, seed=None, reach_mm=45):
    """A grid around the origin, and its voxels' positions with shape (..., 3)."""
    grid = Grid.from_spacing([int(2 * reach_mm / step) for step in spacing_mm], spacing_mm)
    affine = grid.affine if seed is None else rigid(seed) @ grid.affine
    affine[:3, 3] = -affine[:3, :3] @ (np.array(grid.shape) / 2 - 0.3)
    return Grid(grid.shape, affine), np.moveaxis(np.indices(grid.shape), 0, -1) @ affine[:3, :3].T + affine[:3, 3]


def marked(chamber, grid, scar, clicks=None, image=None, **masks):
    """Without an image, blood and wall are 100 +- 10 and scar is 160."""
    if image is None:
        image = np.random.default_rng(0).normal(100, 10, grid.shape) + 60 * scar
    landmarks = [Landmark(key, np.array(point, float)) for key, point in (clicks or {}).items()]
    volumes = {role: Volume(mask, grid, role) for role, mask in masks.items()}
    prepared = prepare(make_case(Volume(image, grid), chamber, landmarks=landmarks, **volumes, find=False))
    return heart_with(prepared, scar[prepared.case.box] & prepared.wall)


@functools.cache
def atrium(kind):
    """A ball with a flat valve and three tubes: grid, positions, cavity and wall."""
    grid, points = space(*GRIDS[kind])
    outside = np.maximum(np.linalg.norm(points, axis=-1) - BODY_MM, points @ VALVE - VALVE_MM)
    for way in VEINS.values():
        along, across = cylindrical(points, way)[:2]
        outside = np.minimum(outside, np.maximum(across - VEIN_MM, np.abs(along - 20) - 20))
    return grid, points, outside < 0, (outside >= 0) & (outside < WALL_MM)


def cylindrical(points, way):
    """The distances along and from an axis through the origin, and a point's two coordinates across it."""
    first = unit(*np.cross(way, (0, 1, 0)))
    x, y = points @ first, points @ np.cross(way, first)
    return points @ way, np.hypot(x, y), x, y


def ring(points, way, radius_mm, slots=()):
    """A band on the body, 5 mm wide. Each slot, a direction in degrees and a width at the surface, cuts it once."""
    along, across, x, y = cylindrical(points, way)
    band = (along > 0) & (np.abs(np.arctan2(across, along) - np.arcsin(radius_mm / BODY_MM)) * BODY_MM < 2.5)
    to_inner_surface = BODY_MM / np.hypot(along, across)
    for degrees, width_mm in slots:
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        band &= (x * cos + y * sin < 0) | (np.abs(y * cos - x * sin) * to_inner_surface > width_mm / 2)
    return band
