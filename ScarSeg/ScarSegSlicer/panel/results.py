"""The numbers."""

from typing import Any

import qt
import slicer
from slicer.i18n import tr as _

from ScarSegLib import InputError
from ScarSegLib.report.summary import summary_rows

from ..choices import Choices
from .controls import Change, bold, clear, column_of, combo_box, folded_section, form_in, select, show_text, text_label

_FIRST_ROWS = ("scar_percent", "scar_ml", "scar_outside_wall_ml", "difficulty", "message", "alignment")


class ResultsSection:
    """What a reader needs on every case is in `widget`, and the rest in `details`."""

    def __init__(self, change: Change) -> None:
        self._result = combo_box(
            "result",
            _("This scan's results. Apply adds one when the last was edited."),
            [],
            lambda node_id: change(
                lambda choices: setattr(choices, "scar_node", slicer.mrmlScene.GetNodeByID(node_id))
            ),
        )
        self._stale, self._notes, self._numbers = text_label("outOfDate"), text_label("notes"), qt.QWidget()
        bold(self._stale)
        self._first = form_in(self._numbers)
        self._labels: dict[str, Any] = {}
        self.widget = column_of(self._result, self._stale, self._numbers, self._notes)
        self.widget.objectName = "results"
        self.details, self._rest = folded_section("detailsSection", _("More numbers, and how they were made"))

    def show(self, choices: Choices, inputs: str, is_blinded: bool) -> None:
        output = choices.shown_output()
        self.widget.visible = self.details.visible = output is not None
        if output is None:
            return
        try:
            record = output.read().now
            # A note can give the answer away, as when the wall's file has no infarct label.
            rows, notes = summary_rows(record), () if is_blinded else record.warnings
        except InputError as error:
            rows, notes = {}, (str(error),)
        self._result.clear()
        for listed in choices.outputs():
            self._result.addItem(listed.scar_node.GetName(), listed.scar_node.GetID())
        select(self._result, output.scar_node.GetID())
        self._result.visible = self._result.count > 1
        is_stale = inputs not in ("", output.inputs)
        show_text(self._stale, _("Out of date: the scan or the anatomy has changed. Click Apply.") if is_stale else "")
        self._numbers.enabled = not is_stale
        self._fill(rows)
        show_text(self._notes, " ".join(notes))

    def _fill(self, rows: dict[str, tuple[str, str]]) -> None:
        if list(self._labels) != list(rows):
            clear(self._first)
            clear(self._rest)
            self._labels = {key: text_label(title) for key, (title, _value) in rows.items()}
            for position, (key, label) in enumerate(self._labels.items()):
                form = self._first if key in _FIRST_ROWS else self._rest
                form.addRow(f"{rows[key][0]}:", label if position else bold(label))
        for key, (_title, value) in rows.items():
            self._labels[key].text = value
