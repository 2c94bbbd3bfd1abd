"""What goes with each ventricle's blood pool."""

import numpy as np
import scipy

from ...case.chambers import RIGHT_VENTRICLE
from ...case.landmarks import RV_INSERTION, Landmark
from ...image.grid import Grid, stack_axis
from ...image.volume import Volume
from ..distance import distance_outside_mm
from ..shapes import largest_part
from .contacts import contact_mm, middle_of
from .found import FoundAnatomy
from .parts import POOLS, SEPTUM, WALLS, Part
from .sight import Sight

_LEAFLET_MM = 3.0
_SURE_OF_FRONT = 0.6
_ANTERIOR_WALL = np.array([0.4, -0.2, 0.9])  # where it usually faces, in LPS


def left_ventricle(sight: Sight, grid: Grid, pool: np.ndarray) -> FoundAnatomy:
    whole = sight.share_on(grid, POOLS["lv"] + WALLS["lv"]) > 0.5
    if stack_axis(grid.spacing_mm) is not None:
        for plane, blood in zip(whole, pool, strict=True):
            plane[:] = scipy.ndimage.binary_propagation(blood, mask=plane | blood)
    else:
        whole = largest_part(whole | pool)
    return FoundAnatomy(Volume(pool, grid), Volume(whole & ~pool, grid), landmarks=_insertion(sight))


def right_ventricle(sight: Sight, grid: Grid, pool: np.ndarray) -> FoundAnatomy:
    def within(mask: np.ndarray, reach_mm: float) -> np.ndarray:
        return distance_outside_mm(mask, grid.spacing_mm, reach_mm + 1) <= reach_mm

    beyond = (sight.share_on(grid, [Part.RIGHT_ATRIUM, Part.PULMONARY_TRUNK]) > 0.4) & ~pool
    valves = within(beyond & within(pool, RIGHT_VENTRICLE.wall_mm), _LEAFLET_MM)
    septum = largest_part(sight.share_on(grid, SEPTUM) > 0.5) & ~pool
    return FoundAnatomy(Volume(pool, grid), exclude=Volume(valves, grid), septum=Volume(septum, grid))


def _insertion(sight: Sight) -> tuple[Landmark, ...]:
    """The front end of the septum. None is better than the inferior one, which would name every segment wrongly."""
    points_mm, closeness = contact_mm(sight, SEPTUM, [Part.FREE_WALL])
    front = _front(sight)
    if front is None or len(points_mm) < 2:
        return ()
    pool_mm, right_mm = (_centre_mm(sight, sight.share(POOLS[key])) for key in ("lv", "rv"))
    across = right_mm - pool_mm
    in_front = (points_mm - pool_mm) @ (front - across * (front @ across) / (across @ across + 1e-9)) > 0
    return (Landmark(RV_INSERTION, middle_of(points_mm[in_front], closeness[in_front])),) if in_front.any() else ()


def _front(sight: Sight) -> np.ndarray | None:
    """A short-axis stack is always oblique, so one that is not has lost its orientation, and only its picture tells."""
    normal = sight.grid.affine[:3, 0] / sight.grid.spacing_mm[0]
    if stack_axis(sight.grid.spacing_mm) is None or np.abs(normal).max() < 0.99:
        return _ANTERIOR_WALL
    anterior, inferior = (sight.share([half]) for half in SEPTUM)
    if np.abs(anterior - inferior).sum() <= _SURE_OF_FRONT * (anterior + inferior).sum():
        return None
    return _centre_mm(sight, anterior) - _centre_mm(sight, inferior)


def _centre_mm(sight: Sight, share: np.ndarray) -> np.ndarray:
    where = share >= share.max() / 2
    return sight.grid.points_mm(where).mean(axis=0)
