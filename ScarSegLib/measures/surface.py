"""The chamber's inner surface, with the scar and the enhancement of the wall behind each point."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from ..anatomy.blood import BLOOD_MARGIN_MM
from ..anatomy.distance import distance_outside_mm
from ..anatomy.enclosure import space_within
from ..anatomy.hollow import hollow_within
from ..anatomy.shapes import shrunk
from ..case.chambers import LEFT_ATRIUM, LEFT_VENTRICLE
from ..image.grid import stack_axis
from ..numerics.mesh import Mesh, connected_parts
from ..numerics.mesher import mesh_around
from .heart import Heart
from .measure import Measure, Measurement
from .quantity import quantities_of, quantity

_DEEPEST_MM = {"la": 4.0, "rv": 12.0, "lv": 20.0}  # a longer ray runs along the wall, or into the next fold of it
_SLACK_MM = 2.0  # between the smoothed surface and the wall's first voxel
_BEYOND_MM = 2.5
_IN_WALL = 0.4  # below a half, since a wall as thin as its voxels is a staircase
_END_FACE = 0.9  # the cosine with a stack's axis, from which a face closes the stack
_SMALLEST_PART = 0.01
_FEWEST_REFERENCE_VOXELS = 30
_LEAST_SCAR_SHOWN = 0.8
_LEAST_WALL_SHOWN = 0.9


@dataclass(frozen=True)
class SurfaceAreas:
    scar_area_cm2: float | None = quantity("Scar area", "cm²", 1)
    scar_area_percent: float | None = quantity("Scar area share", "% of surface", 1)
    surface_area_cm2: float | None = quantity("Surface area", "cm²", 1)


@dataclass(frozen=True, eq=False)
class SurfaceMap(Measurement):
    """`points_mm` are in LPS, and `triangles` run anticlockwise as seen from outside. Both are empty if none was found.

    `scar` and `enhancement` have a value for each point. `scale` says in words what `enhancement` is; if the image
    gives no scale it is None, and the values are NaN. `oriented` is False where the header's directions are in doubt.
    """

    chamber: str
    points_mm: np.ndarray
    triangles: np.ndarray
    scar: np.ndarray
    enhancement: np.ndarray
    scale: str | None
    areas: SurfaceAreas
    oriented: bool = True
    notes: tuple[str, ...] = ()

    @property
    def mesh(self) -> Mesh:
        return Mesh(self.points_mm, self.triangles)

    def record(self) -> dict[str, Any]:
        return {**vars(self.areas), "enhancement_scale": self.scale, "notes": list(self.notes)}


def map_surface(heart: Heart) -> SurfaceMap:
    """A point is scar if there is scar at any depth of the wall behind it. Points with no wall are left out."""
    inside = _inside(heart)
    closed = mesh_around(_continued(inside, heart), heart.grid)
    rays, in_wall, wall_share = _rays_through_wall(heart, closed)
    mesh, used = _without_scraps(closed, np.asarray(in_wall.any(axis=1)))
    rays, in_wall, wall_share = rays[used], in_wall[used], wall_share[used]

    def behind_points(values: np.ndarray) -> np.ndarray:
        """Interpolated among the wall's voxels only, so that no blood or fat is mixed in."""
        samples = np.full(in_wall.shape, np.nan)
        samples[in_wall] = _sampled(values * heart.wall, rays[in_wall]) / wall_share[in_wall]
        return samples

    scar = np.nanmax(behind_points(heart.scar), axis=1) > 0.5001  # exactly half must not depend on rounding
    enhancement, scale = _enhancement(heart, inside, behind_points(heart.image))
    area_mm2, scar_mm2 = float(mesh.point_areas_mm2.sum()), float(mesh.point_areas_mm2[scar].sum())
    if not area_mm2:
        areas, notes = SurfaceAreas(None, None, None), ["No inner surface was found. Give the blood pool as well."]
    elif (share := _share_of_wall_behind(heart, mesh)) < _LEAST_WALL_SHOWN:
        areas = SurfaceAreas(None, None, None)
        notes = [f"Only {share:.0%} of the wall lies behind the surface, so no area is given. Check the blood pool."]
    else:
        areas, notes = SurfaceAreas(scar_mm2 / 100, 100 * scar_mm2 / area_mm2, area_mm2 / 100), _notes(heart, scar)
    return SurfaceMap(
        heart.chamber.key,
        mesh.points_mm,
        mesh.triangles,
        scar,
        enhancement,
        scale,
        areas,
        _is_oriented(heart),
        tuple(notes),
    )


def _inside(heart: Heart) -> np.ndarray:
    if heart.chamber == LEFT_VENTRICLE:
        return hollow_within(heart.wall, heart.cavity, heart.grid.spacing_mm)
    return heart.cavity if heart.cavity.any() else space_within(heart.wall, heart.grid)


