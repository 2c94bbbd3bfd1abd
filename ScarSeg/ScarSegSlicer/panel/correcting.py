"""Correcting the scar, or drawing the anatomy."""

from collections.abc import Callable
from functools import partial

import numpy as np
import qt
from slicer.i18n import tr as _

from ScarSegLib import InputError
from ScarSegLib.measures.lesions import lesion_points_mm
from ScarSegLib.methods.confidence import SensitivityParameters

from .. import corrections, drawing, nodes
from ..choices import Choices
from ..scar_nodes import ScarNodes
from . import views
from .controls import (
    Change,
    button,
    column_of,
    combo_box,
    connect,
    named,
    row_of,
    select,
    show_text,
    text_label,
    without_wheel,
)
from .editor import Editor
from .keys import add_key
from .slice_clicks import SliceClicks

_SENSITIVITY = SensitivityParameters.described()["sensitivity"]
_SCAR = "scar"
_TARGETS = {_SCAR: _("Scar"), "cavity": _("Blood pool"), "wall": _("Wall"), "exclude": _("What to leave out")}
_ADVICE = {
    "cavity": _("Paint or erase the blood pool. Then click Apply."),
    "wall": _("Paint or erase the wall, scar included. Then click Apply."),
    "exclude": _("Paint over valves, veins, appendage or aorta. Then click Apply."),
}
_FIRST_ADVICE = _(
    "Draw round the blood on every slice. Or paint a few strokes of Blood pool and of Surroundings, and use Grow "
    "from seeds. Then click Apply."
)


