"""The numbers, and the way on to Segment Editor."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import qt
import slicer

from ScarSegLib import InputError
from ScarSegLib.methods.confidence import SensitivityParameters
from ScarSegLib.report.summary import summary_rows

from ..settings import Settings
from .controls import Change, button, clear, combo_box, connect, select, text_label

_SENSITIVITY = SensitivityParameters.described()["sensitivity"]


class ResultsSection:
    def __init__(self, change: Change, correct: Callable[[], None]) -> None:
        self.widget = qt.QGroupBox("Result")
        self.widget.objectName = "results"
        self._result = combo_box(
            "result",
            "This scan's results. Apply adds one when the last was edited.",
            [],
            lambda node_id: change(
                lambda settings: setattr(settings, "scar_node", slicer.mrmlScene.GetNodeByID(node_id))
            ),
        )
        self._sensitivity = qt.QSlider(qt.Qt.Horizontal)
        self._sensitivity.objectName = "sensitivity"
        self._sensitivity.toolTip = f"{_SENSITIVITY.help} Your corrections are kept."
        self._sensitivity.setRange(round(100 * _SENSITIVITY.minimum), round(100 * _SENSITIVITY.maximum))
        connect(self._sensitivity, "valueChanged(int)", lambda value: change(partial(_slide, value / 100)))
        self._slider_row = qt.QWidget()
        row = qt.QFormLayout(self._slider_row)
        row.setContentsMargins(0, 0, 0, 0)
        row.addRow(f"{_SENSITIVITY.title}:", self._sensitivity)
        self._numbers = qt.QFormLayout()
        self._notes = text_label("notes")
        self._correct = button(
            "correct", "Correct in Segment Editor", "Paint or erase scar, then come back for the new numbers.", correct
        )
        layout = qt.QVBoxLayout(self.widget)
        layout.addWidget(self._result)
        layout.addLayout(self._numbers)
        layout.addWidget(self._slider_row)
        layout.addWidget(self._correct)
        layout.addWidget(self._notes)

    def show(self, settings: Settings) -> None:
        output = settings.shown_output()
        self.widget.visible = output is not None
        if output is None:
            return
        try:
            record = output.measure()
            rows, notes = summary_rows(record), record["warnings"]
        except InputError as error:
            rows, notes = [], [str(error)]
        self._result.clear()
        for listed in settings.outputs():
            self._result.addItem(listed.scar_node.GetName(), listed.scar_node.GetID())
        select(self._result, output.scar_node.GetID())
        clear(self._numbers)
        for position, (title, value) in enumerate(rows):
            label = text_label(title)
            label.text, label.textInteractionFlags = value, qt.Qt.TextSelectableByMouse
            label.styleSheet = "" if position else "font-weight: bold"
            self._numbers.addRow(f"{title}:", label)
        self._notes.text, self._notes.visible = "\n\n".join(notes), bool(notes)
        self._correct.enabled = bool(rows)
        self._slider_row.visible = can_slide = bool(rows and output.probability_node)
        if can_slide:
            self._sensitivity.value = round(100 * record["parameters"]["sensitivity"])


def _slide(sensitivity: float, settings: Settings) -> None:
    if output := settings.shown_output():
        output.set_sensitivity(sensitivity)
