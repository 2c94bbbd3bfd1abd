"""What a reader waits for, on slicer-core, against Slicer's loading of the same scan."""

import itertools
import shutil
from collections.abc import Iterator
from typing import Any

import numpy as np
from scans import Scan
from table import Row
from timing import Clock, Cost

from ScarSegLib import ReadingList, Volume, load_case, segment
from ScarSegLib.scar.segments import SCAR


class _Slicer:
    def __init__(self) -> None:
        import slicer

        self.scene, self._application = slicer.vtkMRMLScene(), slicer.vtkSlicerApplicationLogic()
        self._application.SetMRMLScene(self.scene)
        self._logics = {
            "Colors": slicer.vtkMRMLColorLogic(),
            "Volumes": slicer.vtkSlicerVolumesLogic(),
            "Segmentations": slicer.vtkSlicerSegmentationsModuleLogic(),
        }
        for name, logic in self._logics.items():
            logic.SetMRMLApplicationLogic(self._application)
            self._application.SetModuleLogic(name, logic)
            logic.SetMRMLScene(self.scene)

    def load_scan(self, scan: Scan, clock: Clock) -> tuple[Cost, Any]:
        path, logic = str(scan.folder / "lge.nii.gz"), self._logics["Volumes"]
        return clock.call(lambda: logic.AddArchetypeVolume(path, "lge", logic.SingleFile), lambda: self.scene.Clear(0))

    def load_cavity(self, scan: Scan) -> Any:
        logic, node = self._logics["Volumes"], self.scene.AddNewNodeByClass("vtkMRMLSegmentationNode")
        labels = logic.AddArchetypeVolume(
            str(scan.folder / "cavity.nii.gz"), "cavity", logic.SingleFile | logic.LabelMap
        )
        self._logics["Segmentations"].ImportLabelmapToSegmentationNode(labels, node)
        return node


def _stroke(output: Any, turn: int) -> None:
    """Adds or removes a dab of scar. Painting is Segment Editor's work, and is not timed."""
    from ScarSegSlicer import nodes

    wall = output.wall()
    scar = output.scar().sampled_on(wall.grid)
    scar.ravel()[np.flatnonzero(wall.voxels)[20 * turn : 20 * turn + 20]] ^= True
    nodes.set_mask(output.scar_node, output.scan, SCAR, Volume(scar, wall.grid).trimmed())


def editing(scan: Scan, clock: Clock) -> Iterator[Row]:
    from ScarSegSlicer import corrections, nodes
    from ScarSegSlicer.logic import ScarLogic

    program, turns = _Slicer(), itertools.count()
    load, node = program.load_scan(scan, clock)
    anatomy = program.load_cavity(scan)
    cavity = list(nodes.segment_names(anatomy))
    cost, output = clock.call(lambda: ScarLogic().segment(node, anatomy, scan.chamber, cavity=cavity, find=False))
    expected = segment(
        load_case(scan.folder / "lge.nii.gz", scan.chamber, cavity=scan.folder / "cavity.nii.gz", find=False)
    )
    same = np.array_equal(output.scar().sampled_on(expected.prepared.case.grid), expected.cropped_scar)
    yield Row("Apply", cost, "Slicer's load", load, 1, "as from the files" if same else "", same)

    limit = corrections.StrokeLimit(output)
    cost, _ = clock.call(lambda: (limit.check(True), output.measure()), lambda: _stroke(output, next(turns)))
    yield Row("Numbers after a stroke", cost, "Slicer's load", load, 10)
    steps = itertools.cycle((0.55, 0.6))
    cost, _ = clock.call(lambda: (corrections.set_sensitivity(output, next(steps)), output.measure()))
    yield Row("A step of the slider", cost, "Slicer's load", load, 10)
    program.scene.Clear(0)


def reading(scan: Scan, clock: Clock) -> Iterator[Row]:
    from ScarSegSlicer.choices import Choices
    from ScarSegSlicer.session import ReviewSession

    program, choices, turns, folder = _Slicer(), Choices(), itertools.count(), scan.folder / "reading"
    load, _ = program.load_scan(scan, clock)
    program.scene.Clear(0)
    shutil.rmtree(folder, ignore_errors=True)
    session = ReviewSession(program.scene, ReadingList(scan.listed(folder, 200), "Reader"))
    items = iter(session.reading_list.items)
    session.open(first := next(items), choices)
    yield Row("On to a new case", clock.call(lambda: session.open(next(items), choices))[0], "Slicer's load", load)
    yield Row("Back to a saved case", clock.call(lambda: session.open(first, choices))[0], "Slicer's load", load)
    cost, _ = clock.call(lambda: session.save(choices), lambda: _stroke(choices.shown_output(), next(turns)))
    yield Row("Saving a review", cost, "Slicer's load", load)
    session.close(choices)
