"""Write what this release stores for one phantom into Testing/Stored.

PYTHONPATH=.:ScarSeg .nox/logic/bin/python Testing/store_release.py
"""

import json
import tempfile
from pathlib import Path

import numpy as np

import ScarSegLib as scarseg
from Logic.conftest import make_scene
from ScarSegLib.formats.images import write_image
from ScarSegLib.scar.segments import SCAR
from ScarSegSlicer import corrections, nodes, points
from ScarSegSlicer.choices import Choices
from ScarSegSlicer.session import ReviewSession

CASES = (
    'case,chamber,image,cavity,wall,truth\nphantom,lv,lge.nii.gz,labels.nii.gz:1,"labels.nii.gz:2,3",labels.nii.gz:3\n'
)

folder = Path(__file__).parent / "Stored" / scarseg.__version__
folder.mkdir()
heart = scarseg.make_phantom("lv")
box = heart.image.grid.box_around([heart.masks["wall"].trimmed().grid], 6)
labels = (heart.masks["cavity"].voxels + 2 * heart.masks["wall"].voxels + heart.truth.voxels).astype(np.uint8)[box]
scan = heart.image.cropped(box)
write_image(scan, folder / "lge.nii.gz")
write_image(scarseg.Volume(labels, scan.grid), folder / "labels.nii.gz")
(folder / "cases.csv").write_text(CASES)
cases, expected = scarseg.read_case_list(folder / "cases.csv"), {"models": {}}
for method, parameters in {"gmm": {}, "nsd": {}, "learned": {"networks": 1}}.items():
    scarseg.save_model(model := scarseg.train(cases, method, parameters), folder / f"{method}.json")
    expected["models"][method] = scarseg.segment(cases[0].load(), method, model).burden.scar_ml
scarseg.run_batch(cases, folder / "batch")
(folder / "batch" / ".scarseg.lock").unlink()

with tempfile.TemporaryDirectory() as scratch:
    scene, *_alive = make_scene(Path(scratch))
    session, choices = ReviewSession(scene, reading_list := scarseg.ReadingList(folder / "batch", "A")), Choices()
    session.open(reading_list.items[0], choices)
    output = choices.shown_output()
    stroke = (labels == 2) & (np.arange(len(labels)) == 2)[:, None, None]
    nodes.set_mask(
        output.scar_node, choices.scan, SCAR, scarseg.Volume(output.scar().sampled_on(scan.grid) | stroke, scan.grid)
    )
    corrections.set_sensitivity(output, 0.7)
    choices.landmarks = points.add_point_list(choices.scan)
    points.place(choices.landmarks, scarseg.Landmark("Apex", scan.grid.centre_mm))
    session.notes.comment = "Painted in slice 2"
    session.accept(choices)
    expected["corrected_ml"] = output.measure()["scar_ml"]
    choices.save(scene.AddNewNodeByClass("vtkMRMLScriptedModuleNode", "ScarSeg"))
    assert scene.WriteToMRB(str(Path(scratch, "scene.mrb")))
    (folder / "scene.mrb").write_bytes(Path(scratch, "scene.mrb").read_bytes())
(folder / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")
