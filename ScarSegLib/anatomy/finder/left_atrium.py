"""The left atrium's blood pool, and a landmark in each of its openings."""

import numpy as np
import scipy

from ...case.landmarks import Landmark
from ...image.grid import Grid
from ...image.volume import Volume
from ...numerics.lattice import lattice_around, on_lattice
from ..branches import Branches
from .contacts import contact_mm, middle_of, nearest
from .found import FoundAnatomy
from .parts import BRANCHES, POOLS, Part
from .sight import Sight

_STEP_MM = 1.27
_OUT_OF_BODY_MM = 4.0
_SMALLEST_BRANCH_ML = 0.1
_LEFT_VEINS = {Part.LSPV, Part.LIPV, Part.LCPV}


def left_atrium(sight: Sight, grid: Grid, pool: np.ndarray) -> FoundAnatomy:
    lattice = lattice_around(pool, grid, _STEP_MM, 6.0)
    blood = on_lattice(pool, grid, lattice)
    landmarks = [Landmark(part.name, point_mm) for part, point_mm in _branch_points_mm(sight, lattice, blood).items()]
    valve_mm, closeness = contact_mm(sight, POOLS["la"], [Part.LV_POOL])
    if len(valve_mm):
        landmarks.append(Landmark("MV", nearest(lattice.points_mm(blood), middle_of(valve_mm, closeness))))
    return FoundAnatomy(Volume(pool, grid), landmarks=tuple(landmarks))


def _branch_points_mm(sight: Sight, lattice: Grid, blood: np.ndarray) -> dict[Part, np.ndarray]:
    """The network names the branches, and the pool's own shape says which of them are separate."""
    branches = Branches(scipy.ndimage.distance_transform_edt(blood) * _STEP_MM, _STEP_MM)
    outer = branches.way_mm > _OUT_OF_BODY_MM
    places, way_mm = branches.places[outer], branches.way_mm[outer]
    shares = np.array([sight.share_on(lattice, [part])[tuple(places.T)] for part in BRANCHES])
    owned = {part: (shares.argmax(axis=0) == row) & (shares[row] > 0.25) for row, part in enumerate(BRANCHES)}
    claims: dict[int, dict[Part, np.ndarray]] = {}  # by the branch's tip
    for part in sorted(BRANCHES, key=lambda part: -owned[part].sum()):
        if owned[part].sum() * lattice.voxel_ml < _SMALLEST_BRANCH_ML:
            continue
        distal = places[owned[part] & (way_mm >= np.median(way_mm[owned[part]]))]
        point = nearest(distal, np.median(distal, axis=0))
        tip = branches.tip_from(point, 0)
        if tip is not None:
            claims.setdefault(tip, {})[part] = lattice.mm_at(point)
    return _named(list(claims.values()))


def _named(claims: list[dict[Part, np.ndarray]]) -> dict[Part, np.ndarray]:
    """One name for each branch, from the parts that claim it, largest first. The left veins are one trunk or two."""
    named = {next(iter(parts)): next(iter(parts.values())) for parts in claims}
    left = [part for part in named if part in _LEFT_VEINS]
    if len(left) > 1:
        left_mm = sorted((named.pop(part) for part in left), key=lambda point_mm: -point_mm[2])
        named.update({Part.LSPV: left_mm[0], Part.LIPV: left_mm[-1]})
    elif left and any(len(parts.keys() & _LEFT_VEINS) > 1 for parts in claims):
        named[Part.LCPV] = named.pop(left[0])
    return {part: named[part] for part in BRANCHES if part in named}
