"""The mitral valve, as the flat face near a point at which the atrium's blood pool ends."""

import numpy as np
import scipy

from ..numerics.regions import grown_from
from .normals import normals_at

_FARTHEST_MM = 15.0
_FARTHEST_INSIDE = 0.7  # of the way to the atrium's centre
_FORGIVEN_MM = 10.0
_BLUR_MM = 2.0
_RADIUS_MM = 15.0  # of a usual valve
_WIDEST_MM = 22.0
_FLAT_MM = 1.0
_COSINE = np.cos(np.radians(20))
_THINNEST_MM, _THICKEST_MM = 2.0, 8.0


def valve_cap(blood: np.ndarray, point: np.ndarray, step_mm: float, body_radius_mm: float) -> np.ndarray | None:
    """The blood at the valve, on an isotropic grid; None if there is no valve at the point, which is an index.

    The cap is a thin layer where the mask ends flat. Where it ends round, the cap is as deep as makes it valve-sized.
    """
    edge = blood & ~scipy.ndimage.binary_erosion(blood)
    places_mm = np.argwhere(edge) * step_mm
    normals = -normals_at(
        scipy.ndimage.gaussian_filter(blood.astype(float), _BLUR_MM / step_mm), edge, np.full(3, step_mm)
    )
    away_mm = np.linalg.norm(places_mm - point * step_mm, axis=1)
    nearest = away_mm.argmin()
    is_inside = (point * step_mm - places_mm[nearest]) @ normals[nearest] < 0
    if away_mm[nearest] > (_FARTHEST_INSIDE * body_radius_mm if is_inside else _FARTHEST_MM):
        return None
    # Voxels on a face are fewer the more askew it lies.
    areas = 1 / np.abs(normals).max(axis=1).clip(0.5)

    # From each place near the point, move to the middle of the plane face that it is on.
    near = away_mm < away_mm[nearest] + _FORGIVEN_MM
    around = away_mm < away_mm[nearest] + _FORGIVEN_MM + 2 * _RADIUS_MM
    centres_mm, directions = places_mm[near], normals[near]
    places_mm, normals, areas = places_mm[around], normals[around], areas[around]
    for _ in range(3):
        squared = (centres_mm**2).sum(axis=1)[:, None] - 2 * centres_mm @ places_mm.T + (places_mm**2).sum(axis=1)
        heights_mm = directions @ places_mm.T - (directions * centres_mm).sum(axis=1)[:, None]
        faces = (
            (squared < _RADIUS_MM**2) & (np.abs(heights_mm) < _FLAT_MM) & (directions @ normals.T > _COSINE)
        ) * areas
        faces = faces[faces.any(axis=1)]
        centres_mm, directions = faces @ places_mm / faces.sum(axis=1)[:, None], faces @ normals
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    if not len(faces):
        return None
    closeness = np.exp(-0.5 * ((centres_mm - point * step_mm) ** 2).sum(axis=1) / _FORGIVEN_MM**2)
    # The valve is an end of the atrium. The wall against the aorta may be as flat, but lies nearer the middle.
    outward_mm = ((centres_mm - np.argwhere(blood).mean(axis=0) * step_mm) * directions).sum(axis=1).clip(1)
    best = (faces.sum(axis=1) * closeness * outward_mm**2).argmax()
    centre_mm, normal = centres_mm[best], directions[best]

    offsets_mm = np.argwhere(blood) * step_mm - centre_mm
    below_mm = np.full(blood.shape, np.inf)
    below_mm[blood] = np.where(np.linalg.norm(offsets_mm, axis=1) < _WIDEST_MM, -offsets_mm @ normal, np.inf)
    seeds = np.zeros_like(blood)
    seeds[tuple(np.argwhere(edge)[around].T)] = faces[best] > 0
    wanted_mm2 = np.pi * min(_RADIUS_MM, 0.75 * body_radius_mm) ** 2
    for depth_mm in np.arange(_THINNEST_MM, _THICKEST_MM + 0.1, 0.5):
        cap = grown_from(seeds & (below_mm < depth_mm), below_mm < depth_mm)
        if np.count_nonzero(cap & (below_mm >= depth_mm - step_mm)) * step_mm**2 >= wanted_mm2:
            return cap
    return None
