"""Input that would give a wrong number is refused here, with the file's name and the cause."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from .errors import InputError
from .volume import Volume, enclosed_by

WALL_RANGE_MM = (0.5, 20.0)
_HEART_RANGE_MM = (10.0, 300.0)
_WARN_OUTSIDE = 0.02
_REFUSE_OUTSIDE = 0.5


def check_scan(image: Volume) -> None:
    _check_volume(image)
    if image.grid.is_sheared:
        raise InputError(f"{image.name}: the scan's axes are not at right angles. Resample it onto a regular grid.")


def check_intensities(crop: Volume) -> None:
    if not np.isfinite(crop.voxels).all():
        raise InputError(f"{crop.name}: some voxels at the heart are not numbers (NaN or infinite).")
    if crop.voxels.min() == crop.voxels.max():
        raise InputError(f"{crop.name}: the image is blank at the heart.")


def check_thickness(wall_mm: float | None, wall_is_given: bool) -> None:
    if wall_mm is None:
        return
    if wall_is_given:
        raise InputError("A wall mask is used as given. Leave out either the wall thickness or the wall mask.")
    if not WALL_RANGE_MM[0] <= wall_mm <= WALL_RANGE_MM[1]:
        raise InputError(f"The wall thickness must be from {WALL_RANGE_MM[0]} to {WALL_RANGE_MM[1]} mm, not {wall_mm}.")


def checked_mask(mask: Volume, image: Volume) -> Volume:
    """The mask without the empty space around it."""
    check_geometry(mask, image)
    trimmed = mask.trimmed()
    if trimmed.voxels.size == 0:
        raise InputError(f"{mask.name}: the mask is empty.")
    return trimmed


def check_geometry(mask: Volume, image: Volume) -> None:
    _check_volume(mask)
    if mask.grid.shape == image.grid.shape and _has_blank_geometry(mask) and not _has_blank_geometry(image):
        raise InputError(
            f"{mask.name}: the mask has the scan's dimensions but no position or voxel size of its own. "
            f"Save it again with the geometry of {image.name}."
        )


def check_coverage(parts: Mapping[str, Sequence[Volume]], image: Volume) -> tuple[str, ...]:
    """Refuse masks that miss the scan, and return warnings for those that it cuts off."""
    warnings = []
    for role, masks in parts.items():
        for mask in masks:
            outside = 1 - float(image.grid.covers(mask.grid)[mask.voxels].mean())
            # An exclusion, such as a whole aorta, may well run out of the scan.
            if outside == 1 or (outside > _REFUSE_OUTSIDE and role != "exclude"):
                raise InputError(
                    f"{mask.name}: {outside:.0%} of the mask lies outside the image {image.name}. "
                    "Check that both are of the same scan and that the mask was saved with its position."
                )
            if outside > _WARN_OUTSIDE and role != "exclude":
                warnings.append(f"{outside:.0%} of the {role} mask lies outside the scan and was not measured.")
    return tuple(warnings)


def check_size(heart: Sequence[Volume]) -> None:
    largest = max(heart, key=_length_mm)
    if not _HEART_RANGE_MM[0] <= _length_mm(largest) <= _HEART_RANGE_MM[1]:
        raise InputError(
            f"{largest.name}: the mask is {_length_mm(largest):.3g} mm long, which no heart chamber is. "
            "Check the label and the voxel size."
        )


def check_wall_around_cavity(wall: np.ndarray, cavity: np.ndarray, wall_parts: Sequence[Volume]) -> None:
    names = ", ".join(mask.name for mask in wall_parts)
    if np.count_nonzero(wall & cavity) > 0.5 * np.count_nonzero(cavity):
        raise InputError(
            f"{names}: the wall mask covers most of the blood pool. Choose only the wall's labels or segments."
        )
    if _share_enclosed(wall, by=cavity) > max(0.5, _share_enclosed(cavity, by=wall)):
        raise InputError(f"{names}: the wall lies inside the blood pool. Are the two masks swapped?")


def _share_enclosed(mask: np.ndarray, by: np.ndarray) -> float:
    return float(enclosed_by(by)[mask].mean()) if mask.any() else 0.0


def _check_volume(volume: Volume) -> None:
    if volume.voxels.ndim != 3 or volume.voxels.shape != volume.grid.shape:
        raise InputError(f"{volume.name}: expected one value per voxel of a 3D grid, got shape {volume.voxels.shape}.")
    if not volume.grid.voxel_ml > 0:
        raise InputError(f"{volume.name}: the voxel size is missing or zero.")


def _has_blank_geometry(volume: Volume) -> bool:
    return np.allclose(np.abs(volume.grid.ijk_to_lps), np.eye(4))


def _length_mm(mask: Volume) -> float:
    return float((mask.grid.spacing_mm * mask.grid.shape).max())
