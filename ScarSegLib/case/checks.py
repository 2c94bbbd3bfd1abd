"""Input that would give a wrong number is refused here, with the file's name and the cause."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from ..errors import InputError
from ..image.arrays import enclosed_by
from ..image.lost_position import laid_on_scan
from ..image.two_positions import by_agreed_position
from ..image.volume import Volume
from .landmarks import Landmark, points_by_key

WALL_RANGE_MM = (0.5, 20.0)
_HEART_RANGE_MM, _USUAL_RANGE_MM = (18.0, 300.0), (40.0, 200.0)
_LARGEST_ML, _USUAL_LARGEST_ML = 1500, 600
_HOLLOW = 0.1  # the least that a wall encloses, as a share of its own volume
_WARN_OUTSIDE = 0.02
_REFUSE_OUTSIDE = 0.2


def check_scan(image: Volume) -> None:
    _check_volume(image)
    if image.grid.is_sheared:
        raise InputError(f"{image.name}: the scan's axes are not at right angles. Resample it onto a regular grid.")


def check_intensities(crop: Volume) -> None:
    known = crop.voxels[np.isfinite(crop.voxels)] if crop.voxels.dtype.kind == "f" else crop.voxels
    if known.size == 0 or known.min() == known.max():
        raise InputError(f"{crop.name}: the image is blank at the heart.")


def check_landmarks(landmarks: Sequence[Landmark], image: Volume) -> None:
    for key, point_mm in points_by_key(landmarks).items():
        index = image.grid.indices_at(point_mm)
        if not (np.all(index >= -1) and np.all(index <= image.grid.shape)):
            raise InputError(f"The landmark {key} lies outside the image {image.name}. Is it of this scan?")


def check_thickness(wall_mm: float | None, wall_is_given: bool) -> None:
    if wall_mm is None:
        return
    if wall_is_given:
        raise InputError("A wall mask is used as given. Leave out either the wall thickness or the wall mask.")
    if not WALL_RANGE_MM[0] <= wall_mm <= WALL_RANGE_MM[1]:
        raise InputError(f"The wall thickness must be from {WALL_RANGE_MM[0]} to {WALL_RANGE_MM[1]} mm, not {wall_mm}.")


def checked_mask(mask: Volume, image: Volume, warnings: list[str]) -> Volume:
    """The mask where it lies on the scan, without the empty space around it."""
    _check_volume(mask)
    mask = by_agreed_position(mask, image)
    trimmed = mask.trimmed()
    if trimmed.voxels.size == 0:
        raise InputError(f"{mask.name}: the mask is empty.")
    moved = laid_on_scan(mask, image, warnings)
    return trimmed if moved is mask else moved.trimmed()


def drawn_parts(masks: Sequence[Volume], image: Volume, warnings: list[str]) -> list[Volume]:
    """`checked_mask` for a scar, which may be empty."""
    return [checked_mask(mask, image, warnings) for mask in masks if mask.voxels.any()]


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
                    "Check that both are of the same scan and that the mask was saved with its position. If the scan "
                    "covers only part of the chamber, crop the mask to it."
                )
            if outside > _WARN_OUTSIDE and role != "exclude":
                warnings.append(f"{outside:.0%} of the {role} mask lies outside the scan and was not measured.")
    return tuple(warnings)


def check_size(heart: Sequence[Volume], image: Volume, warnings: list[str]) -> None:
    largest = max(heart, key=_length_mm)
    length_mm, volume_ml = (
        _length_mm(largest),
        max(np.count_nonzero(mask.voxels) * mask.grid.voxel_ml for mask in heart),
    )
    size, remedy = f"{length_mm:.3g} mm long and holds {volume_ml:.3g} mL", "Check the label and the voxel size."
    if not (_HEART_RANGE_MM[0] <= length_mm <= _HEART_RANGE_MM[1] and volume_ml <= _LARGEST_ML):
        raise InputError(f"{largest.name}: the mask is {size}, which fits no heart chamber. {remedy}")
    if not (_USUAL_RANGE_MM[0] <= length_mm <= _USUAL_RANGE_MM[1] and volume_ml <= _USUAL_LARGEST_ML):
        warnings.append(f"The chamber is {size}, which is unusual. {remedy}")
    elif np.allclose(np.abs(image.grid.ijk_to_lps), np.eye(4)):
        warnings.append("The scan has 1 mm voxels and no position, as when a header is lost. If so, volumes are wrong.")


def check_one_structure(parts: Sequence[np.ndarray], name: str, contents: str = "") -> None:
    """Refuse labels that together are a wall and the blood inside it."""
    union = np.logical_or.reduce(parts)
    total = np.count_nonzero(union)
    if np.count_nonzero(enclosed_by(union)) < _HOLLOW * total:
        for part in parts:
            if np.count_nonzero(part) > 0.2 * total and _share_enclosed(part, by=union & ~part) > 0.8:
                raise InputError(
                    f"{name}: it holds both a wall and its blood pool. Choose one of them. {contents}".strip()
                )


def check_every_slice_drawn(mask: np.ndarray, slice_axis: int, name: str) -> None:
    for axis in range(3):
        areas = np.count_nonzero(mask, axis=tuple({0, 1, 2} - {axis}))
        drawn = np.flatnonzero(areas > 0.1 * areas.max())  # stray islands do not count
        gaps = sum(not areas[start + 1 : stop].all() for start, stop in itertools.pairwise(drawn))
        if gaps >= (1 if axis == slice_axis else 3):
            raise InputError(
                f"{name}: the mask skips slices of the scan. Draw it on each, or use Segment Editor's 'Fill between "
                "slices'. To leave a slice out, exclude it."
            )


def check_solid(cavity: np.ndarray, slice_axis: int, name: str) -> None:
    if np.count_nonzero(enclosed_by(cavity, {0, 1, 2} - {slice_axis})) > 0.5 * np.count_nonzero(cavity):
        raise InputError(f"{name}: the blood pool mask is hollow. If it is the wall, give it as the wall.")


def check_hollow(wall: np.ndarray, warnings: list[str]) -> None:
    """Not refused, since a published method can be run on any region."""
    if np.count_nonzero(enclosed_by(wall)) < _HOLLOW * np.count_nonzero(wall):
        warnings.append("The wall mask encloses no blood pool. If it includes the blood, do not trust these numbers.")


def check_wall_around_cavity(wall: np.ndarray, cavity: np.ndarray, names: str) -> None:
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


def _length_mm(mask: Volume) -> float:
    return float((mask.grid.spacing_mm * mask.grid.shape).max())
