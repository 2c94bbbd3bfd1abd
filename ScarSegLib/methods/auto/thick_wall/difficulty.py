"""The doubts about a left ventricle's result."""

import numpy as np

from ...confidence import doubtful_share
from ..doubts import Doubt, between
from .checks import UNNULLED_MUSCLE, Quality
from .lesions import Lesions
from .signal import MOST_NOISE, Signal

# Up to these, a scan is unremarkable. A doubt's weight reaches 1 where the scan would be refused.
_USUAL_NOISE = 0.3
_NULLED_MUSCLE = 0.15
_LIKE_BLOOD = (0.15, 0.7)


def doubts_about(signal: Signal, lesions: Lesions, quality: Quality, like_blood: np.ndarray) -> list[Doubt]:
    scar = lesions.probability > 0.5
    return [
        Doubt(doubtful_share(lesions.probability[signal.wall]), "low contrast at the scar's edge"),
        Doubt(min(lesions.certainty, 1 - lesions.certainty), "a borderline lesion"),
        Doubt(
            between(signal.noise, _USUAL_NOISE, MOST_NOISE),
            "noise",
            "The scan is noisy for its contrast between blood and muscle, so faint scar may be missed.",
        ),
        Doubt(
            between(float(like_blood[scar].sum() / (scar.sum() + 1)), *_LIKE_BLOOD),
            "scar that may be blood",
            "Much of the scar looks like blood. Check that the blood pool is not drawn too small.",
        ),
        Doubt(
            quality.misfit,
            "a mask that may be misplaced",
            "The blood pool mask follows the image poorly. Check it: blood inside the wall mask is taken for scar.",
        ),
        Doubt(
            between(quality.muscle_share, _NULLED_MUSCLE, UNNULLED_MUSCLE),
            "muscle that is not fully nulled",
            "The muscle is grey. Check that the scan is LGE and that its inversion time is right.",
        ),
    ]
