"""Scans and masks from which no number should be given. docs/auto-left-ventricle.md says what these checks miss."""

from dataclasses import dataclass

import numpy as np

from ....anatomy.prepare import PreparedCase
from ....anatomy.slices import blurred
from ....errors import NotAssessable
from ....image.arrays import enclosed_by
from ....image.grid import stack_axis
from .lesions import Lesions
from .mask_fit import misfit_of
from .signal import Signal, purity_of

_GREY_MUSCLE = 0.25  # of blood, above the background; nulled muscle is darker
UNNULLED_MUSCLE = 0.45
_FLAT_BACKGROUND = 0.18  # its spread, as a share of its distance from muscle
_CINE_GRAIN = 0.03
_LEAST_MEAN_ROUNDNESS = 0.925
_LEAST_ROUNDNESS = 0.9  # along any one axis of a 3D scan
_THINNEST_WALL_PURITY = 0.35  # that of a wall of about 3.5 mm
_MOST_SCAR = 0.75
_MOST_LINING = 0.88
_BRIGHTEST_SCAR = 5.0
_VOID = -2.0
_FLARE_ML = 0.5
_VOID_ML = 1.5
_GLOW_MM = 5.0
_GLOW = 0.6


@dataclass(frozen=True)
class Quality:
    misfit: float  # of the masks, from 0 to 1
    muscle_share: float  # of blood's signal; 0 where the image has no background to measure it from


def check_chamber(prepared: PreparedCase) -> None:
    case = prepared.case
    # Exclusions are put back, since they change the shape.
    heart = np.logical_or.reduce([mask for mask in (prepared.wall, case.wall, case.cavity) if mask is not None])
    heart |= enclosed_by(heart) if case.cavity is not None else prepared.hollow
    axis = stack_axis(prepared.spacing_mm)
    roundness = [_roundness(heart, each) for each in (range(3) if axis is None else [axis])]
    if np.mean(roundness) < _LEAST_MEAN_ROUNDNESS or min(roundness) < _LEAST_ROUNDNESS:
        raise NotAssessable(
            "The masks do not have the shape of a left ventricle. Are they of the right ventricle or an atrium?"
        )
    if np.median(purity_of(prepared.wall, prepared.spacing_mm)) < _THINNEST_WALL_PURITY:
        raise NotAssessable("The wall is too thin for a left ventricle. Is it the right ventricle's or an atrium's?")


def check_scan(prepared: PreparedCase, signal: Signal, lesions: Lesions) -> Quality:
    """Refuse a scan that cannot be judged, and say how near the others come to that."""
    if (misfit := misfit_of(prepared, signal)).score > 1:
        raise NotAssessable(f"The masks do not follow the heart in this scan. {misfit.cause}")
    scar = (lesions.probability > 0.5)[signal.wall]
    lining = signal.near_inside[signal.wall] > 0.1
    if scar.mean() > _MOST_SCAR or (lining.any() and scar[lining].mean() > _MOST_LINING):
        raise NotAssessable(
            "The wall is enhanced all round, so there is no healthy muscle to compare with. This may be diffuse "
            "disease, such as amyloidosis, or failed nulling."
        )
    quality = Quality(misfit.score, _muscle_share(signal))
    if quality.muscle_share > UNNULLED_MUSCLE:
        raise NotAssessable(
            "The muscle is not nulled. The inversion time may be wrong, the whole wall enhanced, or the scan not LGE."
        )
    if quality.muscle_share > _GREY_MUSCLE and _grain(signal) < _CINE_GRAIN:
        raise NotAssessable("The scan does not look like LGE: its muscle is grey and free of noise, as in a cine scan.")
    if _has_metal_artefact(signal, lesions.peak):
        raise NotAssessable(
            "Part of the heart is brighter or darker than any tissue, as beside a wire or a device, or the masks "
            "are not of this scan."
        )
    return quality


def glow_warnings(signal: Signal) -> list[str]:
    """A broad bright patch of blood may be an artefact. Real scar causes it too, so it refuses no scan."""
    lifted = signal.pool * (signal.image - signal.drift - 1)
    lift, share = (blurred(each, signal.spacing_mm, _GLOW_MM) for each in (lifted, signal.pool))
    if not np.any(signal.pool & (share > 0.4) & (lift > _GLOW * share)):
        return []
    return [
        "Part of the blood pool is much brighter than the rest. Unless that is a scarred papillary muscle, look for an "
        "artefact, as from a device: where it crosses the wall, it is taken for scar."
    ]


def _roundness(mask: np.ndarray, axis: int) -> float:
    """The sections' area over that of ellipses with the same moments: 1 for ellipses, less for crescents and lobes."""
    sections = [np.argwhere(section) for section in np.moveaxis(mask, axis, 0) if section.any()]
    moments = [np.cov(points.T, bias=True) + np.eye(2) / 12 for points in sections]
    return np.count_nonzero(mask) / float(4 * np.pi * np.sqrt(np.linalg.det(moments)).sum())


def _muscle_share(signal: Signal) -> float:
    """An offset hides the scan's zero, but in a magnitude image the lung shows it, as a flat floor."""
    scanned = _without_padding(signal.image)
    image, outside = signal.image[scanned], signal.outside[scanned]
    if not outside.any():
        return 0.0
    darkest, dark = np.percentile(blurred(image.clip(-10, 4), signal.spacing_mm, 1)[outside], [1, 15])
    return float(-darkest / (1 - darkest)) if dark - darkest < -_FLAT_BACKGROUND * darkest else 0.0


def _without_padding(image: np.ndarray) -> tuple[np.ndarray, ...]:
    """An index that leaves out planes of one grey level, which would pass for the flattest of floors."""
    return np.ix_(*(np.ptp(image, axis=others) > 0 for others in ((1, 2), (0, 2), (0, 1))))


def _grain(signal: Signal) -> float:
    """The noise from voxel to voxel in the middle of the wall."""
    return float(np.median(np.abs(signal.image[signal.wall] - signal.smooth)[signal.pure]))


def _has_metal_artefact(signal: Signal, peak: float) -> bool:
    """Scarred papillary muscles brighten the blood pool too, but no more than the scar in the wall."""

    def patches_ml(voxels: np.ndarray) -> float:
        if not voxels.any():
            return 0.0
        return np.count_nonzero(blurred(voxels, signal.spacing_mm, 1.5) > 0.5) * signal.voxel_ml

    flare = signal.pool & (signal.image - signal.drift > np.clip(peak, 1.3, 2.8) + 0.2 + signal.noise)
    void = ~signal.outside & (signal.image < _VOID)
    return peak > _BRIGHTEST_SCAR or patches_ml(flare) > _FLARE_ML or patches_ml(void) > _VOID_ML
