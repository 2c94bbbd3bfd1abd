"""Slicer's own readers put the exported files in the right place."""

import numpy as np
import pytest
import slicer

from ScarSegLib.formats.markups import write_points
from ScarSegLib.measures.surface import SurfaceAreas, SurfaceMap
from ScarSegLib.report.meshes import write_carto, write_vtp


@pytest.mark.parametrize(("write", "name"), [(write_vtp, "a.vtp"), (write_carto, "a.vtk")])
def test_a_mesh_says_that_it_is_in_lps(scene, tmp_path, write, name):
    points, areas = np.array([[1.0, 2, 3], [4, 2, 3], [1, 5, 3]]), SurfaceAreas(None, None, None)
    write(SurfaceMap("la", points, np.array([[0, 1, 2]]), np.ones(3, bool), np.ones(3), "SD", areas), tmp_path / name)
    model, storage = (scene.AddNewNodeByClass(f"vtkMRMLModel{kind}Node") for kind in ("", "Storage"))
    storage.SetFileName(str(tmp_path / name))
    storage.SetCoordinateSystem(storage.CoordinateSystemRAS)  # the file must overrule this
    assert storage.ReadData(model)
    assert model.GetPolyData().GetPoint(0) == (-1, -2, 3)


def test_a_point_list_is_read(scene, tmp_path):
    write_points([("MV", np.array([1.0, 2, 3]))], tmp_path / "a.mrk.json")
    points, storage = slicer.vtkMRMLMarkupsFiducialNode(), slicer.vtkMRMLMarkupsJsonStorageNode()
    scene.AddNode(points)
    scene.AddNode(storage)
    storage.SetFileName(str(tmp_path / "a.mrk.json"))
    assert storage.ReadData(points)
    assert (points.GetNthControlPointLabel(0), tuple(points.GetNthControlPointPosition(0))) == ("MV", (-1, -2, 3))
