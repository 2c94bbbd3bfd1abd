"""What `auto` concludes about a scan, before any cut is made."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Assessment:
    """Scar is where `probability` exceeds a cut, by default 0.5, so the cut can move without recomputing.

    `probability` is float32 on the case's crop, and 0 outside its region. `difficulty` runs from 0 (easy) to 1, and
    `difficulty_reason` names its main cause in a clinician's words. `why_empty` is shown if no voxel passes the cut.
    """

    probability: np.ndarray
    difficulty: float
    difficulty_reason: str
    why_empty: str
    details: dict[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