class CorrectingSection:
    def __init__(
        self, change: Change, keys: qt.QWidget, refresh_soon: Callable[..., object], escaped: Callable[[], object]
    ) -> None:
        self._change, self._refresh_soon, self._escaped = change, refresh_soon, escaped
        self._target, self._lesion, self._is_dragging = _SCAR, 0, False
        self._last_effect: object = None
        self._output: ScarNodes | None = None
        self._limit: corrections.StrokeLimit | None = None
        self._editor: Editor | None = None  # built at first need, since that takes a while
        self._clicks = SliceClicks(lambda point: qt.QTimer.singleShot(0, lambda: self._correct(_toggler(point))))

        self._targets = combo_box(
            "target", _("What the tools below change."), _TARGETS.items(), lambda key: change(partial(self.draw, key))
        )
        self._anywhere = named(
            qt.QCheckBox(_("Also outside the wall")), "anywhere", _("Scar outside the wall is reported apart.")
        )
        connect(self._anywhere, "toggled(bool)", lambda: refresh_soon())
        self._sensitivity = named(
            qt.QSlider(qt.Qt.Horizontal),
            "sensitivity",
            _("To the right, less certain tissue is scar. Your corrections are kept."),
        )
        without_wheel(self._sensitivity).focusPolicy = qt.Qt.TabFocus  # the arrow keys are for the slices
        self._sensitivity.setRange(round(100 * _SENSITIVITY.minimum), round(100 * _SENSITIVITY.maximum))
        connect(self._sensitivity, "valueChanged(int)", self._slide)
        connect(self._sensitivity, "sliderReleased()", lambda: setattr(self, "_is_dragging", False))
        self._slider_row = row_of(qt.QLabel(_("Sensitivity:")), self._sensitivity)
        step = button("nextLesion", _("Lesion"), _("Go to the next lesion, largest first."), lambda: change(self._step))
        self._click = button(
            "clickLesion",
            _("Add/remove"),
            _("Click a lesion to remove it, or enhancement to add it."),
            self._choose_clicking,
        )
        self._hide = button("hide", _("Hide"), _("Show the bare scan."), refresh_soon)
        self._click.checkable = self._hide.checkable = True
        reset = button(
            "reset",
            _("Reset"),
            _("Back to the automatic scar. This can be undone."),
            lambda: self._correct(corrections.back_to_automatic),
        )
        for control, key in (step, "J"), (self._click, "C"), (self._hide, "H"):
            add_key(control, key, keys)
        self._tools, self._advice = row_of(step, self._click, self._hide, reset), text_label("advice")

        self._targets.setSizePolicy(qt.QSizePolicy.Expanding, qt.QSizePolicy.Fixed)
        self.widget = column_of(
            self._slider_row,
            self._tools,
            row_of(qt.QLabel(_("Edit:")), self._targets, self._anywhere),
            self._advice,
        )

    def show(self, choices: Choices, is_blinded: bool = False) -> None:
        output = choices.shown_output()
        output = output if output and output.is_whole() else None
        if self._target != _SCAR and not (choices.scan and choices.segments(self._target)):
            self._target = _SCAR
        on_scar = self._target == _SCAR and output is not None
        if output != self._output:
            self.release()
            self._output, self._lesion, self._anywhere.checked = output, 0, False
        self.widget.visible = on_scar or self._target != _SCAR
        self._tools.visible = self._tools.enabled = self._anywhere.visible = on_scar
        self._click.visible = self._click.enabled = not is_blinded  # it outlines a lesion automatically
        self._slider_row.visible = can_slide = bool(on_scar and output and output.probability_node)
        if can_slide and output:
            self._sensitivity.value = round(100 * (output.sensitivity or 0))
        select(self._targets, self._target)
        can_grow = self._target == "cavity" and drawing.SURROUNDINGS.name in nodes.segment_names(choices.anatomy)
        show_text(self._advice, _FIRST_ADVICE if can_grow else _ADVICE.get(self._target, ""))
        if on_scar and output:
            self._built().attach(output.scar_node, output.scan, output.scar_id, is_anatomy=False)
        elif self._target != _SCAR:
            self._built().attach(choices.anatomy, choices.scan, choices.segments(self._target)[0], is_anatomy=True)
        else:
            self.release()
        effect = self._editor and self._editor.effect
        if self._editor:
            self._editor.widget.visible = bool(effect) or not on_scar  # or it would be an empty box
        self._click.checked = self._click.checked and on_scar and not effect
        self._hide.checked = self._hide.checked and on_scar
        self._clicks.listen(self._click.checked)
        if on_scar and output:
            self._limit = self._limit or corrections.StrokeLimit(output)
            # Threshold puts itself down as it is applied.
            self._limit.check(is_enforced=bool(effect or self._last_effect) and not self._anywhere.checked)
        if self._editor and effect != self._last_effect:
            self._editor.shape_brush()
        self._last_effect = effect
        views.hide_outlines(self._hide.checked)

    def draw(self, target: str, choices: Choices) -> None:
        segment_id = target != _SCAR and drawing.segment_to_draw(choices, target)
        self.release()
        self._target = target
        views.show_anatomy(choices.anatomy, is_filled=bool(segment_id))
        if segment_id:
            views.show_scan(choices.scan)
            self._built().attach(choices.anatomy, choices.scan, segment_id, is_anatomy=True)
            self._built().widget.setCurrentSegmentID(segment_id)
            self._built().widget.setActiveEffectByName("Paint")

    def start_on_scar(self, choices: Choices, effect: str | None = None) -> None:
        self._target, self._lesion = _SCAR, 0
        self._hide.checked = self._click.checked = False
        if effect:
            self.show(choices)
            self._built().widget.setActiveEffectByName(effect)

    @property
    def is_on_scar(self) -> bool:
        return self._target == _SCAR

    @property
    def has_tool_in_hand(self) -> bool:
        return self._click.checked or bool(self._editor and self._editor.effect)

    def refuse_preview(self) -> None:
        """What the user sees would not be what is measured."""
        if self._editor and (name := self._editor.preview):
            message = _("{tool} shows only a preview. Click Apply in the tool's own options, or put it away, first.")
            raise InputError(message.format(tool=name))

    def put_tools_down(self) -> None:
        self._click.checked = False
        if self._editor and self._editor.effect:
            self._editor.widget.setActiveEffect(None)

    def is_editing(self, node: nodes.Node) -> bool:
        return self._editor is not None and node in self._editor.target

    def release(self) -> None:
        self._limit = None
        if self._editor:
            self._editor.release()

    def leave(self) -> None:
        self.release()
        self._output, self._hide.checked = None, False
        self._clicks.listen(False)
        views.hide_outlines(False)
        if self._editor:
            self._editor.detach()

    def _built(self) -> Editor:
        if self._editor is None:
            self._editor = Editor(
                self._refresh_soon, self._escaped, _("Slicer's Segment Editor. Z undoes, and Esc puts the tool down.")
            )
            self.widget.layout().addWidget(self._editor.buttons)
            self.widget.layout().addWidget(self._editor.widget)
        return self._editor

    def _correct(self, correction: Callable[[ScarNodes], object], is_new_step: bool = True) -> None:
        def run(_choices: Choices) -> None:
            if self._output:
                if is_new_step:
                    self._built().widget.saveStateForUndo()
                correction(self._output)

        self._change(run)

    def _slide(self, position: int) -> None:
        self._correct(lambda output: corrections.set_sensitivity(output, position / 100), not self._is_dragging)
        self._is_dragging = self._sensitivity.sliderDown

    def _choose_clicking(self) -> None:
        self._built().widget.setActiveEffect(None)
        self._refresh_soon()

    def _step(self, _choices: Choices) -> str:
        if not (points := lesion_points_mm(self._output.scar()) if self._output else []):
            raise InputError(_("There is no lesion."))
        self._lesion = (self._lesion + 1) % len(points)
        views.go_to(points[self._lesion])
        return _("Lesion {number} of {count}.").format(number=self._lesion + 1, count=len(points))


def _toggler(point_mm: np.ndarray) -> Callable[[ScarNodes], None]:
    return lambda output: corrections.toggle_lesion(output, point_mm)
