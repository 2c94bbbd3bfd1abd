"""The anterior RV insertion, from a mask of the right ventricle."""

from dataclasses import replace

import numpy as np
import scipy

from ..case.chambers import LEFT_VENTRICLE
from ..case.landmarks import RV_INSERTION, Landmark, points_by_key
from ..errors import InputError, NotAssessable
from ..image.volume import Volume
from .heart import Heart
from .long_axis import find_long_axis
from .orientation import NO_APEX, signed_degrees

_CONTACT_MM = 6.0  # from the wall to the right ventricle's mask
_SEPTUM_DEGREES = (45, 200)


def oriented_by(heart: Heart, right_ventricle: Volume | None) -> Heart:
    """With the RV insertion that the mask shows, unless the reader has placed one."""
    if right_ventricle is None or heart.chamber != LEFT_VENTRICLE or RV_INSERTION in points_by_key(heart.landmarks):
        return heart
    return replace(heart, landmarks=(*heart.landmarks, rv_insertion(heart, right_ventricle)))


def rv_insertion(heart: Heart, rv_mask: Volume) -> Landmark:
    """The front end of the arc along which a right ventricle's mask, on any grid, meets the basal and mid wall."""
    problem = f"{rv_mask.name}: the anterior RV insertion cannot be told from it, since"
    try:
        axis = find_long_axis(heart)
    except NotAssessable as error:
        raise InputError(f"{problem} {error}.") from error
    if not axis.tapers:
        raise InputError(f"{problem} {NO_APEX}.")
    around = heart.scan_grid.cropped(heart.scan_grid.box_around([heart.grid], _CONTACT_MM))
    right = rv_mask.sampled_on(around) != 0
    in_left = Volume(heart.wall | heart.cavity, heart.grid).sampled_on(around)
    if np.count_nonzero(right & in_left) > np.count_nonzero(right & ~in_left):
        raise InputError(f"{problem} it lies in the left ventricle.")

    wall_mm, right_mm = heart.grid.points_mm(heart.wall), around.points_mm(right & ~in_left)
    right_mm = right_mm[
        np.isfinite(scipy.spatial.KDTree(wall_mm).query(right_mm, distance_upper_bound=_CONTACT_MM + 1e-3)[0])
    ]
    levels, degrees = axis.levels_of(right_mm), axis.degrees_of(axis.offsets_mm(right_mm))
    middle = np.angle(np.exp(1j * np.radians(degrees)).sum(), deg=True)
    hollow = np.flatnonzero(axis.radii_mm)
    arcs = {
        level: np.percentile(signed_degrees(degrees[levels == level] - middle), [1, 99])
        for level in hollow[len(hollow) // 6 : -(len(hollow) // 3)]  # clear of the outflow tract and the apex
        if level in levels
    }
    if not arcs:
        raise InputError(f"{problem} it does not meet the left ventricle's wall.")
    start, end = np.median(list(arcs.values()), axis=0)
    if not _SEPTUM_DEGREES[0] <= end - start <= _SEPTUM_DEGREES[1]:
        raise InputError(f"{problem} it meets {end - start:.0f} degrees of the wall, which is no septum.")
    level = list(arcs)[len(arcs) // 2]
    radius_mm = np.median(np.linalg.norm(axis.offsets_mm(right_mm[levels == level]), axis=1)) - _CONTACT_MM / 2
    return Landmark(RV_INSERTION, axis.centres_mm[level] + radius_mm * axis.spokes(np.array([middle + start]))[0])
