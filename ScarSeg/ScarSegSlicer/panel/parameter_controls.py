"""A control for each kind of parameter."""

from collections.abc import Callable
from typing import Any

import qt

from ScarSegLib.methods.parameters import Parameter, Value

from .controls import combo_box, connect, select, show_ticks, tick_list, without_wheel


def parameter_control(name: str, parameter: Parameter, changed: Callable[[Any], object]) -> Any:
    choices = parameter.choices
    if parameter.several:
        return tick_list(name, parameter.help, lambda rows: changed("+".join(choices[row] for row in rows)))
    if choices:
        return combo_box(name, parameter.help, zip(choices, map(_title, choices), strict=True), changed)
    if isinstance(parameter.default, bool):
        control, signal = qt.QCheckBox(), "toggled(bool)"
    else:
        if isinstance(parameter.default, int):
            control, signal = qt.QSpinBox(), "valueChanged(int)"
            control.singleStep = 2 if parameter.odd else 1
        else:
            control, signal = qt.QDoubleSpinBox(), "valueChanged(double)"
            control.singleStep = 0.1 if parameter.maximum > 5 else 0.01
        control.setRange(parameter.minimum, parameter.maximum)
        control.keyboardTracking = False
    control.objectName, control.toolTip = name, parameter.help
    connect(without_wheel(control), signal, changed)
    return control


def show_value(control: Any, parameter: Parameter, value: Value) -> None:
    if parameter.several:
        chosen = str(value).split("+")
        show_ticks(control, list(map(_title, parameter.choices)), [choice in chosen for choice in parameter.choices])
    elif parameter.choices:
        select(control, str(value))
    else:
        setattr(control, "checked" if isinstance(value, bool) else "value", value)


def _title(choice: str) -> str:
    return choice.replace("_", " ")
