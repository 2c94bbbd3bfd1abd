"""Agreement between scar segments, and their consensus."""

from collections.abc import Sequence
from typing import Any

import qt
from slicer.i18n import tr as _

from ScarSegLib import InputError
from ScarSegLib.study.agreement import AGREEMENT_MEASURES
from ScarSegLib.study.staple import RATER_MEASURES

from ..choices import Choices, key_of
from ..logic import ScarLogic
from ..nodes import Node
from .controls import Change, button, combo_box, connect, folded_section, named, show_ticks, text_label, tick_list

_KEYS = ("scar_ml", "scar_percent", "dice", "xor_overlap", "volume_error_ml", "surface_distance_mm")


class ComparisonSection:
    """The table is computed only while the section is open."""

    def __init__(self, logic: ScarLogic, change: Change) -> None:
        self._logic = logic
        self._listed: list[list[str]] = []
        self._ticked: list[list[str]] = []

        def tick(rows: list[int]) -> None:
            change(lambda choices: setattr(choices, "compared", [self._listed[row] for row in rows]))

        def choose_truth(row: int | None) -> None:
            change(lambda choices: setattr(choices, "compared_with", None if row is None else self._ticked[row]))

        self._segments = tick_list("compared", _("The scar segments of readers or methods on this scan."), tick)
        self._truth = combo_box("truth", _("What the ticked segments are scored against."), [], choose_truth)
        self._table = named(qt.QTableWidget(), "agreement", _("One column for each ticked segment."))
        self._table.editTriggers = qt.QAbstractItemView.NoEditTriggers
        self._table.horizontalHeader().setSectionResizeMode(qt.QHeaderView.Stretch)
        self._note = text_label("comparisonNote")
        self._add = button(
            "consensus",
            _("Add their consensus"),
            _("A new segment: where STAPLE finds scar at least 90 % probable."),
            lambda: change(self._add_consensus),
        )
        self.widget, form = folded_section("comparisonSection", _("Compare segments"))
        connect(self.widget, "contentsCollapsed(bool)", lambda: change(lambda _choices: None))
        form.addRow(self._segments)
        form.addRow(_("Against:"), self._truth)
        for part in self._table, self._note, self._add:
            form.addRow(part)

    def show(self, choices: Choices) -> list[Node]:
        """Returns the nodes on which the table depends."""
        if choices.missing() or self.widget.collapsed:
            return []
        titles, (ticked, truth) = choices.comparable(), choices.compared_segments()
        self._listed, self._ticked = list(map(key_of, titles)), list(map(key_of, ticked))
        numbered = {segment: f"{number}. {title}" for number, (segment, title) in enumerate(titles.items(), 1)}
        show_ticks(self._segments, list(numbered.values()), [segment in ticked for segment in titles])
        self._truth.clear()
        self._truth.addItem(_("Their consensus"))
        for row, segment in enumerate(ticked):
            self._truth.addItem(numbered[segment], row)
        self._truth.currentIndex = ticked.index(truth) + 1 if truth else 0

        rows, note = [], _("Tick two or more segments.")
        try:
            if len(ticked) > 1:
                rows = self._logic.compare(choices.case(), ticked, truth)
                note = "" if truth or len(ticked) > 2 else _("A consensus needs three segments to tell who is right.")
        except InputError as error:
            note = str(error)
        self._fill(rows, [numbered[segment].partition(".")[0] for segment in ticked], with_raters=truth is None)
        self._note.text, self._note.visible, self._add.enabled = note, bool(note), bool(rows)
        return [node for node, _segment_id in ticked]

    def _fill(self, columns: Sequence[dict[str, Any]], numbers: list[str], with_raters: bool) -> None:
        measures = {**{key: AGREEMENT_MEASURES[key] for key in _KEYS}, **(RATER_MEASURES if with_raters else {})}
        table = self._table
        table.visible, table.rowCount, table.columnCount = bool(columns), len(measures), len(columns)
        table.setHorizontalHeaderLabels(numbers[: len(columns)])
        table.setVerticalHeaderLabels([measure.heading for measure in measures.values()])
        for row, (key, measure) in enumerate(measures.items()):
            for column, scores in enumerate(columns):
                table.setItem(row, column, qt.QTableWidgetItem(measure.number(scores[key])))
        table.resizeRowsToContents()
        header_height = table.horizontalHeader().sizeHint.height()
        table.setFixedHeight(table.verticalHeader().length() + header_height + 2 * table.frameWidth)

    def _add_consensus(self, choices: Choices) -> None:
        self._logic.add_consensus(choices.scan, choices.case(), choices.compared_segments()[0])
