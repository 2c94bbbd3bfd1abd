"""Whether the left ventricle's masks belong where they are. Blood inside a misplaced wall looks just like scar."""

import numpy as np
import scipy

from ....anatomy.slices import blurred, in_plane, slopes_per_mm
from .signal import Signal

_EDGE_BLUR_MM = 1.8
_REACH_MM = 12.0
_SURELY_BLOOD = 0.6
# From unremarkable to refused.
_EDGE_AGREEMENT = (0.85, 0.62)
_GAIN_FROM_SHIFT = (0.02, 0.13)


def misfit(signal: Signal) -> float:
    """0 for masks that fit, and 1 or more for those that have the wrong shape or place."""
    image = signal.image - signal.drift * signal.image.clip(0, 1)
    findings = (_edge_agreement(image, signal), _EDGE_AGREEMENT), (_gain_from_shift(image, signal), _GAIN_FROM_SHIFT)
    return max(0.0, *((value - good) / (bad - good) for value, (good, bad) in findings))


def _edge_agreement(image: np.ndarray, signal: Signal) -> float:
    """The mean cosine between the blood pool's edge and the image's. Scar and blood are clipped alike, so have none."""
    rise = slopes_per_mm(blurred(image.clip(-0.5, 0.8), signal.spacing_mm, _EDGE_BLUR_MM), signal.spacing_mm)
    inward = slopes_per_mm(signal.near_inside, signal.spacing_mm)
    steepness = np.linalg.norm(rise, axis=0)
    most = np.sum(np.linalg.norm(inward, axis=0) * steepness**2)
    return float(np.sum(rise * inward * steepness) / most) if most else 0.0


def _gain_from_shift(image: np.ndarray, signal: Signal) -> float:
    """The share of the blood pool's mask that would turn from muscle to blood if it were moved to its best place."""
    axes = np.flatnonzero(in_plane(signal.spacing_mm)).tolist()
    reach = np.rint(_REACH_MM / signal.spacing_mm).astype(int) * in_plane(signal.spacing_mm)
    padded = np.pad((image / _SURELY_BLOOD).clip(0, 1), np.column_stack([reach, reach]), mode="edge")
    sizes = [scipy.fft.next_fast_len(padded.shape[axis], real=True) for axis in axes]
    spectrum = (
        scipy.fft.rfftn(padded, sizes, axes) * scipy.fft.rfftn(signal.inside / signal.inside.sum(), sizes, axes).conj()
    )
    summed = spectrum.sum(axis=tuple({0, 1, 2} - set(axes)), keepdims=True)
    blood_shares = scipy.fft.irfftn(summed, sizes, axes)[tuple(slice(2 * steps + 1) for steps in reach)]
    return float(blood_shares.max() - blood_shares[tuple(reach)])
