"""The maps, the detailed numbers, and the report."""

from collections.abc import Callable

import qt
import slicer
from slicer.i18n import tr as _

from ScarSegLib import InputError, examine
from ScarSegLib.measures.registry import as_rows
from ScarSegLib.report.surface_colours import COLOUR_SCALES

from .. import nodes, points, reports
from ..choices import Choices
from ..maps import Maps
from ..session import ReviewSession
from . import views
from .controls import (
    Change,
    button,
    clear,
    combo_box,
    connect,
    folded_section,
    form_in,
    named,
    never_widening,
    one_shot_timer,
    row_of,
    select,
    show_text,
    text_label,
    without_wheel,
)
from .reporting import save_report

_PAUSE_MS = 700  # after a stroke, so that painting is not held up


class FindingsSection:
    """While it is open it follows the scar. What it has shown is removed as soon as it is out of date."""

    def __init__(
        self, change: Change, choices: Callable[[], Choices], session: Callable[[], ReviewSession | None]
    ) -> None:
        self._maps: Maps | None = None
        self._state: object = None
        self._framed: nodes.Node = None  # the scan on which the 3D view was last centred
        self._by = combo_box(
            "colourBy",
            _("What the surface in the 3D view shows."),
            [("scar", _("Surface: scar in yellow")), ("enhancement", _("Surface: enhancement"))],
            lambda _key: self._show_choices(),
        )
        self._table = combo_box("table", _("Shows a table below the views."), [], self._show_table)
        self._zones = named(qt.QCheckBox(_("Show zones")), "zones", _("Core in red, border zone in blue."))
        connect(self._zones, "toggled(bool)", lambda: self._show_choices())
        self._cuts = []
        for name, prefix in ("coreCut", _("Core from")), ("borderCut", _("Border from")):
            box = named(without_wheel(qt.QSpinBox()), name, _("As a share of the scar's maximum."))
            box.prefix, box.suffix, box.keyboardTracking = f"{prefix} ", " %", False
            box.setRange(1, 99)
            connect(box, "valueChanged(int)", lambda: change(self._choose_cuts))
            self._cuts.append(box)
        self._dicom = named(
            qt.QCheckBox(_("With DICOM SEG")),
            "dicom",
            _("For a scan from DICOM files. Unlike the rest, this file names the patient."),
        )
        numbers, self._notes = qt.QWidget(), text_label("findingNotes")
        self._numbers = form_in(numbers)
        report = button(
            "report",
            _("Save report and exports"),
            _("The report, masks, numbers and meshes of the scar as it is now."),
            lambda: change(lambda choices: save_report(choices, session(), self._dicom.checked)),
        )

        self.widget, form = folded_section("findingsSection", _("Maps and report"))
        connect(self.widget, "contentsCollapsed(bool)", lambda: change(lambda _choices: None))
        for part in (
            row_of(report, self._dicom),
            row_of(self._by, self._table),
            never_widening(row_of(self._zones, *self._cuts)),
            numbers,
            self._notes,
        ):
            form.addRow(part)
        self._timer = one_shot_timer(
            self.widget,
            lambda: self._timer.start(_PAUSE_MS) if slicer.app.mouseButtons() else self._measure(choices()),
        )

    def show(self, choices: Choices, inputs: str, is_blinded: bool) -> None:
        output = None if is_blinded else choices.shown_output()  # a report's folder has the case's name
        self.widget.visible = output is not None
        if (output is None or self.widget.collapsed) and self._table.currentData:
            select(self._table, "")
        for box, cut in zip(self._cuts, choices.cuts, strict=True):
            box.value = round(100 * cut)
        marks = repr(points.read_points(choices.landmarks))
        state = output and [
            self.widget.collapsed,
            inputs,
            marks,
            choices.cuts,
            *map(nodes.change_stamp, (output.scar_node, output.wall_node)),
        ]
        if state != self._state:
            is_first, self._state = self._state is None, None
            self.forget()
            if state and not self.widget.collapsed:
                self._state = state
                self._timer.start(0 if is_first and self._framed is None else _PAUSE_MS)

    def forget(self) -> None:
        self._timer.stop()
        if self._maps:
            self._maps.remove()
        self._maps = self._state = None
        clear(self._numbers)
        show_text(self._notes, "")

    def _measure(self, choices: Choices) -> None:
        if (output := choices.shown_output()) is None or slicer.mrmlScene.IsBatchProcessing():
            return
        try:
            if (scar := output.read()).burden is None:
                raise InputError(_("The scan is not assessable, so there is nothing to map."))
            examination = examine(reports.in_its_case(scar, choices)[1], choices.cuts)
        except InputError as error:
            show_text(self._notes, str(error))
            return
        self._maps = Maps(output.scan, examination)
        for title, value in as_rows(examination.record()):
            label = text_label(title)
            label.text = value
            self._numbers.addRow(f"{title}:", label)
        show_text(self._notes, "\n".join(examination.notes))
        self._offer_tables(list(self._maps.tables))
        self._show_choices()
        if self._framed is not output.scan:
            self._framed = output.scan
            views.frame_in_3d(examination.heart)

    def _offer_tables(self, titles: list[str]) -> None:
        chosen, was_blocked = self._table.currentData, self._table.blockSignals(True)
        self._table.clear()
        self._table.addItem(_("No table"), "")
        for title in titles:
            self._table.addItem(title, title)
        select(self._table, chosen if chosen in titles else "")
        self._table.blockSignals(was_blocked)
        if chosen:
            self._show_table(chosen)

    def _show_table(self, title: str) -> None:
        views.show_table(self._maps.tables.get(title) if self._maps else None)

    def _show_choices(self) -> None:
        if self._maps:
            self._maps.zones.SetDisplayVisibility(self._zones.checked)
            if self._maps.surface:
                self._maps.colour_by(by := self._by.currentData)
                scale = COLOUR_SCALES[by]
                views.show_legend(self._maps.surface, _("Scar (1)") if by == "scar" else scale.title, len(scale.values))
            self._maps.keep_out_of_saved_scenes()

    def _choose_cuts(self, choices: Choices) -> None:
        choices.core_cut, choices.border_cut = (box.value / 100 for box in self._cuts)
