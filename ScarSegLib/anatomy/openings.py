"""The left atrium's veins, appendage and mitral valve, each from one landmark.

A landmark only chooses among the cavity's branches and faces, so the cut does not depend on where in a vein it lies.
"""

from typing import NamedTuple

import numpy as np
import scipy

from ..case.case import Case
from ..case.chambers import LEFT_ATRIUM
from ..case.landmarks import OPENINGS, points_by_key
from ..errors import InputError
from ..numerics.lattice import lattice_around, on_lattice, resampled
from .branches import Branches
from .enclosure import space_within
from .valve import valve_cap

_STEP_MM = 1.27  # not round, so that no point falls exactly between two voxels
_MARGIN_MM = 6.0  # what is left out reaches this far from the blood, and further only in the wall
_FARTHEST_MM = 15.0  # a mask may end before the vein does
_WIDEST_VEIN_MM = 28.0
_WIDEST_TRUNK_MM = 36.0
_HOLE_MM = 3.0  # blood's edge this far from any wall is an opening
_VALVE_HOLE_MM = 10.0
_LARGEST_SHARE = 0.25


class UnusableLandmark(InputError):
    def __init__(self, key: str, reason: str) -> None:
        super().__init__(f"The landmark {key} ({OPENINGS[key].lower()}) {reason}.")
        self.key = key


class Openings(NamedTuple):
    voxels: np.ndarray  # to leave out
    mouths_mm: dict[str, np.ndarray]  # the middle of each cut, in LPS, by its landmark's key


def openings_of(case: Case, wall: np.ndarray, warnings: list[str]) -> Openings:
    points_mm = {key: point for key, point in points_by_key(case.landmarks).items() if key in OPENINGS}
    if points_mm and case.chamber != LEFT_ATRIUM:
        warnings.append(f"Landmarks of the left atrium are ignored in this chamber: {', '.join(points_mm)}.")
    if not points_mm or case.chamber != LEFT_ATRIUM or not wall.any():
        return Openings(np.zeros(wall.shape, bool), {})
    if "MV" not in points_mm and case.wall is None and case.exclude is None:
        warnings.append("The derived wall still covers the mitral valve. Place the landmark MV to leave it out.")

    cavity = space_within(wall, case.grid) if case.cavity is None else case.cavity & ~wall
    lattice = lattice_around(cavity | wall, case.grid, _STEP_MM, _MARGIN_MM)
    blood = on_lattice(cavity, case.grid, lattice)
    if not blood.any():
        raise UnusableLandmark(
            next(iter(points_mm)), "needs the blood pool, and the wall encloses none. Give it as well"
        )
    measured = on_lattice(wall if case.exclude is None else wall & ~case.exclude, case.grid, lattice)
    parts = _parts(blood, measured, {key: lattice.indices_at(point) for key, point in points_mm.items()})
    if not parts:
        return Openings(np.zeros(wall.shape, bool), {})
    cut = np.logical_or.reduce(list(parts.values()))
    # The wall goes with the blood that is nearest to it.
    to_cut_mm, to_kept_mm = _distance_mm(cut), _distance_mm(blood & ~cut)
    nearer = resampled(to_kept_mm - to_cut_mm, lattice, case.grid) > 1e-3
    voxels = nearer & (wall | cavity | (resampled(to_cut_mm, lattice, case.grid) < _MARGIN_MM))
    faces = {key: np.argwhere(part & (to_kept_mm < to_kept_mm[part].min() + _STEP_MM)) for key, part in parts.items()}
    return Openings(voxels, {key: lattice.mm_at(face.mean(axis=0)) for key, face in faces.items()})


def _parts(blood: np.ndarray, wall: np.ndarray, points: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The blood that each landmark leaves out. Points are indices."""
    depth_mm = _distance_mm(~blood)
    parts = _branches({key: point for key, point in points.items() if key != "MV"}, depth_mm, wall)
    if "MV" in points:
        cap = valve_cap(blood, points["MV"], _STEP_MM, depth_mm.max())
        if cap is None:
            raise UnusableLandmark(
                "MV", "is not at a face of the atrium's body. Place it where the blood pool meets the valve"
            )
        if touched := [key for key, part in parts.items() if (part & cap).any()]:
            raise UnusableLandmark("MV", f"lies at the same opening as {touched[0]}. Move one of them")
        if _hole_radius_mm(np.argwhere(cap).mean(axis=0), depth_mm, wall) < _VALVE_HOLE_MM:
            parts["MV"] = cap
    for key, part in parts.items():
        if part.sum() > _LARGEST_SHARE * blood.sum():
            raise UnusableLandmark(key, "would cut off much of the atrium. Move it, or draw what to leave out")
    return parts


def _branches(points: dict[str, np.ndarray], depth_mm: np.ndarray, wall: np.ndarray) -> dict[str, np.ndarray]:
    branches, blood = Branches(depth_mm, _STEP_MM), np.argwhere(depth_mm)
    away_mm = {key: np.linalg.norm(blood - point, axis=1).min() * _STEP_MM for key, point in points.items()}
    tips: dict[int, str] = {}
    for key, point in points.items():
        if away_mm[key] > _FARTHEST_MM:
            raise UnusableLandmark(key, f"lies {away_mm[key]:.0f} mm from the blood pool. Move it nearer to the atrium")
        tip = branches.tip_from(point, away_mm[key])
        if tip in tips:
            raise UnusableLandmark(
                key, f"lies in the same branch as {tips[tip]}. Move one, or mark a common vein only once"
            )
        if tip is not None:
            tips[tip] = key
    parts, opened = {}, set()
    for tip, key in tips.items():
        if branches.is_stump(tip) and _hole_radius_mm(branches.places[tip], depth_mm, wall) >= _HOLE_MM:
            opened.add(key)
            continue
        widest_mm = _WIDEST_TRUNK_MM if key in ("LCPV", "LAA") else _WIDEST_VEIN_MM
        part = branches.branch(tip, [other for other in tips if other != tip], widest_mm)
        if part is not None and branches.away_mm(points[key])[part].min() <= away_mm[key] + _FARTHEST_MM:
            parts[key] = np.zeros(depth_mm.shape, bool)
            parts[key][tuple(branches.places[part].T)] = True
    for key, point in points.items():
        if key not in parts and key not in opened and _hole_radius_mm(point, depth_mm, wall) < _HOLE_MM:
            raise UnusableLandmark(
                key, "lies in the atrium's body, or where the blood pool has no branch. Move it further out"
            )
    return parts


def _hole_radius_mm(point: np.ndarray, depth_mm: np.ndarray, wall: np.ndarray) -> float:
    """How far the blood's edge is from any wall, near a point. Where the masks have a hole, there is nothing to cut."""
    edge = np.argwhere((depth_mm > 0) & (depth_mm < 1.5 * _STEP_MM))
    away_mm = np.linalg.norm(edge - point, axis=1) * _STEP_MM
    if away_mm.min() > _FARTHEST_MM or not wall.any():
        return 0.0
    near = edge[away_mm < away_mm.min() + _HOLE_MM]
    return float(scipy.spatial.KDTree(np.argwhere(wall)).query(near)[0].max()) * _STEP_MM


def _distance_mm(mask: np.ndarray) -> np.ndarray:
    return scipy.ndimage.distance_transform_edt(~mask) * _STEP_MM
