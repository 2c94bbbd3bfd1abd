"""No-reflow (microvascular obstruction): the dark core of an infarct."""

import numpy as np

from ..anatomy.hollow import hollow_within
from ..anatomy.slices import blurred
from ..image.arrays import padded_box
from ..image.grid import stack_axis
from ..numerics.regions import grown_from
from .brightness import scar_maximum
from .heart import Heart
from .lesions import label_lesions

_SMOOTHING_MM = 0.6
_SMALLEST_ML = 0.1
# From remote muscle at 0 to the scar's maximum at 1.
_BRIGHTEST = 0.5
_DIP = 0.15  # below the lowest point of its rim
_RIMS = np.linspace(0.2, _BRIGHTEST + _DIP, 10)


def find_no_reflow(heart: Heart, remote: float | None) -> np.ndarray | None:
    """Dark scar that brighter scar shuts in, alone or against the cavity; in a stack, slice by slice.

    The scar's dim edge, and healthy muscle that was painted over, are open to the rest of the wall, and are left out.
    None if the scar is no brighter than the `remote` muscle, or there is no such muscle.
    """
    scar, spacing_mm = heart.scar & heart.wall, heart.grid.spacing_mm
    if not scar.any():
        return scar
    if remote is None or (maximum := scar_maximum(heart)) <= remote:
        return None
    level = blurred((heart.image.astype(float) - remote) / (maximum - remote), spacing_mm, _SMOOTHING_MM)
    around = ~scar & ~hollow_within(heart.wall, heart.cavity, spacing_mm)
    # The work is in the labelling, so it is kept to the scar and its neighbours.
    box = padded_box(scar)
    core, level, around, scar = np.zeros_like(scar), level[box], around[box], scar[box]
    for rim in _RIMS:
        dark = scar & (level < rim)
        shut_in = dark & ~grown_from(around, dark, stack_axis(spacing_mm))
        core[box] |= grown_from(shut_in & (level < rim - _DIP), shut_in & (level < _BRIGHTEST), stack_axis(spacing_mm))
    labels = label_lesions(core[box])
    core[box] &= (np.bincount(labels.ravel()) * heart.grid.voxel_ml >= _SMALLEST_ML)[labels]
    return core
