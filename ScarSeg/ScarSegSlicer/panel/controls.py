"""Small Qt helpers that the sections share."""

import html
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import ctk
import qt
import slicer

from ..choices import Choices

# Hands an action to the panel, which runs it on the stored choices and shows the text that it returns or raises.
Change = Callable[[Callable[[Choices], object]], None]


def connect(control: Any, signal: str, slot: Callable[..., object]) -> None:
    """PythonQt only prints a wrong signature."""
    if not control.connect(signal, slot):
        raise RuntimeError(f"{control.className()} has no signal {signal}.")


def named(control: Any, name: str, tooltip: str) -> Any:
    control.objectName, control.toolTip = name, tooltip
    return control


class _WheelFilter(qt.QObject):
    def eventFilter(self, _control: Any, event: Any) -> bool:
        if event.type() != qt.QEvent.Wheel:
            return False
        event.ignore()  # on to the scroll area
        return True


_WHEEL_FILTER = _WheelFilter()


def without_wheel(control: Any) -> Any:
    """Scrolling the panel must not change whatever passes under the mouse."""
    control.installEventFilter(_WHEEL_FILTER)
    return control


def combo_box(name: str, tooltip: str, items: Iterable[tuple[str, str]], chosen: Callable[[Any], object]) -> Any:
    """`items` are keys and titles. `chosen` gets the key."""
    box = named(without_wheel(qt.QComboBox()), name, tooltip)
    box.sizeAdjustPolicy, box.minimumContentsLength = qt.QComboBox.AdjustToMinimumContentsLengthWithIcon, 10
    for key, title in items:
        box.addItem(title, key)
    connect(box, "currentIndexChanged(int)", lambda index: chosen(box.itemData(index)))
    return box


def select(box: Any, key: str | None) -> None:
    box.currentIndex = box.findData(key or "")


def button(name: str, text: str, tooltip: str, clicked: Callable[[], object]) -> Any:
    control = named(qt.QPushButton(text), name, tooltip)
    connect(control, "clicked()", lambda: clicked())
    return control


def row_of(*controls: Any) -> Any:
    widget = qt.QWidget()
    layout = qt.QHBoxLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    for control in controls:
        layout.addWidget(control)
    return widget


def form_in(widget: Any) -> Any:
    form = qt.QFormLayout(widget)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(3)
    form.setFieldGrowthPolicy(qt.QFormLayout.AllNonFixedFieldsGrow)
    return form


def column_of(*parts: Any) -> Any:
    """A form would squeeze wrapped text."""
    widget = qt.QWidget()
    layout = qt.QVBoxLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(3)
    for part in parts:
        layout.addWidget(part)
    return widget


def tick_list(name: str, tooltip: str, changed: Callable[[list[int]], object]) -> Any:
    """`changed` gets the rows that are ticked."""
    box = named(qt.QListWidget(), name, tooltip)
    box.maximumHeight = 110
    box.textElideMode, box.horizontalScrollBarPolicy = qt.Qt.ElideLeft, qt.Qt.ScrollBarAlwaysOff

    def ticked() -> None:
        changed([row for row in range(box.count) if box.item(row).checkState() == qt.Qt.Checked])

    connect(box, "itemChanged(QListWidgetItem*)", ticked)
    return box


def show_ticks(box: Any, titles: Sequence[str], ticks: Iterable[bool]) -> None:
    if list(titles) != [box.item(row).text() for row in range(box.count)]:
        box.clear()
        box.addItems(list(titles))
    for row, is_ticked in enumerate(ticks):
        box.item(row).setCheckState(qt.Qt.Checked if is_ticked else qt.Qt.Unchecked)


def row_table(name: str, tooltip: str, headings: Sequence[str], rows_shown: int) -> Any:
    """A table in which whole rows are chosen. Its first column takes the spare width."""
    table = named(qt.QTableWidget(0, len(headings)), name, tooltip)
    table.setHorizontalHeaderLabels(list(headings))
    table.editTriggers, table.wordWrap = qt.QAbstractItemView.NoEditTriggers, False
    table.selectionBehavior = qt.QAbstractItemView.SelectRows
    table.selectionMode = qt.QAbstractItemView.SingleSelection
    table.verticalHeader().hide()
    table.verticalHeader().defaultSectionSize = row_height = table.horizontalHeader().sizeHint.height()
    table.horizontalHeader().highlightSections = False
    table.horizontalHeader().setSectionResizeMode(0, qt.QHeaderView.Stretch)
    table.setFixedHeight((1 + rows_shown) * row_height + 2 * table.frameWidth)
    return table


def table_cell(text: str, tooltip: str) -> Any:
    cell = qt.QTableWidgetItem(text)
    cell.setToolTip(f"<p>{html.escape(tooltip)}</p>" if tooltip else "")  # as a paragraph, Qt wraps it
    return cell


def one_shot_timer(parent: Any, fired: Callable[[], object]) -> Any:
    timer = qt.QTimer(parent)
    timer.setSingleShot(True)
    connect(timer, "timeout()", fired)
    return timer


def folded_section(name: str, title: str) -> tuple[Any, Any]:
    """The section and its form. A collapsible button shows and hides its children, so the form sits one level down."""
    section, content = ctk.ctkCollapsibleButton(), qt.QWidget()
    section.objectName, section.text, section.collapsed = name, title, True
    section.collapsedHeight = 0
    layout = qt.QVBoxLayout(section)
    layout.setContentsMargins(4, 4, 4, 4)
    layout.addWidget(content)
    return section, form_in(content)


def text_label(name: str = "") -> Any:
    """Names of nodes and segments are shown as they are, never as markup."""
    label = qt.QLabel()
    label.objectName, label.wordWrap, label.textFormat = name, True, qt.Qt.PlainText
    label.textInteractionFlags = qt.Qt.TextSelectableByMouse  # for numbers, paths and commands
    return never_widening(label)


def never_widening(control: Any) -> Any:
    """It takes the width that the side bar has."""
    policy = control.sizePolicy
    policy.setHorizontalPolicy(qt.QSizePolicy.Ignored)
    control.setSizePolicy(policy)
    return control


def bold(control: Any) -> Any:
    """With a style sheet, it would keep its colour when the style changes."""
    font = qt.QFont()
    font.setBold(True)
    control.font = font
    return control


def show_text(label: Any, text: str) -> None:
    label.text, label.visible = text, bool(text)


def clear(form: Any) -> None:
    while form.count():
        widget = form.takeAt(0).widget()
        widget.hide()
        widget.objectName = ""
        widget.deleteLater()


def open_page(path: Path) -> None:
    if not slicer.app.testingEnabled():
        qt.QDesktopServices.openUrl(qt.QUrl.fromLocalFile(str(path)))
