"""The numbers, and the way on to Segment Editor."""

from __future__ import annotations

from collections.abc import Callable

import qt

from ScarSegLib import InputError
from ScarSegLib.report.summary import summary_rows

from ..output import ScarOutput
from .controls import button, clear, text_label


class ResultsSection:
    def __init__(self, correct: Callable[[], None]) -> None:
        self.widget = qt.QGroupBox()
        self.widget.objectName = "results"
        self._numbers = qt.QFormLayout()
        self._notes = text_label("notes")
        self._correct = button(
            "correct", "Correct in Segment Editor", "Paint or erase scar, then come back for the new numbers.", correct
        )
        layout = qt.QVBoxLayout(self.widget)
        layout.addLayout(self._numbers)
        layout.addWidget(self._notes)
        layout.addWidget(self._correct)

    def show(self, output: ScarOutput | None) -> None:
        self.widget.visible = output is not None
        if output is None:
            return
        try:
            record = output.measure()
            rows, notes = summary_rows(record), record["warnings"]
        except InputError as error:
            rows, notes = [], [str(error)]
        self.widget.title = output.scar_node.GetName().replace("&", "&&")
        clear(self._numbers)
        for position, (title, value) in enumerate(rows):
            label = text_label(title)
            label.text, label.textInteractionFlags = value, qt.Qt.TextSelectableByMouse
            label.styleSheet = "" if position else "font-weight: bold"
            self._numbers.addRow(f"{title}:", label)
        self._notes.text, self._notes.visible = "\n\n".join(notes), bool(notes)
        self._correct.enabled = bool(rows)
