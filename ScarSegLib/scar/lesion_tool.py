"""One click removes a false lesion, or adds one that was missed."""

import numpy as np

from ..errors import InputError
from ..image.arrays import filled
from ..image.volume import Volume
from ..measures.lesions import label_lesions
from ..numerics.regions import grown_from, smoothed_within

_AIM_MM = 2.0  # how far a click may miss
_SMOOTHING_MM = 0.8
_LARGEST_RADIUS_MM = 25.0
_LEAST_SD = 2.0


def toggled_lesion(image: Volume, region: np.ndarray, scar: np.ndarray, point_mm: np.ndarray) -> np.ndarray:
    """The scar without the lesion at the point or, if there is none, with what is enhanced there.

    The masks lie on the image's grid. A new lesion stays in `region`, and ends halfway from healthy tissue to its peak.
    """
    spacing_mm, searched = image.grid.spacing_mm, region | scar
    clicked = np.rint(image.grid.indices_at(point_mm))
    distance_mm = np.linalg.norm((np.argwhere(searched) - clicked) * spacing_mm, axis=1)
    if distance_mm.min() > _AIM_MM:
        raise InputError("Click on a lesion, or on enhancement in the wall.")
    if (hit := scar & filled(searched, distance_mm == distance_mm.min())).any():
        labels = label_lesions(scar)
        return scar & (labels != labels[hit][0])

    healthy, smooth = region & ~scar, smoothed_within(np.nan_to_num(image.voxels), region, _SMOOTHING_MM / spacing_mm)
    aimed = healthy & filled(searched, distance_mm <= _AIM_MM)
    low, usual = np.percentile(smooth[healthy], [16, 50])  # one SD apart, on the side that scar does not reach
    peak = smooth[aimed].max()
    if peak <= usual + _LEAST_SD * (usual - low):
        raise InputError("Nothing is enhanced there. Paint it if you see scar.")
    bright = healthy & filled(searched, distance_mm <= _LARGEST_RADIUS_MM) & (smooth > (usual + peak) / 2)
    return scar | grown_from(aimed & (smooth == peak), bright)
