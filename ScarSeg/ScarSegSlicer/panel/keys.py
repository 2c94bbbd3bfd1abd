"""Single keys that click the panel's buttons."""

from typing import Any

import qt
import slicer

from .controls import connect


def add_key(control: Any, key: str, parent: Any) -> None:
    """The key clicks the button as long as `parent` is shown, even in a side bar that floats."""

    def pressed() -> None:
        # A letter typed into a menu or another window must not accept a case unseen.
        windows = None, parent.window(), slicer.util.mainWindow()
        if not slicer.app.activePopupWidget() and slicer.app.activeWindow() in windows:
            control.click()

    shortcut = qt.QShortcut(qt.QKeySequence(key), parent)
    shortcut.context, shortcut.autoRepeat = qt.Qt.ApplicationShortcut, False
    connect(shortcut, "activated()", pressed)
    control.text = f"{control.text} ({key})"
