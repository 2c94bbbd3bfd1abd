"""The method and its parameters, built from the registry and folded away."""

from collections.abc import Callable
from typing import Any

import ctk
import qt
from slicer.i18n import tr as _

from ScarSegLib import METHODS
from ScarSegLib.anatomy.finder.model import ANATOMY
from ScarSegLib.case.checks import WALL_RANGE_MM
from ScarSegLib.methods.parameters import Parameter, Value

from ..choices import Choices
from .controls import Change, button, combo_box, connect, folded_section, form_in, named, select, text_label
from .parameter_controls import parameter_control, show_value

_WALL = Parameter(
    2.5, _("Derived wall (mm)"), _("The wall's thickness when no segment is marked as wall."), *WALL_RANGE_MM
)


class MethodSection:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._method = combo_box(
            "method",
            _("How scar is told from healthy tissue."),
            [(method.name, method.title) for method in METHODS.values()],
            lambda name: change(lambda choices: setattr(choices, "method", name)),
        )
        self._wall_mm = parameter_control(
            "wall_mm", _WALL, lambda mm: change(lambda choices: choices.choose_wall_mm(mm))
        )
        self._follows = named(
            qt.QCheckBox(_("The wall follows the image")), "follows", _("Otherwise it has this thickness everywhere.")
        )
        connect(
            self._follows,
            "toggled(bool)",
            lambda is_on: change(lambda choices: choices.choose_wall_mm(None if is_on else choices.chamber_wall_mm)),
        )
        self._align = named(
            qt.QCheckBox(_("Align the anatomy to the scan")),
            "align",
            _("For masks that were drawn on another sequence. Your segments stay where they are."),
        )
        connect(self._align, "toggled(bool)", lambda is_on: change(lambda choices: setattr(choices, "align", is_on)))
        self._find = named(
            qt.QCheckBox(_("Find missing anatomy in the scan")), "find", _("Otherwise only what you give is used.")
        )
        connect(self._find, "toggled(bool)", lambda is_on: change(lambda choices: setattr(choices, "find", is_on)))
        self._anatomy_model = self._model_box(ANATOMY, ANATOMY)
        self._controls: dict[tuple[str, str], Any] = {}
        self._pages: dict[str, Any] = {}  # each is built when its method is first chosen

        self.widget, self._form = folded_section("methodSection", _("Method"))
        self._form.addRow(self._find)
        self._form.addRow(_("Anatomy model:"), self._anatomy_model)
        self._form.addRow(f"{_WALL.title}:", self._wall_mm)
        self._form.addRow(self._follows)
        self._form.addRow(self._align)
        self._form.addRow(_("Method:"), self._method)
        self._fibrosis = button(
            "fibrosis",
            _("Measure native fibrosis instead"),
            _("The intensity ratio 1.2, for an atrium before ablation. Automatic finds only dense scar."),
            lambda: change(Choices.choose_native_fibrosis),
        )
        self._form.addRow(self._fibrosis)

    def show(self, choices: Choices) -> None:
        method = METHODS[choices.method]
        select(self._method, method.name)
        self._fibrosis.visible = choices.chamber == "la"
        self._align.checked, self._find.checked = choices.align, choices.find
        _show_path(self._anatomy_model, choices.models.get(ANATOMY, ""))
        self._wall_mm.enabled = self._follows.enabled = bool(choices.chamber) and not choices.segments("wall")
        self._follows.visible, self._follows.checked = choices.chamber == "lv", choices.chosen_wall_mm is None
        show_value(self._wall_mm, _WALL, choices.chamber_wall_mm or _WALL.default)
        if method.name not in self._pages:
            self._pages[method.name] = self._page(method.name)
            self._form.addRow(self._pages[method.name])
        for name, page in self._pages.items():
            page.visible = name == method.name
        chosen = choices.parameters.get(method.name, {})
        for key, parameter in method.parameters.described().items():
            value = chosen.get(key, parameter.default_for(choices.chamber))
            show_value(self._controls[method.name, key], parameter, value)
        if method.trainer:
            _show_path(self._controls[method.name, "model"], choices.models.get(method.trainer.name, ""))

    def _page(self, name: str) -> Any:
        page, method = qt.QWidget(), METHODS[name]
        form = form_in(page)
        description = text_label()
        description.text = method.description
        form.addRow(description)
        for key, parameter in method.parameters.described().items():
            self._controls[name, key] = parameter_control(f"{name}.{key}", parameter, self._setter(name, key))
            form.addRow(f"{parameter.title}:", self._controls[name, key])
        if method.trainer:
            self._controls[name, "model"] = self._model_box(name, method.trainer.name)
            form.addRow(_("Model:"), self._controls[name, "model"])
        return page

    def _setter(self, name: str, key: str) -> Callable[[Value], None]:
        return lambda value: self._change(lambda choices: choices.choose_parameter(name, key, value))

    def _model_box(self, name: str, trainer: str) -> Any:
        box = ctk.ctkPathLineEdit()
        box.objectName, box.toolTip = (
            f"{name}.model",
            _("A model from Train, under Whole list, or from 'scarseg train'."),
        )
        box.filters, box.showHistoryButton = ctk.ctkPathLineEdit.Files, False
        box.sizeAdjustPolicy = ctk.ctkPathLineEdit.AdjustToMinimumContentsLength

        def chosen(path: str) -> None:
            self._change(lambda choices: choices.models.update({trainer: path}))

        connect(box, "currentPathChanged(QString)", chosen)
        return box


def _show_path(box: Any, path: str) -> None:
    if box.currentPath != path:  # setting it would move the cursor of someone who is typing
        box.currentPath = path
