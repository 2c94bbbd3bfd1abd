"""Finding a chamber, its wall and its landmarks in a scan (docs/finding-the-heart.md)."""

from .finding import find_anatomy
from .found import FoundAnatomy

__all__ = ["FoundAnatomy", "find_anatomy"]
