"""A phantom as files."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ..phantom import Phantom
from .folder import write_folder
from .images import write_image


def save_phantom(phantom: Phantom, folder: str | Path) -> None:
    """Write lge, cavity, wall, exclude and truth as .nii.gz, and phantom.json."""
    volumes = {"lge": phantom.image, **phantom.masks, "truth": phantom.truth}
    writers = {f"{name}.nii.gz": partial(write_image, volume) for name, volume in volumes.items()}
    write_folder(Path(folder), writers, "phantom.json", phantom.record())
