"""A phantom as files."""

from functools import partial
from pathlib import Path

from ..formats.images import write_image
from ..formats.markups import write_points
from ..formats.safe_writing import write_folder
from . import Phantom


def save_phantom(phantom: Phantom, folder: str | Path) -> None:
    """Write lge, cavity, wall, exclude and truth as .nii.gz, any landmarks as landmarks.mrk.json, and phantom.json."""
    volumes = {"lge": phantom.image, **phantom.masks, "truth": phantom.truth}
    writers = {f"{name}.nii.gz": partial(write_image, volume) for name, volume in volumes.items()}
    if phantom.landmarks:
        writers["landmarks.mrk.json"] = partial(write_points, [(one.label, one.point_mm) for one in phantom.landmarks])
    write_folder(Path(folder), writers, "phantom.json", phantom.record())
