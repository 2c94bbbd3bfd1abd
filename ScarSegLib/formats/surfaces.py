"""A closed surface (STL, VTK or VTP) as the voxels of its scan that it encloses."""

import importlib.util
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..image.arrays import box_of
from ..image.grid import EVERYWHERE, RAS_TO_LPS, Grid
from ..image.volume import Volume
from .itk import check_size

SURFACE_SUFFIXES = (".stl", ".vtk", ".vtp")
_MOSTLY_INSIDE = 0.8
_MORE_EVEN = 0.7


def read_surface(path: Path, scan: Volume | None) -> Volume:
    """Slicer writes SPACE=LPS or SPACE=RAS into it. Without that, it goes where the scan is plainly more even."""
    if scan is None:
        raise InputError(f"{path}: a surface becomes a mask only on its scan. Give a mask of voxels here.")
    if not importlib.util.find_spec("vtkmodules"):
        raise InputError(f"{path}: reading a surface needs the package vtk. Install it with 'pip install vtk'.")
    surface, space = _closed_surface(path)
    if "RAS" in space or "LPS" in space:
        return _enclosed(surface, RAS_TO_LPS if "RAS" in space else np.eye(4), scan.whole_grid, path)
    as_lps, as_ras = (_enclosed(surface, to_lps, scan.whole_grid, path) for to_lps in (np.eye(4), RAS_TO_LPS))
    grey = scan.voxels[EVERYWHERE]
    lps_spread, ras_spread = (_spread(mask, grey, scan.grid) for mask in (as_lps, as_ras))
    if ras_spread < _MORE_EVEN * lps_spread:
        return as_ras
    if lps_spread <= _MORE_EVEN * ras_spread:
        return as_lps
    raise InputError(
        f"{path}: the surface does not say whether it is in LPS or RAS, and the scan does not tell. Load it in Slicer "
        "with the coordinate system that fits the scan, and save it again."
    )


def _closed_surface(path: Path) -> tuple[Any, str]:
    """And what its file says of its coordinate system."""
    from vtkmodules import vtkFiltersCore, vtkIOGeometry, vtkIOLegacy, vtkIOXML

    readers = vtkIOGeometry.vtkSTLReader, vtkIOLegacy.vtkPolyDataReader, vtkIOXML.vtkXMLPolyDataReader
    reader, errors = readers[SURFACE_SUFFIXES.index(path.suffix.lower())](), []
    for source in reader, reader.GetExecutive():
        source.AddObserver("ErrorEvent", lambda *event: errors.append(event))
    reader.SetFileName(str(path))
    reader.Update()
    mesh = reader.GetOutput()
    if errors or not mesh.GetNumberOfPolys() + mesh.GetNumberOfStrips():
        raise InputError(f"{path}: it cannot be read as a surface. Export it again as STL or VTP.")
    surface = vtkFiltersCore.vtkTriangleFilter()(vtkFiltersCore.vtkCleanPolyData()(mesh))
    rims = vtkFiltersCore.vtkFeatureEdges(boundary_edges=True, feature_edges=False, non_manifold_edges=False)(surface)
    if rims.GetNumberOfLines():
        raise InputError(f"{path}: the surface has holes, as at cut veins or a valve, so it has no inside. Close them.")
    field = mesh.GetFieldData().GetAbstractArray("SPACE")
    header = "" if path.suffix.lower() == ".vtp" else str(reader.GetHeader())
    return surface, str(field.GetValue(0)) if field else header.partition("SPACE=")[2][:3]


def _enclosed(surface: Any, to_lps: np.ndarray, scan: Grid, path: Path) -> Volume:
    from vtkmodules import vtkCommonCore, vtkCommonDataModel, vtkImagingStencil
    from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy

    indices = scan.indices_at(vtk_to_numpy(surface.GetPoints().GetData()) @ to_lps[:3, :3])
    if not np.isfinite(indices).all():
        raise InputError(f"{path}: some of its points are not numbers. Export it again.")
    grid = scan.cropped(box := box_of(indices))
    check_size(grid.shape, path)
    points, placed = vtkCommonCore.vtkPoints(), vtkCommonDataModel.vtkPolyData()
    points.SetData(numpy_to_vtk((indices - [side.start for side in box])[:, ::-1].copy(), deep=True))
    placed.SetPoints(points)
    placed.SetPolys(surface.GetPolys())
    stencil, image = vtkImagingStencil.vtkPolyDataToImageStencil(), vtkImagingStencil.vtkImageStencilToImage()
    stencil.SetInputData(placed)
    stencil.SetOutputWholeExtent([end for size in grid.shape[::-1] for end in (0, size - 1)])
    image.SetInputConnection(stencil.GetOutputPort())
    image.Update()
    voxels = vtk_to_numpy(image.GetOutput().GetPointData().GetScalars()).reshape(grid.shape) != 0
    return Volume(voxels, grid, str(path))


def _spread(mask: Volume, grey: np.ndarray, grid: Grid) -> float:
    """Of the intensities in it, which in a blood pool are even. Infinite if it misses the scan."""
    inside = grey[mask.sampled_on(grid)]
    return float(np.nanstd(inside)) if inside.size > _MOSTLY_INSIDE * np.count_nonzero(mask.voxels) else np.inf
