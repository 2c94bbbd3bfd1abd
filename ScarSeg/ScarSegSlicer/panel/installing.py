"""Optional packages, installed only if the user agrees."""

import contextlib
import importlib
import importlib.metadata
import importlib.util
import subprocess
import sys

import slicer
from slicer.i18n import tr as _

from ScarSegLib import InputError

from .progress import progress_dialog

_SLICERS_OWN = ("numpy", "scipy", "pillow", "pydicom")


def ensure_installed(module: str, package: str) -> None:
    """Slicer's own packages are pinned, so that pip chooses a release that fits them instead of replacing them."""
    importlib.invalidate_caches()  # it may just have been installed from the console
    if importlib.util.find_spec(module):
        return
    wanted = [package, *(f"{own}=={importlib.metadata.version(own)}" for own in _SLICERS_OWN)]
    question = _("This needs the Python package {package}. Download and install it into Slicer now?")
    if slicer.util.confirmOkCancelDisplay(question.format(package=package), windowTitle="ScarSeg"):
        # If pip fails, the message below gives the remedy.
        with progress_dialog(can_cancel=False) as progress, contextlib.suppress(subprocess.CalledProcessError):
            progress(_("Installing {package}").format(package=package), 0, 0)
            slicer.util.pip_install(wanted)
        importlib.invalidate_caches()
    if not importlib.util.find_spec(module):
        # As a list, since Slicer splits a string at a folder's spaces and drops its backslashes.
        remedy = _(
            "{package} is not installed. Without a network, run this on a computer of the same kind that has one:\n"
            "pip download -d FOLDER --only-binary :all: --python-version {python} {wanted}\n"
            "Copy the folder here, and run this in Slicer's Python console:\n"
            "slicer.util.pip_install(['--no-index', '--find-links', r'FOLDER', '{package}'])"
        )
        python = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise InputError(remedy.format(package=package, python=python, wanted=" ".join(wanted)))
