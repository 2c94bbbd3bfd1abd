"""The classes that Slicer looks for. The work is in ScarSegSlicer and ScarSegLib."""

from typing import Any

import qt
import slicer
from slicer.ScriptedLoadableModule import (
    ScriptedLoadableModule,
    ScriptedLoadableModuleLogic,
    ScriptedLoadableModuleTest,
    ScriptedLoadableModuleWidget,
)

from ScarSegSlicer.logic import ScarLogic
from ScarSegSlicer.panel.sample_data import register_samples
from ScarSegSlicer.resources import RESOURCES


class ScarSeg(ScriptedLoadableModule):
    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        parent.title = "ScarSeg"
        parent.categories = ["Cardiac"]
        parent.dependencies = ["Segmentations"]
        parent.contributors = ["The ScarSeg contributors"]
        parent.helpText = (
            "Finds and measures scar in late gadolinium enhancement (LGE) MRI of the left atrium, the right ventricle "
            "and the left ventricle. Choose the scan, the chamber and its blood pool or wall, click Apply, and correct "
            "the scar. For many cases, open a list.<p>Research software, not a medical device.</p>"
        )
        parent.acknowledgementText = "The k-means method is that of the CARMA Center, University of Utah."
        parent.icon = qt.QIcon(str(RESOURCES / "Icons" / "ScarSeg.png"))
        slicer.app.connect("startupCompleted()", register_samples)


class ScarSegLogic(ScriptedLoadableModuleLogic, ScarLogic):
    """See `ScarLogic`, which also runs on the slicer-core wheel."""


class ScarSegWidget(ScriptedLoadableModuleWidget):
    def setup(self) -> None:
        from ScarSegSlicer.panel.panel import Panel  # not above, where it would slow every start of Slicer

        super().setup()
        self.logic = ScarSegLogic()
        self.panel = Panel(self.logic, self.logic.getParameterNode)
        self.layout.addWidget(self.panel.widget)

    def enter(self) -> None:
        self.panel.follow_scene()

    def exit(self) -> None:
        self.panel.leave_scene()

    def cleanup(self) -> None:
        self.panel.stop()


class ScarSegTest(ScriptedLoadableModuleTest):
    def test_finds_and_measures_phantom_scar(self) -> None:
        from ScarSegSlicer import selftest

        # In a scene of its own, so that the user's work is left alone.
        selftest.run(ScarSegLogic(), slicer.vtkMRMLScene())
        self.delayDisplay("ScarSeg's self-test passed")
