"""Placing named points."""

from collections.abc import Callable
from functools import partial

import numpy as np
import qt
from slicer.i18n import tr as _

from ScarSegLib import Landmark
from ScarSegLib.case.landmarks import INSIDE, OPENINGS, RV_INSERTION, TITLES

from .. import finding, points
from ..choices import Choices
from .controls import Change, button, combo_box, connect, row_of
from .slice_clicks import SliceClicks

_OFFERED = {
    "la": [TITLES[key] for key in sorted(OPENINGS, key=lambda key: key in ("LCPV", "RMPV"))],
    "lv": [TITLES[RV_INSERTION]],
    "rv": [_("Outflow tract"), _("Septal patch"), _("Trabeculae")],
}
_USUAL_OPENINGS = 6


class LandmarkRow:
    def __init__(self, change: Change, put_tools_down: Callable[[], None], apply: Callable[[Choices], str]) -> None:
        self._apply = apply
        self._case: object = None
        self._clicks = SliceClicks(lambda point: qt.QTimer.singleShot(0, lambda: change(partial(self._place, point))))
        tooltip = _(
            "A vein, the appendage or the mitral valve is left out of the wall. The RV insertion orients the 17 "
            "segments. A point inside the chamber shows where to find it. Any other name, which you can type, labels "
            "the lesion at the point."
        )
        self._name = combo_box("landmark", tooltip, [], lambda _key: None)
        self._name.editable = True
        connect(self._name, "activated(int)", lambda: self._name.clearFocus())  # or shortcuts would be typed into it
        self._name.setSizePolicy(qt.QSizePolicy.Expanding, qt.QSizePolicy.Fixed)

        def arm() -> None:
            put_tools_down()
            change(lambda _choices: _("Click it in a slice view.") if self._button.checked else "")

        self._button = button("place", _("Place"), _("Then click in a slice view. A point can be dragged later."), arm)
        self._button.checkable = True
        self.widget = row_of(qt.QLabel(_("Landmark:")), self._name, self._button)

    def show(self, choices: Choices, is_other_tool_active: bool) -> None:
        self.widget.visible = is_useful = choices.missing() is None
        if (case := (choices.scan and choices.scan.GetID(), choices.chamber)) != self._case:
            self._case, self._button.checked = case, False
            self._name.clear()
            self._name.addItems([*_OFFERED.get(choices.chamber or "", []), TITLES[INSIDE]])
        self._button.checked = self._button.checked and is_useful and not is_other_tool_active
        self._clicks.listen(self._button.checked)

    def ask_for_inside(self) -> None:
        self._name.currentIndex, self._button.checked = self._name.count - 1, True

    def leave(self) -> None:
        self._button.checked = False
        self._clicks.listen(False)

    def _place(self, point_mm: np.ndarray, choices: Choices) -> str:
        """The atrium's openings follow each other, so that each takes one click."""
        landmark = Landmark(self._name.currentText, point_mm)
        choices.landmarks = choices.landmarks or points.add_point_list(choices.scan)
        points.place(choices.landmarks, Landmark(landmark.key or landmark.label, point_mm))
        if landmark.key == INSIDE:
            self._name.currentIndex = 0
            finding.forget_what_was_found(choices)
            return self._apply(choices)
        self._button.checked = has_next = landmark.key in OPENINGS and self._name.currentIndex + 1 < _USUAL_OPENINGS
        if has_next:
            self._name.currentIndex += 1
            return _("Now click: {name}.").format(name=self._name.currentText)
        self._name.currentIndex = 0 if landmark.key else self._name.currentIndex
        return ""
