"""Left ventricles whose measures are known by geometry, on any grid."""

import dataclasses
import functools

import numpy as np

from helpers import restored, rigid
from ScarSegLib import Grid, Volume
from ScarSegLib.anatomy.prepare import WallOrigin
from ScarSegLib.case.chambers import LEFT_VENTRICLE
from ScarSegLib.case.landmarks import RV_INSERTION, Landmark
from ScarSegLib.measures.heart import Heart

RADIUS_MM, LENGTH_MM, WALL_MM = 24, 72, 10
MUSCLE, BLOOD, SCAR = 10.0, 80.0, 100.0

# Each is a spacing, and how the grid lies against the heart.
GRIDS = {
    "isotropic": ((1.5, 1.5, 1.5), np.eye(4)),
    "thick slices": ((8, 1.4, 1.4), np.eye(4)),
    "oblique": ((2, 1.4, 1.4), rigid(3)),
}


def lying(apex, anterior):
    """From the heart's own frame to LPS. In it, z runs from the base to the apex, x is anterior and y is septal."""
    apex = np.divide(apex, np.linalg.norm(apex))
    septum = np.cross(apex, anterior) / np.linalg.norm(np.cross(apex, anterior))
    matrix = np.eye(4)
    matrix[:3, :3] = np.column_stack([np.cross(septum, apex), septum, apex])
    return matrix


IN_A_PATIENT = lying(apex=(0.7, -0.6, -0.4), anterior=(0, 0, 1))
UNORIENTED = lying(apex=(0, 0, -1), anterior=(0, -1, 0))


@dataclasses.dataclass(frozen=True, eq=False)
class Shape:
    """Half an ellipsoid, in a wall of even thickness. The arrays place each voxel in it."""

    grid: Grid
    pose: np.ndarray
    height_mm: np.ndarray  # from the base
    degrees: np.ndarray  # from the anterior RV insertion, through the septum first
    depth: np.ndarray  # 0 at the cavity and 1 at the outside

    @property
    def wall(self):
        return (self.depth >= 0) & (self.depth < 1) & (self.height_mm > 0)

    def sector(self, start, end):
        return (self.degrees - start) % 360 < end - start

    def point(self, degrees, height_mm=30, radius_mm=RADIUS_MM + WALL_MM):
        angle = np.radians(degrees + 30)
        return (self.pose @ [radius_mm * np.cos(angle), radius_mm * np.sin(angle), height_mm, 1])[:3]

    def heart(self, scar=False, drawn=True, insertion=0):
        wall, cavity = self.wall & drawn, (self.depth < 0) & (self.height_mm > 0) & drawn
        image = np.select([wall & scar, wall, cavity], [SCAR, MUSCLE, BLOOD], 0).astype(np.float32)
        points = () if insertion is None else (Landmark(RV_INSERTION, self.point(insertion)),)
        origin = WallOrigin("given", clipped=False)
        return Heart(LEFT_VENTRICLE, self.grid, self.grid, image, wall & scar, wall, cavity, origin, points)


@functools.cache
def shape(kind, in_patient=False):
    spacing_mm, tilt = ((5, 1.5, 1.5), IN_A_PATIENT.T) if kind == "axial slices" else GRIDS[kind]
    around = Grid.from_spacing((100, 84, 84), (1, 1, 1))
    around.affine[:3, 3] = -41.3, -41.7, -7.5
    lattice = Grid.from_spacing((1, 1, 1), spacing_mm)
    lattice.affine[:3, 3] = 0.3, 0.2, spacing_mm[0] / 2
    own = Grid(lattice.shape, tilt @ lattice.affine)
    own = own.extended_over(around)
    own = own.cropped(own.box_around([around]))
    x, y, z = own.points_mm(np.ones(own.shape, bool)).T.reshape(3, *own.shape)
    pose = IN_A_PATIENT if in_patient else UNORIENTED
    depth = _from_ellipse_mm(np.hypot(x, y), z) / WALL_MM
    return Shape(Grid(own.shape, pose @ own.affine), pose, z, (np.degrees(np.arctan2(y, x)) - 30) % 360, depth)


def _from_ellipse_mm(radius_mm, height_mm):
    from scipy.spatial import KDTree

    angles = np.linspace(0, np.pi / 2, 400)
    outline = KDTree(np.column_stack([RADIUS_MM * np.cos(angles), LENGTH_MM * np.sin(angles)]))
    distance_mm = outline.query(np.stack([radius_mm, abs(height_mm)], -1), distance_upper_bound=2 * WALL_MM)[0]
    return np.where(np.hypot(radius_mm / RADIUS_MM, height_mm / LENGTH_MM) < 1, -distance_mm, distance_mm)


def stored_otherwise(heart):
    """The same heart, with its axes flipped and in another order."""
    arrays = {key: Volume(getattr(heart, key), heart.grid) for key in ("image", "scar", "wall", "cavity")}
    arrays = {key: restored(volume, (2, 0, 1), flips=[0]) for key, volume in arrays.items()}
    grid = arrays["image"].grid
    return dataclasses.replace(heart, grid=grid, scan_grid=grid, **{key: arrays[key].voxels for key in arrays})
