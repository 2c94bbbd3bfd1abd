"""Seeded LGE scans with known truth."""

from .generate import SCAR_PATTERNS, UNASSESSABLE_PATTERNS, Phantom, make_phantom
from .whole_chest import make_chest_phantom

SAMPLE_SEED = 1  # of the demo and the sample cases

__all__ = ["SAMPLE_SEED", "SCAR_PATTERNS", "UNASSESSABLE_PATTERNS", "Phantom", "make_chest_phantom", "make_phantom"]
