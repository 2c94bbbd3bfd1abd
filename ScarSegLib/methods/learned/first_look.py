"""A first look at a scan: `auto`'s opinion, and brightness on scales that gain, offset and spikes do not move."""

from dataclasses import dataclass, replace

import numpy as np

from ...anatomy.blood import blood_pool, cavity_of, fit_blood
from ...anatomy.prepare import PreparedCase
from ...case.chambers import LEFT_VENTRICLE
from .. import auto
from ..auto.assessment import Assessment
from ..auto.thick_wall.lesions import DRIFT, find_lesions
from ..auto.thick_wall.signal import measure_signal

_EDGE = 0.8
_THIN_EDGE_SD = 3.0  # about where scar begins in a thin wall, above blood
_LEAST_SD = 0.02  # of blood's height above the darkest wall


@dataclass(frozen=True, eq=False)
class FirstLook:
    """Both scales of brightness flatten out towards -2 and 2."""

    prepared: PreparedCase
    assessment: Assessment
    inside: np.ndarray  # all that the wall surrounds
    image: np.ndarray  # 0 at dark wall, and about 1 at blood
    enhancement: np.ndarray  # 0 at the reference tissue, and about `_EDGE` at a lesion's edge

    @property
    def candidates(self) -> np.ndarray:
        """The voxels that a model judges: the wall and, where the blood pool is searched too, its brighter part."""
        return self.prepared.wall | (self.prepared.region & (self.enhancement > _EDGE / 2))


def first_look(prepared: PreparedCase) -> FirstLook:
    assessment = auto.assess(prepared)  # what it refuses, no model can judge
    if prepared.case.chamber == LEFT_VENTRICLE:
        signal = measure_signal(prepared)
        # Without the finder's doubts, which depend a little on how the patient lay.
        assessment = replace(assessment, probability=find_lesions(signal).probability)
        inside, image = signal.inside, (signal.image - DRIFT * signal.drift - signal.glow).clip(-1, 4)
        enhancement = image / assessment.details["edge_level"]
    else:
        inside = cavity_of(prepared)
        blood = fit_blood(prepared.image, blood_pool(inside, prepared.spacing_mm))
        above = prepared.image - blood.level
        span = max(abs(float(np.percentile(above[prepared.wall], 2))), blood.sd) or 1.0
        image, enhancement = 1 + above / span, above / (_THIN_EDGE_SD * max(blood.sd, _LEAST_SD * span))
    return FirstLook(prepared, assessment, inside, _flattened(image), _flattened(_EDGE * enhancement))


def _flattened(values: np.ndarray) -> np.ndarray:
    return 2 * np.tanh(values.astype(np.float32) / 2)
