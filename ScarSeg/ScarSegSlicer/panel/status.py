"""The line that says what happened, or else what to do next."""

from typing import Any

from .controls import one_shot_timer, show_text, text_label

_LAYOUT_MS = 50  # until Qt has made room for the text


class StatusLine:
    """It stands below the section that spoke: above, it would push the buttons from under the mouse."""

    def __init__(self, layout: Any, usual_section: Any) -> None:
        self._layout, self._usual_section = layout, usual_section
        self._label = text_label("status")
        self._label.setParent(layout.parentWidget())
        self._timer = one_shot_timer(self._label, self._scroll_into_view)
        self._message, self._section, self._is_new = "", usual_section, False

    def say(self, message: str, section: Any = None) -> None:
        self._message, self._section, self._is_new = message, section, bool(message)

    def show(self, advice: str) -> None:
        self._layout.removeWidget(self._label)
        section = (self._message and self._section) or self._usual_section
        self._layout.insertWidget(self._layout.indexOf(section) + 1, self._label)
        show_text(self._label, self._message or advice)
        if self._is_new:
            self._is_new = False
            self._timer.start(_LAYOUT_MS)

    def _scroll_into_view(self) -> None:
        area = self._label.parentWidget()
        while area and not area.inherits("QScrollArea"):
            area = area.parentWidget()
        if area:
            area.ensureWidgetVisible(self._label, 0, 0)
