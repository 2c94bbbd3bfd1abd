"""Slicer's real scene and segmentation code, from the slicer-core wheel."""

import tempfile

import numpy as np
import pytest
import slicer
from vtkmodules.util import numpy_support


def make_scene(folder):
    """The scene, and what must be kept alive with it."""
    scene, application = slicer.vtkMRMLScene(), slicer.vtkSlicerApplicationLogic()
    application.SetMRMLScene(scene)
    application.SetTemporaryPath(str(folder))
    logics = {
        "Colors": slicer.vtkMRMLColorLogic(),
        "Volumes": slicer.vtkSlicerVolumesLogic(),
        "Segmentations": slicer.vtkSlicerSegmentationsModuleLogic(),
        "Markups": slicer.vtkSlicerMarkupsLogic(),
    }
    for name, logic in logics.items():
        logic.SetMRMLApplicationLogic(application)
        application.SetModuleLogic(name, logic)
        logic.SetMRMLScene(scene)
    cache, transfers = slicer.vtkCacheManager(), slicer.vtkDataIOManager()
    cache.SetRemoteCacheDirectory(tempfile.mkdtemp(dir=folder))
    transfers.SetCacheManager(cache)
    scene.SetCacheManager(cache)
    scene.SetDataIOManager(transfers)
    return scene, application, logics


@pytest.fixture
def new_scene(tmp_path):
    alive = []

    def make():
        alive.append(make_scene(tmp_path))
        return alive[-1][0]

    make.application = lambda scene: next(application for known, application, _ in alive if known is scene)
    return make


@pytest.fixture
def scene(new_scene):
    return new_scene()


@pytest.fixture
def reloaded(new_scene, tmp_path):
    """Saves a scene as .mrb and opens it as another."""

    def reload(scene):
        assert scene.WriteToMRB(str(tmp_path / "scene.mrb"))
        other = new_scene()
        assert other.ReadFromMRB(str(tmp_path / "scene.mrb"), True)
        return other

    return reload


@pytest.fixture
def paint(new_scene):
    """A stroke through Segment Editor's own logic, with its default settings. Returns the editor."""

    def stroke(node, segment_id, scan, mask, erase=False):
        scene, editor = node.GetScene(), slicer.vtkSlicerSegmentEditorLogic()
        editor.SetMRMLScene(scene)
        editor.SetMRMLApplicationLogic(new_scene.application(scene))
        editor.SetSegmentEditorNode(scene.AddNewNodeByClass("vtkMRMLSegmentEditorNode"))
        editor.SetSegmentationNode(node)
        editor.SetSourceVolumeNode(scan)
        editor.SetCurrentSegmentID(segment_id)
        brush = slicer.vtkSlicerSegmentationsModuleLogic.CreateOrientedImageDataFromVolumeNode(scan)
        brush.UnRegister(None)
        brush.GetPointData().SetScalars(numpy_support.numpy_to_vtk(mask.astype(np.uint8).ravel(), deep=True))
        effect = slicer.vtkSlicerSegmentEditorLogic
        editor.SaveStateForUndo()
        mode = effect.ModificationModeRemove if erase else effect.ModificationModeAdd
        editor.ModifySegmentByLabelmap(node, segment_id, brush, mode, False, False)
        return editor

    return stroke
