"""Optional packages, installed only if the user agrees."""

from __future__ import annotations

import importlib
import importlib.metadata
import importlib.util
import subprocess

import slicer
from slicer.i18n import tr as _

from ScarSegLib import InputError

_SLICERS_OWN = ("numpy", "scipy", "pillow", "pydicom")


def ensure_installed(module: str, package: str) -> None:
    """Slicer's own packages are pinned, so that pip chooses a release that fits them instead of replacing them."""
    if importlib.util.find_spec(module):
        return
    question = _("This needs the Python package {package}. Download and install it into Slicer now?")
    try:
        if slicer.util.confirmOkCancelDisplay(question.format(package=package), windowTitle="ScarSeg"):
            slicer.util.pip_install([package, *(f"{own}=={importlib.metadata.version(own)}" for own in _SLICERS_OWN)])
    except subprocess.CalledProcessError:
        pass  # the message below gives the remedy
    importlib.invalidate_caches()
    if not importlib.util.find_spec(module):
        remedy = _(
            "{package} is not installed. Without a network, copy its wheel files into a folder and run "
            "slicer.util.pip_install('--no-index --find-links FOLDER {package}') in the Python console."
        )
        raise InputError(remedy.format(package=package))
