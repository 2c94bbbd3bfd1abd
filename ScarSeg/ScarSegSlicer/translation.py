"""Slicer's translations, for code that also runs on the slicer-core wheel, which has none."""

try:
    from slicer.i18n import tr as _
except ImportError:
    _ = str

__all__ = ["_"]
