"""The `scarseg` command."""

from .main import main, program

__all__ = ["main", "program"]
