"""The doubts about a thin wall's result."""

import numpy as np

from ....case.chambers import LEFT_ATRIUM
from ....image.grid import stack_axis
from ...confidence import RANGE_SENSITIVITIES, scar_at
from ..doubts import Doubt
from .lesions import Evidence, Lesions, falling
from .survey import Survey

_NOTABLE_WALL, _NOTABLE_SCAR = 0.03, 1 / 3  # a change matters if it exceeds both shares


def doubts_about(survey: Survey, evidence: Evidence, lesions: Lesions) -> list[Doubt]:
    """Each weighs a rough chance of a wrong voxel."""
    prepared, scar = survey.prepared, lesions.probability > 0.5
    least, most = (np.count_nonzero(scar_at(lesions.probability, at)) for at in RANGE_SENSITIVITIES)
    notable = max(_NOTABLE_WALL * np.count_nonzero(prepared.wall), _NOTABLE_SCAR * np.count_nonzero(scar))
    peak_sd = float(np.median(evidence.peak[scar])) if scar.any() else np.inf
    causes = {
        "low contrast between scar and blood": falling(peak_sd, 4) * min(np.count_nonzero(scar) / notable, 1),
        "much borderline enhancement": 1 - falling(float((most - least) / notable), 2.5, 2),
        "noise, or uneven blood": falling(survey.span, 4),
        "a mask that may be misplaced": max(
            survey.fit_lost * min(survey.misplaced_mm / prepared.case.wall_mm, 1), falling(survey.fit, 0.21, 8)
        ),
        "diffuse enhancement, which may be undercounted": 1 - falling(max(evidence.healthy, 0), 4, 4),
        "slices that are thicker than the wall": 0.0 if stack_axis(prepared.spacing_mm) is None else 0.5,
    }
    if prepared.case.chamber == LEFT_ATRIUM:
        causes["little enhancement anywhere, as in an early scan"] = falling(survey.enhancement, 0.11, 6)
    return [Doubt(weight, reason) for reason, weight in causes.items()]