def _continued(inside: np.ndarray, heart: Heart) -> np.ndarray:
    """A little way out through each opening, so that smoothing does not curl the rim inward."""
    to_inside, to_wall = (distance_outside_mm(mask, heart.grid.spacing_mm, _BEYOND_MM) for mask in (inside, heart.wall))
    return inside | (to_inside < to_wall)


def _rays_through_wall(heart: Heart, mesh: Mesh) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Voxel indices along each normal, which of them lie in the first stretch of wall, and the wall's share at each."""
    spacing_mm = heart.grid.spacing_mm
    starts = heart.grid.indices_at(mesh.points_mm)
    directions = (heart.grid.indices_at(mesh.points_mm + mesh.normals) - starts) * spacing_mm
    if (axis := stack_axis(spacing_mm)) is not None:
        # A stack's slices do not line up, so a ray stays in its own.
        sideways = np.abs(directions[:, axis]) < _END_FACE
        starts[sideways, axis], directions[sideways, axis] = np.rint(starts[sideways, axis]), 0
        directions /= np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-9)
    slack_mm = max(_SLACK_MM, 0.7 * spacing_mm.max())
    deepest_mm = _deepest_mm(heart)
    step_mm = max(deepest_mm / 20, 0.4)
    depths_mm = np.arange(-(slack_mm // step_mm), max(deepest_mm, slack_mm) // step_mm + 1) * step_mm
    rays = starts[:, None] + depths_mm[:, None] * (directions / spacing_mm)[:, None]
    share = _sampled(heart.wall, rays)
    in_wall = share > _IN_WALL
    left = np.logical_or.accumulate(np.logical_or.accumulate(in_wall, axis=1) & ~in_wall, axis=1)
    return rays, in_wall & ~left & in_wall[:, depths_mm <= slack_mm].any(axis=1, keepdims=True), share


def _sampled(values: np.ndarray, indices: np.ndarray) -> np.ndarray:
    return scipy.ndimage.map_coordinates(values, np.moveaxis(indices, -1, 0), float, order=1, mode="grid-constant")


def _without_scraps(mesh: Mesh, kept: np.ndarray) -> tuple[Mesh, np.ndarray]:
    parts = connected_parts(mesh.edges[kept[mesh.edges].all(axis=1)], len(kept))
    areas_mm2 = np.bincount(parts, mesh.point_areas_mm2 * kept)
    return mesh.within(kept & (areas_mm2 > _SMALLEST_PART * areas_mm2.sum())[parts])


def _share_of_wall_behind(heart: Heart, mesh: Mesh) -> float:
    wall_mm = heart.grid.points_mm(heart.wall)
    reach_mm = _deepest_mm(heart) + _SLACK_MM
    # An approximate search is enough, and several times faster.
    away_mm = scipy.spatial.KDTree(mesh.points_mm).query(wall_mm, eps=1, distance_upper_bound=2 * reach_mm)[0]
    return float(np.mean(away_mm < reach_mm))


def _deepest_mm(heart: Heart) -> float:
    return max(_DEEPEST_MM[heart.chamber.key], heart.wall_origin.thickness_mm or 0)


def _enhancement(heart: Heart, inside: np.ndarray, samples: np.ndarray) -> tuple[np.ndarray, str | None]:
    """In SDs above a reference tissue, which needs no true zero.

    An atrium's wall is thinner than its mask, so its brightest sample counts. In a ventricle that would be blood.
    """
    name, reference = "the wall without scar", heart.wall & ~heart.scar
    statistic, values = "Mean", np.nanmean(samples, axis=1)
    if heart.chamber == LEFT_ATRIUM:
        name, reference = "the blood pool", shrunk(inside, heart.grid.spacing_mm, BLOOD_MARGIN_MM)
        statistic, values = "Maximum", np.nanmax(samples, axis=1)
    tissue = heart.image[reference].astype(float)
    if len(tissue) < _FEWEST_REFERENCE_VOXELS or not np.ptp(tissue):
        return np.full(len(values), np.nan), None
    return (values - tissue.mean()) / tissue.std(), f"{statistic} through the wall, in SD above the mean of {name}"


def _notes(heart: Heart, scar: np.ndarray) -> list[str]:
    notes = []
    if np.count_nonzero(heart.scar & heart.wall) < _LEAST_SCAR_SHOWN * np.count_nonzero(heart.scar):
        notes.append("Scar outside the wall, as on trabeculae, is not on the surface or in its area.")
    elif heart.scar.any() and not scar.any():
        notes.append("The scar is too small, or too far from the inner surface, to show on it.")
    if not heart.cavity.any():
        notes.append("No blood pool was given, so the surface is that of the space which the wall encloses.")
    return notes


def _is_oriented(heart: Heart) -> bool:
    """A heart lies askew, so a short-axis stack along the patient's axes has lost its directions."""
    cosines = np.abs(heart.grid.affine[:3, :3] / heart.grid.spacing_mm).max(axis=0)
    return stack_axis(heart.grid.spacing_mm) is None or bool(cosines.min() < 0.9999)


MEASURE = Measure("surface", lambda exam: map_surface(exam.heart), quantities_of(SurfaceAreas))
