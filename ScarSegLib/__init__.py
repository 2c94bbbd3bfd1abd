"""ScarSeg's numeric core, which runs without Slicer. The names here are its public API (docs/python.md)."""

from .case import Case, make_case
from .chambers import CHAMBERS
from .errors import InputError
from .io.cases import load_case
from .io.images import read_image
from .io.phantoms import save_phantom
from .io.results import save_result
from .methods.registry import METHODS
from .phantom import make_phantom
from .pipeline import segment
from .result import Result
from .version import __version__
from .volume import Grid, Volume

__all__ = [
    "CHAMBERS",
    "METHODS",
    "Case",
    "Grid",
    "InputError",
    "Result",
    "Volume",
    "__version__",
    "load_case",
    "make_case",
    "make_phantom",
    "read_image",
    "save_phantom",
    "save_result",
    "segment",
]
