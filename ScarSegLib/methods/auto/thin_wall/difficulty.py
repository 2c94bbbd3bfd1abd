"""The doubts about a thin wall's result."""

import numpy as np

from ....image.grid import stack_axis
from ..doubts import Doubt
from .lesions import Evidence, Lesions
from .survey import Survey


def doubts_about(survey: Survey, evidence: Evidence, lesions: Lesions) -> list[Doubt]:
    """Each weighs a rough chance of a wrong voxel."""
    prepared, scar = survey.prepared, lesions.probability > 0.5
    least, most = (np.count_nonzero(lesions.probability > cut) for cut in (0.75, 0.25))
    # A speck of doubt in a clean wall is no reason to look first at that scan.
    borderline = (most - least) / (most + 0.01 * evidence.wall_voxels)
    peak_sd = float(np.median(evidence.peak[scar])) if scar.any() else np.inf
    causes = {
        "low contrast between scar and blood": _falling(peak_sd, 4),
        "much borderline enhancement": borderline**2,
        "noise, or uneven blood": _falling(survey.span, 4),
        "a mask that may be misplaced": max(
            survey.fit_lost * min(survey.misplaced_mm / prepared.case.wall_mm, 1), _falling(survey.fit, 0.21, 8)
        ),
        "diffuse enhancement, which may be undercounted": (1 - _falling(max(evidence.wall_level, 0), 2.5)),
        "slices that are thicker than the wall": 0.0 if stack_axis(prepared.spacing_mm) is None else 0.5,
    }
    return [Doubt(weight, reason) for reason, weight in causes.items()]


def _falling(value: float, half_at: float, steepness: float = 3) -> float:
    return 1 / (1 + (value / half_at) ** steepness)
