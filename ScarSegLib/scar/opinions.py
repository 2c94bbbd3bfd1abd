"""Several methods on one case, and where they disagree."""

from collections.abc import Sequence

import numpy as np

from ..image.segment_style import SCAR_TISSUE, SegmentStyle
from .scar import Scar

AGREED = SegmentStyle("All find scar", (0.1, 0.4, 1.0), SCAR_TISSUE)
DISPUTED = SegmentStyle("Only some find scar", (1.0, 0.4, 0.8), SCAR_TISSUE)


def agreed_and_disputed(results: Sequence[Scar]) -> tuple[np.ndarray, np.ndarray]:
    """On the case's crop. A method that could not judge the scan has no vote."""
    scars = [result.cropped_scar for result in results if result.burden] or [results[0].cropped_scar]
    agreed = np.logical_and.reduce(scars)
    return agreed, np.logical_or.reduce(scars) & ~agreed
