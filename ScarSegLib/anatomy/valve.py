"""The mitral valve, as the flat face near a point at which the atrium's blood pool ends."""

from __future__ import annotations

import numpy as np

from ..numerics.regions import grown_from
from .normals import normals_at

_FARTHEST_MM = 15.0
_FARTHEST_INSIDE = 0.7  # of the way to the atrium's centre
_FORGIVEN_MM = 10.0
_BLUR_MM = 2.0
_RADIUS_MM = 15.0  # of a usual valve
_WIDEST_MM = 22.0
_COSINE = np.cos(np.radians(20))
_THINNEST_MM, _THICKEST_MM = 2.0, 8.0


def valve_cap(blood: np.ndarray, point: np.ndarray, step_mm: float, body_radius_mm: float) -> np.ndarray | None:
    """The blood at the valve, on an isotropic grid; None if there is no valve at the point, which is an index.

    The cap is a thin layer where the mask ends flat. Where it ends round, the cap is as deep as makes it valve-sized.
    """
    from scipy import ndimage

    edge = blood & ~ndimage.binary_erosion(blood)
    places_mm = np.argwhere(edge) * step_mm
    normals = -normals_at(ndimage.gaussian_filter(blood.astype(float), _BLUR_MM / step_mm), edge, np.full(3, step_mm))
    away_mm = np.linalg.norm(places_mm - point * step_mm, axis=1)
    nearest = away_mm.argmin()
    is_inside = (point * step_mm - places_mm[nearest]) @ normals[nearest] < 0
    if away_mm[nearest] > (_FARTHEST_INSIDE * body_radius_mm if is_inside else _FARTHEST_MM):
        return None
    # Voxels on a face are fewer the more askew it lies.
    areas = 1 / np.abs(normals).max(axis=1).clip(0.5)

    def faces(centres_mm: np.ndarray, directions: np.ndarray) -> np.ndarray:
        squared = (centres_mm**2).sum(axis=1)[:, None] - 2 * centres_mm @ places_mm.T + (places_mm**2).sum(axis=1)
        return ((squared < _RADIUS_MM**2) & (directions @ normals.T > _COSINE)) * areas

    near = np.flatnonzero(np.linalg.norm(places_mm - places_mm[nearest], axis=1) < _FORGIVEN_MM)
    candidates = faces(places_mm[near], normals[near])
    face = candidates[candidates.sum(axis=1).argmax()]
    for _ in range(3):
        centre_mm, normal = face @ places_mm / face.sum(), face @ normals / np.linalg.norm(face @ normals)
        face = faces(centre_mm[None], normal[None])[0]
        if not face.any():
            return None

    offsets_mm = np.argwhere(blood) * step_mm - centre_mm
    below_mm = np.full(blood.shape, np.inf)
    below_mm[blood] = np.where(np.linalg.norm(offsets_mm, axis=1) < _WIDEST_MM, -offsets_mm @ normal, np.inf)
    seeds = np.zeros_like(blood)
    seeds[edge] = face > 0
    wanted_mm2 = np.pi * min(_RADIUS_MM, 0.75 * body_radius_mm) ** 2
    for depth_mm in np.arange(_THINNEST_MM, _THICKEST_MM + 0.1, 0.5):
        cap = grown_from(seeds & (below_mm < depth_mm), below_mm < depth_mm)
        if np.count_nonzero(cap & (below_mm >= depth_mm - step_mm)) * step_mm**2 >= wanted_mm2:
            return cap
    return None
