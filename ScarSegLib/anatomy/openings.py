"""The left atrium's veins, appendage and mitral valve, each from one landmark.

The body is what a large ball can reach inside the cavity, and veins and appendage are what sticks out from it. A
landmark only chooses among these, so the cut does not depend on where in a vein it lies. The valve is the face at
which the cavity ends.
"""

from __future__ import annotations

import numpy as np

from ..case import Case
from ..chambers import LEFT_ATRIUM
from ..errors import InputError
from ..landmarks import OPENINGS, points_by_key
from ..numerics.lattice import lattice_around, resampled, to_indices
from ..volume import enclosed_by
from .shapes import largest_part
from .valve import valve_cap

_STEP_MM = 1.27  # not round, so that no point falls exactly between two voxels
_MARGIN_MM = 6.0  # what is left out reaches this far from the blood, and further only in the wall
_BALL = 0.65  # of the largest ball that fits
_SLEEVE_MM = 5.0  # stays with the body, since ablation lines run there
_SHORTEST_MM = 2.5
_STRIDE_MM = 3.0
_FARTHEST_OUTSIDE_MM = 15.0  # a mask may end before the vein does
_FARTHEST_INSIDE_MM = 6.0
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
    radius_mm = _BALL * depth_mm.max()
    height_mm = (_distance_mm(largest_part(depth_mm > radius_mm)) - radius_mm).clip(0) * blood
    tips = {}
    for key in [key for key in points if key != "MV"]:
        if (tip := _tip(key, points[key], blood, height_mm)) is not None:
            tips[key] = tip
        elif not _is_open(points[key], depth_mm, wall):
            raise _refusal(key, "lies in the atrium's body, or where the blood pool has no branch. Move it further out")
    parts = {key: _branch(key, tips, height_mm) for key in tips}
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


def _tip(key: str, point: np.ndarray, blood: np.ndarray, height_mm: np.ndarray) -> tuple[int, ...] | None:
    """Where walking away from the body ends, if that is on a branch."""
    from scipy import spatial

    places, heights_mm = np.argwhere(blood), height_mm[blood]
    away_mm = np.linalg.norm(places - point, axis=1) * _STEP_MM
    if away_mm.min() > _FARTHEST_OUTSIDE_MM:
        raise _refusal(key, f"lies {away_mm.min():.0f} mm from the blood pool. Move it nearer to the atrium")
    raised = heights_mm > _STEP_MM
    if not raised.any() or away_mm[raised].min() > away_mm.min() + _FARTHEST_INSIDE_MM:
        return None
    places, heights_mm, here = places[raised], heights_mm[raised], int(away_mm[raised].argmin())
    tree = spatial.cKDTree(places)
    while True:
        near = np.array(tree.query_ball_point(places[here], _STRIDE_MM / _STEP_MM))
        if heights_mm[near].max() <= heights_mm[here]:
            return tuple(places[here]) if heights_mm[here] >= _SHORTEST_MM else None
        highest = near[heights_mm[near] == heights_mm[near].max()]
        here = highest[np.linalg.norm(places[highest] - point, axis=1).argmin()]


def _branch(key: str, tips: dict[str, tuple[int, ...]], height_mm: np.ndarray) -> np.ndarray:
    """What lies beyond the sleeve or, where two marked branches share a trunk, beyond their fork."""
    from scipy import ndimage

    tip = tips[key]
    level_mm = min(_SLEEVE_MM, height_mm[tip] / 2)
    while True:
        labels = ndimage.label(height_mm > level_mm, np.ones((3, 3, 3)))[0]
        joined = [other for other in tips if other != key and labels[tips[other]] == labels[tip]]
        if not joined:
            return labels == labels[tip]
        level_mm += _STEP_MM
        if level_mm > min(height_mm[tips[other]] for other in (key, *joined)) - _STEP_MM:
            raise _refusal(key, f"lies in the same branch as {joined[0]}. Move one, or mark a common vein only once")


def _is_open(point: np.ndarray, depth_mm: np.ndarray, wall: np.ndarray) -> bool:
    """Whether the masks already have a hole there, so that there is nothing to cut."""
    edge = np.argwhere((depth_mm > 0) & (depth_mm < 1.5 * _STEP_MM))
    away_mm = np.linalg.norm(edge - point, axis=1) * _STEP_MM
    near = tuple(edge[away_mm < away_mm.min() + _STRIDE_MM].T)
    return bool(away_mm.min() < _FARTHEST_OUTSIDE_MM and _distance_mm(wall)[near].max() > _STRIDE_MM)


def _distance_mm(mask: np.ndarray) -> np.ndarray:
    from scipy import ndimage

    return ndimage.distance_transform_edt(~mask) * _STEP_MM


def _refusal(key: str, reason: str) -> InputError:
    return InputError(f"The landmark {key} ({OPENINGS[key].lower()}) {reason}.")
