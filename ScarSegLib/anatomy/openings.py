"""The left atrium's veins, appendage and mitral valve, each from one landmark.

A landmark only chooses among the cavity's branches and faces, so the cut does not depend on where in a vein it lies.
"""

from __future__ import annotations

import numpy as np

from ..case import Case
from ..chambers import LEFT_ATRIUM
from ..errors import InputError
from ..landmarks import OPENINGS, points_by_key
from ..numerics.lattice import lattice_around, resampled, to_indices
from ..volume import enclosed_by
from .branches import Branches
from .shapes import largest_part
from .valve import valve_cap

_STEP_MM = 1.27  # not round, so that no point falls exactly between two voxels
_MARGIN_MM = 6.0  # what is left out reaches this far from the blood, and further only in the wall
_FARTHEST_MM = 15.0  # a mask may end before the vein does
_WIDEST_VEIN_MM = 28.0
_WIDEST_TRUNK_MM = 36.0
_HOLE_MM = 3.0  # blood's edge this far from any wall is an opening
_LARGEST_SHARE = 0.25


def openings_of(case: Case, wall: np.ndarray, warnings: list[str]) -> np.ndarray:
    """The voxels that the case's landmarks leave out."""
    points_mm = {key: point for key, point in points_by_key(case.landmarks).items() if key in OPENINGS}
    if points_mm and case.chamber != LEFT_ATRIUM:
        warnings.append(f"Landmarks of the left atrium are ignored in this chamber: {', '.join(points_mm)}.")
    if not points_mm or case.chamber != LEFT_ATRIUM or not wall.any():
        return np.zeros(wall.shape, bool)
    if "MV" not in points_mm and case.wall is None and case.exclude is None:
        warnings.append("The derived wall still covers the mitral valve. Place the landmark MV to leave it out.")

    cavity = largest_part(enclosed_by(wall)) if case.cavity is None else case.cavity & ~wall
    lattice = lattice_around(cavity | wall, case.grid, _STEP_MM, _MARGIN_MM)

    def on_lattice(mask: np.ndarray) -> np.ndarray:
        padded = case.grid.cropped(tuple(slice(-1, size + 1) for size in mask.shape))
        return resampled(np.pad(mask, 1), padded, lattice) > 0.499

    blood = on_lattice(cavity)
    if not blood.any():
        raise _refusal(next(iter(points_mm)), "needs the blood pool, and the wall encloses none. Give it as well")
    measured = on_lattice(wall if case.exclude is None else wall & ~case.exclude)
    cut = _cut(blood, measured, {key: to_indices(lattice, point) for key, point in points_mm.items()})
    if not cut.any():
        return np.zeros(wall.shape, bool)
    # The wall goes with the blood that is nearest to it.
    to_cut_mm = _distance_mm(cut)
    nearer = resampled(_distance_mm(blood & ~cut) - to_cut_mm, lattice, case.grid) > 1e-3
    return nearer & (wall | cavity | (resampled(to_cut_mm, lattice, case.grid) < _MARGIN_MM))


def _cut(blood: np.ndarray, wall: np.ndarray, points: dict[str, np.ndarray]) -> np.ndarray:
    """The blood to leave out. Points are indices."""
    depth_mm = _distance_mm(~blood)
    parts = _branches({key: point for key, point in points.items() if key != "MV"}, depth_mm, wall)
    if "MV" in points:
        cap = valve_cap(blood, points["MV"], _STEP_MM, depth_mm.max())
        if cap is None:
            raise _refusal("MV", "is not at a face of the atrium's body. Place it where the blood pool meets the valve")
        if touched := [key for key, part in parts.items() if (part & cap).any()]:
            raise _refusal("MV", f"lies at the same opening as {touched[0]}. Move one of them")
        parts["MV"] = cap
    for key, part in parts.items():
        if part.sum() > _LARGEST_SHARE * blood.sum():
            raise _refusal(key, "would cut off much of the atrium. Move it, or draw what to leave out")
    return np.logical_or.reduce([np.zeros_like(blood), *parts.values()])


def _branches(points: dict[str, np.ndarray], depth_mm: np.ndarray, wall: np.ndarray) -> dict[str, np.ndarray]:
    branches, blood = Branches(depth_mm, _STEP_MM), np.argwhere(depth_mm)
    away_mm = {key: np.linalg.norm(blood - point, axis=1).min() * _STEP_MM for key, point in points.items()}
    tips: dict[int, str] = {}
    for key, point in points.items():
        if away_mm[key] > _FARTHEST_MM:
            raise _refusal(key, f"lies {away_mm[key]:.0f} mm from the blood pool. Move it nearer to the atrium")
        tip = branches.tip_from(point, away_mm[key])
        if tip in tips:
            raise _refusal(key, f"lies in the same branch as {tips[tip]}. Move one, or mark a common vein only once")
        if tip is not None:
            tips[tip] = key
    parts = {}
    for tip, key in tips.items():
        widest_mm = _WIDEST_TRUNK_MM if key in ("LCPV", "LAA") else _WIDEST_VEIN_MM
        part = branches.branch(tip, [other for other in tips if other != tip], widest_mm)
        if part is not None and branches.away_mm(points[key])[part].min() <= away_mm[key] + _FARTHEST_MM:
            parts[key] = np.zeros(depth_mm.shape, bool)
            parts[key][tuple(branches.places[part].T)] = True
    for key, point in points.items():
        if key not in parts and not _is_open(point, depth_mm, wall):
            raise _refusal(key, "lies in the atrium's body, or where the blood pool has no branch. Move it further out")
    return parts


def _is_open(point: np.ndarray, depth_mm: np.ndarray, wall: np.ndarray) -> bool:
    """Whether the masks already have a hole there, so that there is nothing to cut."""
    edge = np.argwhere((depth_mm > 0) & (depth_mm < 1.5 * _STEP_MM))
    away_mm = np.linalg.norm(edge - point, axis=1) * _STEP_MM
    near = tuple(edge[away_mm < away_mm.min() + _HOLE_MM].T)
    return bool(away_mm.min() < _FARTHEST_MM and _distance_mm(wall)[near].max() > _HOLE_MM)


def _distance_mm(mask: np.ndarray) -> np.ndarray:
    from scipy import ndimage

    return ndimage.distance_transform_edt(~mask) * _STEP_MM


def _refusal(key: str, reason: str) -> InputError:
    return InputError(f"The landmark {key} ({OPENINGS[key].lower()}) {reason}.")
