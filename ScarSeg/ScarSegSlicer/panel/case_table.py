"""The reading list as a table. Its order, which changes only when a heading is clicked, is the reading order."""

from collections.abc import Callable
from typing import Any

import qt
from slicer.i18n import tr as _

from ScarSegLib.reading.reading_list import Assignment, Progress, ReadingList
from ScarSegLib.scar.record import Stage

from .controls import connect, row_table, table_cell

_CASE, _STATUS, _BURDEN, _DIFFICULTY = range(4)
_STATUSES = {
    Stage.NEW: _("new"),
    Stage.UNTOUCHED: _("automatic"),
    Stage.CORRECTED: _("corrected"),
    Stage.ACCEPTED: _("accepted"),
    Stage.FLAGGED: _("flagged"),
    Stage.FAILED: _("failed"),
}
_BLINDED_STATUSES = {Stage.UNTOUCHED: _("opened"), Stage.CORRECTED: _("drawn")}
_HARDEST = 1.0  # a scan that could not be judged


class CaseTable:
    def __init__(self, chosen: Callable[[Assignment], object]) -> None:
        headings = [_("Case"), _("Status"), _("Burden"), _("Difficulty")]
        self.widget = row_table("cases", _("Click a case to open it, or a heading to sort by it."), headings, 4)
        for column in _STATUS, _BURDEN, _DIFFICULTY:
            self.widget.setColumnWidth(column, self.widget.horizontalHeader().sectionSizeHint(_DIFFICULTY) + 12)
        connect(self.widget, "cellClicked(int,int)", lambda row, _column: chosen(self._order[row]))
        connect(self.widget.horizontalHeader(), "sectionClicked(int)", self._sort)
        self.widget.focusPolicy = qt.Qt.NoFocus  # or letters would search in it
        self._reading: ReadingList | None = None
        self._order: list[Assignment] = []
        self._shown: list[tuple[Assignment, Progress] | None] = []
        self._current: Assignment | None = None
        self._sorted_by: tuple[int, bool] | None = None

    def neighbour(self, item: Assignment | None, step: int) -> Assignment | None:
        row = self._order.index(item) + step if item else 0
        return self._order[row] if 0 <= row < len(self._order) else None

    def show(self, reading_list: ReadingList, current: Assignment | None) -> None:
        table = self.widget
        if reading_list is not self._reading:
            self._reading, self._order, self._shown = (
                reading_list,
                list(reading_list.items),
                [None] * len(reading_list.items),
            )
            table.rowCount = len(self._order)
            table.clearSelection()
            table.horizontalHeader().setSortIndicatorShown(False)
            for column in _BURDEN, _DIFFICULTY:
                table.setColumnHidden(column, bool(reading_list.blinded))
        for row, item in enumerate(self._order):
            if self._shown[row] != (item, progress := reading_list.progress[item]):
                self._shown[row] = item, progress
                for column, (_key, text, tooltip) in enumerate(_cells(item, progress)):
                    is_renamed = reading_list.blinded and column == _STATUS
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
        if (reading_list := self._reading) is None or reading_list.blinded:
            return
        largest_first = (
            not self._sorted_by[1] if self._sorted_by and self._sorted_by[0] == column else column >= _BURDEN
        )
        self._sorted_by, places = (
            (column, largest_first),
            {item: place for place, item in enumerate(reading_list.items)},
        )

        def key(item: Assignment) -> Any:
            return places[item] if column == _CASE else _cells(item, reading_list.progress[item])[column][0]

        self._order.sort(key=key, reverse=largest_first)
        header = self.widget.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(column, qt.Qt.DescendingOrder if largest_first else qt.Qt.AscendingOrder)
        self.show(reading_list, self._current)
        self.widget.scrollToTop()


def _cells(item: Assignment, progress: Progress) -> list[tuple[Any, str, str]]:
    """For each column, what it is sorted by, its text and its tooltip."""
    result = progress.result
    burden, difficulty = (-1.0, "", ""), (-1.0, "", "")
    if result and result.burden:
        headline = result.numbers[result.headline]
        burden = headline, f"{headline:.1f} {'mL' if result.headline == 'scar_ml' else '%'}", ""
    if result and result.message:
        difficulty = _HARDEST, _("cannot tell"), result.message
    elif result and result.difficulty:
        difficulty = result.difficulty.score, f"{result.difficulty.score:.2f}", result.difficulty.reason
    status = list(_STATUSES).index(progress.status), _STATUSES[progress.status], progress.message
    return [(item.title, item.title, item.title), status, burden, difficulty]
