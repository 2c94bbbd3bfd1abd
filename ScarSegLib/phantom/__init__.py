"""Seeded LGE scans with known truth."""

from .generate import SCAR_PATTERNS, UNASSESSABLE_PATTERNS, Phantom, make_phantom

__all__ = ["SCAR_PATTERNS", "UNASSESSABLE_PATTERNS", "Phantom", "make_phantom"]
