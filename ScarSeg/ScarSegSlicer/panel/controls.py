"""Small Qt helpers that the sections share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import qt

from ..settings import Settings

# Hands a change to the panel, which applies it to the stored settings.
Change = Callable[[Callable[[Settings], object]], None]


def connect(control: Any, signal: str, slot: Callable[..., object]) -> None:
    """PythonQt only prints a wrong signature."""
    if not control.connect(signal, slot):
        raise RuntimeError(f"{control.className()} has no signal {signal}.")


def combo_box(name: str, tooltip: str, items: Iterable[tuple[str, str]], chosen: Callable[[str], object]) -> Any:
    """`items` are keys and titles. `chosen` gets the key."""
    box = qt.QComboBox()
    box.objectName, box.toolTip = name, tooltip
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
