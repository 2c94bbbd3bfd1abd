"""Several methods side by side."""

from collections.abc import Callable

import qt
from slicer.i18n import tr as _

from ScarSegLib import METHODS, InputError, Scar, Workers
from ScarSegLib.cohort.workers import Failure
from ScarSegLib.measures.burden import BURDEN
from ScarSegLib.scar.record import MANUAL

from .. import nodes, opinions
from ..choices import Choices
from ..nodes import Node
from .controls import Change, button, connect, folded_section, row_of, row_table, table_cell, text_label
from .progress import progress_dialog

_USUAL = ("auto", "nsd", "fwhm", "kmeans")
_KEYS = ("scar_percent", "scar_ml")


class SecondOpinionSection:
    """The answers last until the section is folded, or the scan or its anatomy changes."""

    def __init__(self, change: Change, apply: Callable[[Choices, str], object]) -> None:
        self._node: Node = None
        self._inputs = self._asked_of = ""
        self._names = [*METHODS, MANUAL]
        tooltip = _("Tick the methods to compare. Click one to choose it as the starting point.")
        self._table = row_table("opinions", tooltip, [_("Method"), _("% of wall"), _("mL")], 5)
        self._table.rowCount = len(self._names)
        for row, name in enumerate(self._names):
            cell = qt.QTableWidgetItem(METHODS[name].title if name in METHODS else _("Nothing: I will draw it"))
            if name in METHODS:
                cell.setCheckState(qt.Qt.Checked if name in _USUAL else qt.Qt.Unchecked)
            self._table.setItem(row, 0, cell)
        self._legend = text_label("opinionLegend")
        self._legend.text = _("Blue: all find scar. Pink: only some do.")

        def take(choices: Choices) -> object:
            if self._table.currentRow() < 0:
                raise InputError(_("Click a method in the table first."))
            self._forget()
            return apply(choices, self._names[self._table.currentRow()])

        ask = button("ask", _("Compare"), _("Run the ticked methods on this case."), lambda: change(self._ask))
        start = button("take", _("Start from chosen"), _("Make it the result to correct."), lambda: change(take))
        self.widget, form = folded_section("opinionSection", _("Second opinion"))
        connect(self.widget, "contentsCollapsed(bool)", lambda: self._forget())
        for part in self._table, row_of(ask, start), self._legend:
            form.addRow(part)
        self._forget()

    def show(self, inputs: str) -> None:
        self._inputs = inputs
        if self._asked_of not in ("", inputs):
            self._forget()

    def _ask(self, choices: Choices) -> None:
        self._forget()
        ticked = [name for row, name in enumerate(METHODS) if self._table.item(row, 0).checkState() == qt.Qt.Checked]
        with progress_dialog() as progress:
            outcomes, self._node = opinions.ask(choices, ticked, Workers(progress=progress))
        self._asked_of, self._legend.visible = self._inputs, True
        for name, outcome in outcomes.items():
            for column, key in enumerate(_KEYS, 1):
                self._table.setItem(self._names.index(name), column, table_cell(*_shown(outcome, key)))

    def _forget(self) -> None:
        nodes.remove(self._node)
        self._node, self._asked_of, self._legend.visible = None, "", False
        for row in range(len(self._names)):
            for column in range(1, len(_KEYS) + 1):
                self._table.setItem(row, column, qt.QTableWidgetItem())


def _shown(outcome: Scar | Failure, key: str) -> tuple[str, str]:
    """A cell's text and tooltip."""
    if isinstance(outcome, Failure) or outcome.burden is None:
        return _("no answer"), outcome.message or ""
    mark = " (!)" if outcome.now.doubt else ""
    return BURDEN[key].number(getattr(outcome.burden, key)) + mark, " ".join(outcome.warnings)
