"""Several methods on one case, and where they disagree."""

from collections.abc import Sequence

import numpy as np

from .scar import Result


def agreed_and_disputed(results: Sequence[Result]) -> tuple[np.ndarray, np.ndarray]:
    """On the case's crop. A method that could not judge the scan has no vote."""
    scars = [result.cropped_scar for result in results if result.burden] or [results[0].cropped_scar]
    agreed = np.logical_and.reduce(scars)
    return agreed, np.logical_or.reduce(scars) & ~agreed
