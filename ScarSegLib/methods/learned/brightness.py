"""A scan's brightness on two scales that gain, offset and extreme voxels do not move."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...anatomy.prepare import PreparedCase
from ...anatomy.reference import blood_pool, cavity_of, fit_blood
from ...chambers import LEFT_VENTRICLE
from ..auto.assessment import Assessment
from ..auto.lv_lesions import Constants
from ..auto.lv_signal import measure_signal

_THIN_EDGE_SD = 3.0  # about where scar begins in a thin wall, above blood
_LEAST_SD = 0.02  # of blood's height above the darkest wall


@dataclass(frozen=True, eq=False)
class Brightness:
    """Both scales flatten out towards -2 and 2."""

    inside: np.ndarray  # all that the wall surrounds
    of_blood: np.ndarray  # 0 at dark wall, and about 1 at blood
    of_scar: np.ndarray  # 0 at the reference tissue, and about 0.8 at a lesion's edge


def measure_brightness(prepared: PreparedCase, first: Assessment) -> Brightness:
    if prepared.case.chamber == LEFT_VENTRICLE:
        signal = measure_signal(prepared)
        image = (signal.image - Constants().drift * signal.drift).clip(-1, 4)
        return Brightness(signal.inside, _flattened(image), _flattened(0.8 * image / first.details["edge_level"]))
    cavity = cavity_of(prepared)
    blood = fit_blood(prepared.image, blood_pool(cavity, prepared.spacing_mm))
    above = prepared.image - blood.level
    span = max(abs(float(np.percentile(above[prepared.wall], 2))), blood.sd) or 1.0
    edge = _THIN_EDGE_SD * max(blood.sd, _LEAST_SD * span)
    return Brightness(cavity, _flattened(1 + above / span), _flattened(0.8 * above / edge))


def _flattened(values: np.ndarray) -> np.ndarray:
    return 2 * np.tanh(values.astype(np.float32) / 2)
