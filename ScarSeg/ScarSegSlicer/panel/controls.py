"""Small Qt helpers that the sections share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ctk
import qt

from ..settings import Settings

# Hands a change to the panel, which applies it to the stored settings.
Change = Callable[[Callable[[Settings], object]], None]


def connect(control: Any, signal: str, slot: Callable[..., object]) -> None:
    """PythonQt only prints a wrong signature."""
    if not control.connect(signal, slot):
        raise RuntimeError(f"{control.className()} has no signal {signal}.")


def combo_box(name: str, tooltip: str, items: Iterable[tuple[str, str]], chosen: Callable[[Any], object]) -> Any:
    """`items` are keys and titles. `chosen` gets the key."""
    box = qt.QComboBox()
    box.objectName, box.toolTip = name, tooltip
    box.sizeAdjustPolicy, box.minimumContentsLength = qt.QComboBox.AdjustToMinimumContentsLengthWithIcon, 10
    for key, title in items:
        box.addItem(title, key)
    connect(box, "currentIndexChanged(int)", lambda index: chosen(box.itemData(index)))
    return box


def select(box: Any, key: str | None) -> None:
    box.currentIndex = box.findData(key or "")


def button(name: str, text: str, tooltip: str, clicked: Callable[[], object]) -> Any:
    control = qt.QPushButton(text)
    control.objectName, control.toolTip = name, tooltip
    connect(control, "clicked()", clicked)
    return control


def tick_list(name: str, tooltip: str, changed: Callable[[list[int]], object]) -> Any:
    """`changed` gets the rows that are ticked."""
    box = qt.QListWidget()
    box.objectName, box.toolTip, box.maximumHeight = name, tooltip, 110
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


def folded_section(name: str, title: str) -> tuple[Any, Any]:
    """The section and its form. A collapsible button shows and hides its children, so the form sits one level down."""
    section, content = ctk.ctkCollapsibleButton(), qt.QWidget()
    section.objectName, section.text, section.collapsed = name, title, True
    form = qt.QFormLayout(content)
    form.setContentsMargins(0, 0, 0, 0)
    qt.QVBoxLayout(section).addWidget(content)
    return section, form


def text_label(name: str = "") -> Any:
    """Names of nodes and segments are shown as they are, never as markup."""
    label = qt.QLabel()
    label.objectName, label.wordWrap, label.textFormat = name, True, qt.Qt.PlainText
    return label


def clear(form: Any) -> None:
    while form.count():
        widget = form.takeAt(0).widget()
        widget.hide()
        widget.objectName = ""
        widget.deleteLater()
