"""The reading list as a table. Its order, which changes only when a heading is clicked, is the reading order."""

from collections.abc import Callable
from typing import Any

import qt
from slicer.i18n import tr as _

from ScarSegLib import CHAMBERS
from ScarSegLib.reading.reading_list import Item, Progress, ReadingList

from .controls import connect, row_table, table_cell

_CASE, _STATUS, _BURDEN, _DIFFICULTY = range(4)
_STATUSES = {
    "new": _("new"),
    "automatic": _("automatic"),
    "corrected": _("corrected"),
    "accepted": _("accepted"),
    "flagged": _("flagged"),
    "failed": _("failed"),
}
_BLINDED_STATUSES = {"automatic": _("opened"), "corrected": _("drawn")}
_HARDEST = 1.0  # a scan that could not be judged


class CaseTable:
    def __init__(self, chosen: Callable[[Item], object]) -> None:
        headings = [_("Case"), _("Status"), _("Burden"), _("Difficulty")]
        self.widget = row_table("cases", _("Click a case to open it, or a heading to sort by it."), headings, 4)
        for column in _STATUS, _BURDEN, _DIFFICULTY:
            self.widget.setColumnWidth(column, self.widget.horizontalHeader().sectionSizeHint(_DIFFICULTY) + 12)
        connect(self.widget, "cellClicked(int,int)", lambda row, _column: chosen(self._order[row]))
        connect(self.widget.horizontalHeader(), "sectionClicked(int)", self._sort)
        self.widget.focusPolicy = qt.Qt.NoFocus  # or letters would search in it
        self._reading: ReadingList | None = None
        self._order: list[Item] = []
        self._shown: list[tuple[Item, Progress] | None] = []
        self._current: Item | None = None
        self._sorted_by: tuple[int, bool] | None = None

    def neighbour(self, item: Item | None, step: int) -> Item | None:
        row = self._order.index(item) + step if item else 0
        return self._order[row] if 0 <= row < len(self._order) else None

    def show(self, reading: ReadingList, current: Item | None) -> None:
        table = self.widget
        if reading is not self._reading:
            self._reading, self._order, self._shown = reading, list(reading.items), [None] * len(reading.items)
            table.rowCount = len(self._order)
            table.clearSelection()
            table.horizontalHeader().setSortIndicatorShown(False)
            for column in _BURDEN, _DIFFICULTY:
                table.setColumnHidden(column, bool(reading.blinded))
        for row, item in enumerate(self._order):
            if self._shown[row] != (item, progress := reading.progress[item]):
                self._shown[row] = item, progress
                for column, (_key, text, tooltip) in enumerate(_cells(item, progress)):
                    is_renamed = reading.blinded and column == _STATUS
                    shown = _BLINDED_STATUSES.get(progress.status, text) if is_renamed else text
                    table.setItem(row, column, table_cell(shown, tooltip))
        if current is None:
            table.clearSelection()
        elif not table.item(row := self._order.index(current), _CASE).isSelected():
            table.selectRow(row)
            qt.QTimer.singleShot(0, self._scroll_to_current)  # not while the reader looks through the table
        self._current = current

    def _scroll_to_current(self) -> None:
        """With the next case in view too."""
        for cell in self.widget.selectedItems()[:1]:
            self.widget.scrollToItem(cell, qt.QAbstractItemView.PositionAtCenter)

    def _sort(self, column: int) -> None:
        if (reading := self._reading) is None or reading.blinded:
            return
        largest_first = (
            not self._sorted_by[1] if self._sorted_by and self._sorted_by[0] == column else column >= _BURDEN
        )
        self._sorted_by, places = (column, largest_first), {item: place for place, item in enumerate(reading.items)}

        def key(item: Item) -> Any:
            return places[item] if column == _CASE else _cells(item, reading.progress[item])[column][0]

        self._order.sort(key=key, reverse=largest_first)
        header = self.widget.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(column, qt.Qt.DescendingOrder if largest_first else qt.Qt.AscendingOrder)
        self.show(reading, self._current)
        self.widget.scrollToTop()


def _cells(item: Item, progress: Progress) -> list[tuple[Any, str, str]]:
    """For each column, what it is sorted by, its text and its tooltip."""
    result = progress.result or {}
    burden, difficulty = (-1.0, "", ""), (-1.0, "", "")
    if result.get("scar_ml") is not None:
        headline = CHAMBERS[result["chamber"]].headline
        burden = result[headline], f"{result[headline]:.1f} {'mL' if headline == 'scar_ml' else '%'}", ""
    if result.get("message"):
        difficulty = _HARDEST, _("cannot tell"), result["message"]
    elif judged := result.get("difficulty"):
        difficulty = judged["score"], f"{judged['score']:.2f}", judged["reason"]
    status = list(_STATUSES).index(progress.status), _STATUSES[progress.status], progress.message
    return [(item.title, item.title, item.title), status, burden, difficulty]
