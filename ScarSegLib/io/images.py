"""Image files to volumes and back."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..volume import Grid, Volume
from .truncation import check_complete

# ITK opens more formats, but some lose the orientation and none reports a file that was cut short.
_SUFFIXES = (".nii", ".nii.gz", ".nrrd", ".nhdr", ".mha", ".mhd")


def read_image(path: str | Path) -> Volume:
    """A 3D scan from a NIfTI, NRRD or MetaImage file."""
    image, _ = read_with_header(Path(path))
    if image.voxels.ndim != 3 or np.iscomplexobj(image.voxels):
        raise InputError(f"{path}: it has several values per voxel, so it is not a grey-level scan.")
    return image


def read_with_header(path: Path) -> tuple[Volume, dict[str, str]]:
    """The voxels, with a last axis if there are several values in each, and the header's fields."""
    import SimpleITK as sitk

    if not path.is_file():
        cause = "it is a folder; give a NIfTI, NRRD or MetaImage file" if path.is_dir() else "no such file"
        raise InputError(f"{path}: {cause}.")
    if not path.name.lower().endswith(_SUFFIXES):
        raise InputError(f"{path}: it is not a NIfTI, NRRD or MetaImage file ({', '.join(_SUFFIXES)}).")
    # ITK warns, in its own terms, of header quirks that it has already resolved.
    showed_warnings = sitk.ProcessObject.GetGlobalWarningDisplay()
    sitk.ProcessObject.SetGlobalWarningDisplay(False)
    try:
        image = sitk.ReadImage(str(path))
    except RuntimeError as error:
        raise InputError(f"{path}: it cannot be read as an image ({_reason(error)}).") from error
    finally:
        sitk.ProcessObject.SetGlobalWarningDisplay(showed_warnings)
    if image.GetDimension() != 3:
        raise InputError(f"{path}: it has {image.GetDimension()} dimensions; ScarSeg needs a 3D volume.")
    ijk_to_lps = np.eye(4)
    ijk_to_lps[:3, :3] = np.reshape(image.GetDirection(), (3, 3)) * image.GetSpacing()
    ijk_to_lps[:3, 3] = image.GetOrigin()
    volume = Volume(sitk.GetArrayFromImage(image), Grid.from_ijk(image.GetSize()[::-1], ijk_to_lps), str(path))
    header = {key: image.GetMetaData(key) for key in image.GetMetaDataKeys()}
    check_complete(path, header, volume.voxels.nbytes)
    return volume, header


def write_image(volume: Volume, path: str | Path, header: Mapping[str, str] | None = None) -> None:
    """Only voxels, geometry and `header` are written, so nothing of a source file's header travels on."""
    import SimpleITK as sitk

    image = sitk.GetImageFromArray(volume.voxels.view(np.uint8) if volume.voxels.dtype == bool else volume.voxels)
    axes, origin = volume.grid.ijk_to_lps[:3, :3], volume.grid.ijk_to_lps[:3, 3]
    spacing = np.linalg.norm(axes, axis=0)
    image.SetSpacing(spacing.tolist())
    image.SetDirection((axes / spacing).ravel().tolist())
    image.SetOrigin(origin.tolist())
    for key, value in (header or {}).items():
        image.SetMetaData(key, value)
    try:
        sitk.WriteImage(image, str(path), useCompression=True)
    except RuntimeError as error:
        raise OSError(f"{path}: it cannot be written ({_reason(error)}).") from error


def _reason(error: RuntimeError) -> str:
    """ITK puts its source file and line first, and the cause last."""
    return str(error).strip().splitlines()[-1].rpartition("ERROR: ")[2].rstrip(".")
