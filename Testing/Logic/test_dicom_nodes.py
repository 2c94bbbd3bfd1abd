"""Scans as Slicer's DICOM browser leaves them."""

import numpy as np
import pytest
import slicer
import vtk

from dicom_writer import save, slices
from helpers import phantom
from phantom_nodes import add_phantom
from ScarSegLib import InputError
from ScarSegSlicer.logic import ScarLogic

LV = {"chamber": "lv", "cavity": "Left ventricle blood pool", "wall": "Left ventricle wall", "method": "otsu"}


def add_acquisition_transform(scan, error_mm):
    grid, warp = vtk.vtkImageData(), slicer.vtkOrientedGridTransform()
    grid.SetDimensions(2, 2, 8)
    grid.AllocateScalars(vtk.VTK_DOUBLE, 3)
    warp.SetDisplacementGridData(grid)
    node = scan.GetScene().AddNewNodeByClass("vtkMRMLGridTransformNode")
    node.SetAndObserveTransformToParent(warp)
    slicer.util.arrayFromGridTransform(node)[:] = np.linspace(0, error_mm, 8)[:, None, None, None]
    scan.SetAndObserveTransformNodeID(node.GetID())


def test_the_warp_for_rounded_positions_changes_nothing_but_a_real_one_is_refused(scene, reloaded):
    scan, anatomy = add_phantom(scene, phantom("lv"))
    plain = ScarLogic().segment(scan, anatomy, **LV).measure()
    add_acquisition_transform(scan, 0.05)
    output = ScarLogic().segment(scan, anatomy, **LV)
    assert (output.measure(), output.scar_node.GetParentTransformNode()) == (plain, None)
    again = reloaded(scene)
    assert ScarLogic().segment(*(again.GetNodeByID(one.GetID()) for one in (scan, anatomy)), **LV).measure() == plain
    add_acquisition_transform(scan, 5)
    with pytest.raises(InputError, match="warping transform"):
        ScarLogic().segment(scan, anatomy, **LV)


@pytest.mark.parametrize(("phases", "status"), [(1, "ok"), (20, "not assessable")])
def test_a_scan_from_a_cines_file_is_not_assessable(scene, tmp_path, phases, status):
    scan, anatomy = add_phantom(scene, phantom("lv"))
    scan.AddDefaultStorageNode(str(save(slices(phantom("lv").image, CardiacNumberOfImages=phases), tmp_path) / "IM0"))
    assert ScarLogic().segment(scan, anatomy, **LV).measure()["status"] == status
