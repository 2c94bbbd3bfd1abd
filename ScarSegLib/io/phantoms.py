"""A phantom as files."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ..phantom import Phantom
from .folder import write_folder
from .images import write_image
from .markups import write_landmarks


def save_phantom(phantom: Phantom, folder: str | Path) -> None:
    """Write lge, cavity, wall, exclude and truth as .nii.gz, any landmarks as landmarks.mrk.json, and phantom.json."""
    volumes = {"lge": phantom.image, **phantom.masks, "truth": phantom.truth}
    writers = {f"{name}.nii.gz": partial(write_image, volume) for name, volume in volumes.items()}
    if phantom.landmarks:
        writers["landmarks.mrk.json"] = partial(write_landmarks, phantom.landmarks)
    write_folder(Path(folder), writers, "phantom.json", phantom.record())
