"""A surface map as VTK files. They hold geometry and values, and nothing that names a patient."""

from pathlib import Path

import numpy as np

from ..errors import InputError
from ..formats.safe_writing import write_file
from ..measures.surface import SurfaceMap
from .surface_colours import COLOUR_SCALES

_TABLE_COLOURS = 256


def write_vtp(surface: SurfaceMap, path: str | Path) -> None:
    """XML polydata, with the point arrays `scar` and, where the image gives a scale for it, `enhancement`."""
    _check(surface, path)
    count = len(surface.triangles)
    arrays = [
        _array("scar", "UInt8", surface.scar, "%d"),
        _array("Normals", "Float32", surface.mesh.normals, "%.3f", 3),
    ]
    texts = [_text("SPACE", "LPS")]  # where Slicer looks for the frame
    if surface.scale:
        arrays.append(_array("enhancement", "Float32", surface.enhancement, "%.3f"))
        texts.append(_text("enhancement_scale", surface.scale))
    lines = [
        '<?xml version="1.0"?>',
        '<VTKFile type="PolyData" version="0.1" byte_order="LittleEndian"><PolyData>',
        *("<FieldData>", *texts, "</FieldData>"),
        f'<Piece NumberOfPoints="{len(surface.points_mm)}" NumberOfPolys="{count}">',
        *('<PointData Scalars="scar" Normals="Normals">', *arrays, "</PointData>"),
        *("<Points>", _array("Points", "Float32", surface.points_mm, "%.3f", 3), "</Points>"),
        "<Polys>",
        _array("connectivity", "Int32", surface.triangles, "%d"),
        _array("offsets", "Int32", 3 * np.arange(1, count + 1), "%d"),
        "</Polys></Piece></PolyData></VTKFile>\n",
    ]
    write_file(Path(path), "\n".join(lines).encode("ascii"))


def write_carto(surface: SurfaceMap, path: str | Path) -> None:
    """Legacy VTK as open writers make it for CARTO, in LPS mm, with scar as 1. It is untried on a real system."""
    _check(surface, path)
    points, count = len(surface.points_mm), len(surface.triangles)
    lines = [
        "# vtk DataFile Version 4.1",
        "PatientData Anonymous Anonymous SPACE=LPS",  # the frame stands in for the ID, where Slicer finds it too
        "ASCII",
        "DATASET POLYDATA",
        f"POINTS {points} float",
        _rows(surface.points_mm, "%.3f"),
        f"POLYGONS {count} {4 * count}",
        _rows(np.insert(surface.triangles, 0, 3, axis=1), "%d"),
        f"POINT_DATA {points}",
        "SCALARS scar float 1",
        "LOOKUP_TABLE colours",
        _rows(surface.scar, "%d"),
        f"LOOKUP_TABLE colours {_TABLE_COLOURS}",
        _rows(np.insert(COLOUR_SCALES["scar"](np.linspace(0, 1, _TABLE_COLOURS)), 3, 1, axis=1), "%.3f"),
        "NORMALS Normals float",
        _rows(surface.mesh.normals, "%.3f") + "\n",
    ]
    write_file(Path(path), "\n".join(lines).encode("ascii"))


def _check(surface: SurfaceMap, path: str | Path) -> None:
    if not len(surface.triangles):
        raise InputError(f"{path}: there is no surface to write. Give the blood pool as well as the wall.")


def _rows(values: np.ndarray, form: str) -> str:
    row = " ".join([form] * (values.size // len(values)))
    return "\n".join([row] * len(values)) % tuple(values.ravel().tolist())


def _array(name: str, kind: str, values: np.ndarray, form: str, components: int = 1) -> str:
    tag = f'<DataArray type="{kind}" Name="{name}" NumberOfComponents="{components}" format="ascii">'
    return f"{tag}\n{_rows(values, form)}\n</DataArray>"


def _text(name: str, text: str) -> str:
    codes = " ".join(map(str, text.encode() + b"\0"))
    return f'<Array type="String" Name="{name}" NumberOfTuples="1" format="ascii">{codes}</Array>'
