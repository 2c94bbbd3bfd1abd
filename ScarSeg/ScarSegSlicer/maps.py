"""The detailed measures as nodes: the coloured surface, the paths round the veins, the zones and the tables."""

from typing import Any

import numpy as np
import vtk
from vtkmodules.util import numpy_support

from ScarSegLib import Volume
from ScarSegLib.image.grid import LPS_TO_RAS
from ScarSegLib.measures.measure import Examination, Lines, Table
from ScarSegLib.measures.registry import as_rows
from ScarSegLib.measures.surface import SurfaceMap
from ScarSegLib.report.surface_colours import COLOUR_SCALES

from . import nodes
from .nodes import Node

_COLOURS = 64


class Maps:
    """They are a picture of one moment, and are made anew when the scar changes."""

    def __init__(self, scan: Node, examination: Examination) -> None:
        self._scan = scan
        self._nodes: list[Node] = []
        self.surface: Node = self._add_surface(examination.surface) if len(examination.surface.triangles) else None
        self._colours = self._add("vtkMRMLColorTableNode", "colours")
        self.zones = self._keep(nodes.add_segmentation(scan, f"{scan.GetName()} zones"))
        self.zones.SetDisplayVisibility(False)
        for measurement in examination.taken.values():
            for title, lines in measurement.lines().items():
                self._add_lines(title, lines)
            for style, mask in measurement.masks().items():
                nodes.add_mask(self.zones, scan, style, Volume(mask, examination.heart.grid).trimmed())
        numbers = Table(["Measure", "Value"], list(map(list, as_rows(examination.record()))))
        tables = {"Measures": numbers, **examination.tables()}
        self.tables = {title: self._add_table(title, table) for title, table in tables.items()}

    def colour_by(self, name: str) -> None:
        """By "scar" or "enhancement"."""
        scale, display = COLOUR_SCALES[name], self.surface.GetDisplayNode()
        values = np.linspace(scale.values[0], scale.values[-1], 2 if name == "scar" else _COLOURS)
        self._colours.SetTypeToUser()
        self._colours.SetNumberOfColors(len(values))
        for index, colour in enumerate(scale(values).tolist()):
            self._colours.SetColor(index, *colour, 1.0)  # newer Slicers start from transparent
        display.SetActiveScalar(name, vtk.vtkAssignAttribute.POINT_DATA)
        display.SetAndObserveColorNodeID(self._colours.GetID())
        display.SetScalarRangeFlag(display.UseManualScalarRange)
        display.SetScalarRange(values[0], values[-1])
        display.SetScalarVisibility(True)

    def keep_out_of_saved_scenes(self) -> None:
        """Once loaded, they would no longer follow the scar."""
        for node in self._nodes:
            nodes.keep_out_of_saved_scenes(node)

    def remove(self) -> None:
        for node in self._nodes:
            nodes.remove(node)

    def _add_surface(self, surface: SurfaceMap) -> Node:
        mesh = _polydata(surface.points_mm)
        mesh.SetPolys(_cells(np.arange(0, surface.triangles.size + 1, 3), surface.triangles.ravel()))
        mesh.GetPointData().SetNormals(numpy_support.numpy_to_vtk(surface.mesh.normals @ LPS_TO_RAS[:3, :3], deep=True))
        for name in COLOUR_SCALES:
            values = numpy_support.numpy_to_vtk(getattr(surface, name).astype(np.float32), deep=True)
            values.SetName(name)
            mesh.GetPointData().AddArray(values)
        return self._add_model("surface", mesh)

    def _add_lines(self, title: str, lines: Lines) -> None:
        if lines.points_mm:
            mesh, ends = _polydata(np.vstack(lines.points_mm)), np.cumsum([0, *map(len, lines.points_mm)])
            mesh.SetLines(_cells(ends, np.arange(ends[-1])))
            tubes = vtk.vtkTubeFilter()
            tubes.SetInputData(mesh)
            tubes.SetRadius(lines.radius_mm)
            tubes.SetNumberOfSides(8)
            tubes.Update()
            self._add_model(title, tubes.GetOutput()).GetDisplayNode().SetColor(lines.colour)

    def _add_model(self, title: str, mesh: Any) -> Node:
        node = self._add("vtkMRMLModelNode", title)
        node.SetAndObservePolyData(mesh)
        node.CreateDefaultDisplayNodes()
        return node

    def _add_table(self, title: str, table: Table) -> Node:
        node = self._add("vtkMRMLTableNode", title.lower())
        for heading, *cells in zip(table.headings, *table.rows, strict=True):
            column = vtk.vtkStringArray()
            column.SetName(heading)
            for cell in cells:
                column.InsertNextValue(cell)
            node.GetTable().AddColumn(column)
        node.SetUseColumnTitleAsColumnHeader(True)
        node.SetLocked(True)
        return node

    def _add(self, class_name: str, title: str) -> Node:
        return self._keep(self._scan.GetScene().AddNewNodeByClass(class_name, f"{self._scan.GetName()} {title}"))

    def _keep(self, node: Node) -> Node:
        node.SetAttribute(nodes.DERIVED_ATTRIBUTE, "1")
        self._nodes.append(node)
        return node


def _polydata(points_lps_mm: np.ndarray) -> Any:
    points, mesh = vtk.vtkPoints(), vtk.vtkPolyData()
    points.SetData(numpy_support.numpy_to_vtk(points_lps_mm @ LPS_TO_RAS[:3, :3], deep=True))
    mesh.SetPoints(points)
    return mesh


def _cells(offsets: np.ndarray, indices: np.ndarray) -> Any:
    cells = vtk.vtkCellArray()
    cells.SetData(
        *(numpy_support.numpy_to_vtkIdTypeArray(array.astype(np.int64), deep=True) for array in (offsets, indices))
    )
    return cells
