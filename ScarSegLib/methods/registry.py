"""Every method. The panel, the command line and its help, and the provenance are built from this list."""

from ..errors import InputError
from . import auto, kmeans
from .method import Method

METHODS = {method.name: method for method in (auto.METHOD, kmeans.METHOD)}
DEFAULT_METHOD = auto.METHOD.name


def find_method(name: str) -> Method:
    if name.lower() not in METHODS:
        raise InputError(f"Unknown method '{name}'. Choose from: {', '.join(METHODS)}.")
    return METHODS[name.lower()]
