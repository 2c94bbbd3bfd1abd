"""Image files to volumes and back."""

import dataclasses
import math
import os.path
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np

from ..errors import InputError
from ..image.grid import EVERYWHERE, Box, Grid
from ..image.volume import Volume
from .integrity import check_intact, check_room, check_written, voxel_file
from .itk import grid_of, reader_of, reason
from .makers import makers_fields
from .nifti import HEADER_BYTES, NiftiFile, nifti_files

_NIFTI = (".nii", ".nii.gz", ".hdr", ".img", ".img.gz")
# ITK opens more formats, but some lose the orientation and none reports a file that was cut short.
_SUFFIXES = (*_NIFTI, ".nrrd", ".nhdr", ".mha", ".mhd")


@dataclasses.dataclass(frozen=True)
class _Unread:
    """Stands in for an array, and reads a box of it from the file when that is cut out."""

    shape: tuple[int, ...]
    read: Callable[[Box], np.ndarray]
    ndim = 3

    def __getitem__(self, box: Box) -> np.ndarray:
        return self.read(box)


def read_image(path: str | Path, series: str | int | None = None, chamber: str | None = None) -> Volume:
    """A 3D scan from NIfTI, NRRD, MetaImage or DICOM.

    Where they hold several, `series` says which. Of a DICOM study, the `chamber`'s LGE scan is taken if that is plain.
    """
    image = open_image(path, series, chamber)
    return dataclasses.replace(image, voxels=image.voxels[EVERYWHERE])


def open_image(path: str | Path, series: str | int | None = None, chamber: str | None = None) -> Volume:
    """`read_image` for a scan that will only be cropped. Of a NIfTI file, no more than that crop is ever in memory."""
    path, choice = Path(path), "" if series is None else str(series).strip()
    if not is_image_file(path) and path.exists():
        from .dicom import read_dicom

        return read_dicom(path, choice, chamber and chamber.lower())
    if _is_nifti(path):
        file = NiftiFile(path)
        unread = _Unread(file.grid.shape, partial(file.read, _chosen_volume(path, choice, file.count)))
        return Volume(cast(np.ndarray, unread), file.grid, str(path))
    image, _ = read_with_header(path)
    voxels = image.voxels[..., _chosen_volume(path, choice, image.voxels.shape[3])]
    return dataclasses.replace(image, voxels=np.ascontiguousarray(voxels))


def _chosen_volume(path: Path, choice: str, count: int) -> int:
    if choice not in map(str, range(1, count + 1)) and (choice or count > 1):
        listed = f"Choose one with --series, from 1 to {count}" if count > 1 else "Leave out the series"
        raise InputError(f"{path}: it holds {count} {'volumes' if count > 1 else 'volume'}. {listed}.")
    return int(choice or 1) - 1


def _is_nifti(path: Path) -> bool:
    return path.is_file() and path.name.lower().endswith(_NIFTI)


def read_with_header(path: Path) -> tuple[Volume, dict[str, str]]:
    """The voxels, with a last axis for the file's volumes or layers, and the header's fields."""
    if not path.is_file():
        cause = "it is a folder; give a NIfTI, NRRD or MetaImage file" if path.is_dir() else "no such file"
        raise InputError(f"{path}: {cause}.")
    if not is_image_file(path):
        raise InputError(f"{path}: it is not a NIfTI, NRRD or MetaImage file ({', '.join(_SUFFIXES)}).")
    if _is_nifti(path):
        file = NiftiFile(path)
        return Volume(file.read_all(), file.grid, str(path)), file.notes
    import SimpleITK as sitk

    store = voxel_file(path)
    with reader_of(path, path) as reader:
        check_room(store, math.prod(reader.GetSize()) * reader.GetNumberOfComponents(), path)
        grid, voxels = grid_of(reader, path), sitk.GetArrayFromImage(reader.Execute())
    check_intact(path, voxels)
    if np.iscomplexobj(voxels):
        raise InputError(f"{path}: its voxels are complex numbers, not grey levels.")
    layers = np.moveaxis(voxels.reshape(-1, *grid.shape, reader.GetNumberOfComponents()), 0, 3).reshape(*grid.shape, -1)
    return Volume(layers, grid, str(path)), _fields(reader)


def read_header(path: Path) -> dict[str, str]:
    """Of a NRRD or MetaImage file, without its voxels."""
    voxel_file(path)  # which refuses a header on which ITK would stall
    with reader_of(path, path) as reader:
        return _fields(reader)


def _fields(reader: Any) -> dict[str, str]:
    return {key: reader.GetMetaData(key) for key in reader.GetMetaDataKeys() if key.isascii()}


def source_files(path: Path) -> list[Path]:
    """Every file on which reading this image may depend."""
    if not is_image_file(path) and path.exists():
        from .dicom import files_near

        return files_near(path)
    if _is_nifti(path):
        return [file for file in dict.fromkeys(nifti_files(path)) if file.exists()]
    return [path, voxel_file(path)] if path.suffix.lower() in (".nhdr", ".mhd") else [path]


class Canvas:
    """A whole scan for several masks that fill the same box of it, since clearing it takes longer than writing it."""

    def __init__(self, grid: Grid) -> None:
        import SimpleITK as sitk

        self._image = sitk.Image(grid.shape[::-1], sitk.sitkUInt8)

    def showing(self, part: Any, box: Box) -> Any:
        self._image[box[::-1]] = part
        for key in self._image.GetMetaDataKeys():
            self._image.EraseMetaData(key)
        return self._image


def write_image(
    volume: Volume, path: str | Path, header: Mapping[str, str] | None = None, canvas: Canvas | None = None
) -> None:
    """On the volume's whole grid, with zeros around a mask that was cut from it.

    Only voxels, geometry, a scar's origin and `header` are written, so nothing of a source's header travels on.
    """
    import SimpleITK as sitk

    image = sitk.GetImageFromArray(volume.voxels.view(np.uint8) if volume.voxels.dtype == bool else volume.voxels)
    if volume.cut_from:
        image = (canvas or Canvas(volume.cut_from)).showing(image, volume.box)
    axes, origin = volume.whole_grid.ijk_to_lps[:3, :3], volume.whole_grid.ijk_to_lps[:3, 3]
    spacing = np.linalg.norm(axes, axis=0)
    image.SetSpacing(spacing.tolist())
    image.SetDirection((axes / spacing).ravel().tolist())
    image.SetOrigin(origin.tolist())
    for key, value in {**makers_fields(volume.made_by), **(header or {})}.items():
        image.SetMetaData(key, value)
    try:
        sitk.WriteImage(image, str(path), useCompression=True)
    except RuntimeError as error:
        failure = OSError(f"{Path(path).name}: it cannot be written. Is the disk full?")
        failure.add_note(reason(error))
        raise failure from error
    if str(path).endswith((".nii.gz", ".nrrd")):
        check_written(Path(path), sitk.GetArrayViewFromImage(image).nbytes + HEADER_BYTES * str(path).endswith(".gz"))


def is_image_file(path: Path) -> bool:
    if path.suffix.lower() == ".img":  # as some DICOM files are named too
        return nifti_files(path)[0].exists()
    return path.name.lower().endswith(_SUFFIXES) and not os.path.isdir(path)  # noqa: PTH112 (never raises)
