"""The method and its parameters, built from the registry and folded away."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import ctk
import qt

from ScarSegLib import METHODS
from ScarSegLib.checks import WALL_RANGE_MM
from ScarSegLib.parameters import Parameter, Value

from ..settings import Settings
from .controls import Change, combo_box, connect, select, text_label

_WALL = Parameter(2.5, "Derived wall (mm)", "The wall's thickness when no segment is marked as wall.", *WALL_RANGE_MM)


class MethodSection:
    def __init__(self, change: Change) -> None:
        self._change = change
        self.widget = ctk.ctkCollapsibleButton()
        self.widget.objectName, self.widget.text, self.widget.collapsed = "methodSection", "Method", True
        self._method = combo_box(
            "method",
            "How scar is told from healthy tissue.",
            [(method.name, method.title) for method in METHODS.values()],
            lambda name: change(lambda settings: setattr(settings, "method", name)),
        )
        self._wall_mm = _control("wall_mm", _WALL, lambda mm: change(lambda settings: settings.choose_wall_mm(mm)))
        self._controls: dict[tuple[str, str], Any] = {}
        self._pages = {name: self._page(name) for name in METHODS}

        # A collapsible button shows and hides its own children, so the pages sit one level down.
        content = qt.QWidget()
        form = qt.QFormLayout(content)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(f"{_WALL.title}:", self._wall_mm)
        form.addRow("Method:", self._method)
        for page in self._pages.values():
            form.addRow(page)
        qt.QVBoxLayout(self.widget).addWidget(content)

    def show(self, settings: Settings) -> None:
        select(self._method, settings.method)
        self._wall_mm.enabled = settings.derived_wall_mm is not None
        _set(self._wall_mm, settings.chamber_wall_mm or _WALL.default)
        for name, page in self._pages.items():
            page.visible = name == settings.method
            for key, parameter in METHODS[name].parameters.described().items():
                _set(self._controls[name, key], settings.parameters.get(name, {}).get(key, parameter.default))

    def _page(self, name: str) -> Any:
        page = qt.QWidget()
        form = qt.QFormLayout(page)
        form.setContentsMargins(0, 0, 0, 0)
        description = text_label()
        description.text = METHODS[name].description
        form.addRow(description)
        for key, parameter in METHODS[name].parameters.described().items():
            self._controls[name, key] = _control(f"{name}.{key}", parameter, self._setter(name, key))
            form.addRow(f"{parameter.title}:", self._controls[name, key])
        return page

    def _setter(self, name: str, key: str) -> Callable[[Value], None]:
        return lambda value: self._change(lambda settings: settings.choose_parameter(name, key, value))


def _control(name: str, parameter: Parameter, changed: Callable[[Any], object]) -> Any:
    if isinstance(parameter.default, bool):
        control, signal = qt.QCheckBox(), "toggled(bool)"
    else:
        if isinstance(parameter.default, int):
            control, signal = qt.QSpinBox(), "valueChanged(int)"
        else:
            control, signal = qt.QDoubleSpinBox(), "valueChanged(double)"
            control.singleStep = 0.1
        control.setRange(parameter.minimum, parameter.maximum)
        control.keyboardTracking = False
    control.objectName, control.toolTip = name, parameter.help
    connect(control, signal, changed)
    return control


def _set(control: Any, value: Value) -> None:
    setattr(control, "checked" if isinstance(value, bool) else "value", value)
