"""Every method. The panel, the command line and its help, and the provenance are built from this list."""

from ..errors import InputError
from . import auto, fwhm, gmm, gmm_fwhm, gmm_growcut, grabcut, iir, kmeans, learned, mixture, nsd, otsu
from .method import Method

_MODULES = auto, learned, nsd, fwhm, iir, otsu, kmeans, mixture, gmm, gmm_fwhm, gmm_growcut, grabcut

METHODS: dict[str, Method] = {module.METHOD.name: module.METHOD for module in _MODULES}
TRAINERS = {method.trainer.name: method.trainer for method in METHODS.values() if method.trainer}
DEFAULT_METHOD = auto.METHOD.name


def find_method(name: str) -> Method:
    if name.lower() not in METHODS:
        raise InputError(f"Unknown method '{name}'. Choose from: {', '.join(METHODS)}.")
    return METHODS[name.lower()]
