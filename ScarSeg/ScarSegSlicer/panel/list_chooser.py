"""Who reads which list. The choices are remembered between starts of Slicer."""

from collections.abc import Callable
from typing import Any

import ctk
import qt
import slicer
from slicer.i18n import tr as _

from ScarSegLib import InputError
from ScarSegLib.reading.reading_list import ReadingList

from .controls import button, combo_box, connect, folded_section, named, never_widening, row_of

OPEN, EMPTY, THRESHOLD = "", "empty", "threshold"


class ListChooser:
    def __init__(self, opened: Callable[[], object]) -> None:
        self._reader = named(qt.QLineEdit(), "reader", _("Your work is stored under this name."))
        self._source = named(qt.QLineEdit(), "source", _("A case list, a folder of patients or a batch's folder."))
        self._folder = named(
            ctk.ctkPathLineEdit(), "workFolder", _("Where work is kept. Readers can share it. Empty: beside the list.")
        )
        self._folder.filters, self._folder.showHistoryButton = ctk.ctkPathLineEdit.Dirs, False
        self._folder.sizeAdjustPolicy = ctk.ctkPathLineEdit.AdjustToMinimumContentsLength
        modes = {
            OPEN: _("The automatic scar"),
            EMPTY: _("Nothing (blinded)"),
            THRESHOLD: _("My own threshold (blinded)"),
        }
        self._mode = combo_box(
            "mode",
            _("A blinded reader sees neither names nor automatic results, and gets the cases in random order."),
            modes.items(),
            lambda mode: self._repeats.setEnabled(mode != OPEN),
        )
        self._mode.setSizePolicy(qt.QSizePolicy.Expanding, qt.QSizePolicy.Fixed)
        self._repeats = named(qt.QSpinBox(), "repeats", _("How often a blinded reader gets each case."))
        self._repeats.setRange(1, 9)
        self._repeats.prefix, self._repeats.enabled = "x ", False
        browse = (
            button("browseList", _("List..."), _("Choose a case list."), lambda: self._browse(is_folder=False)),
            button("browseFolder", _("Folder..."), _("Choose a folder."), lambda: self._browse(is_folder=True)),
        )
        self.widget, form = folded_section("listSection", _("Read a list of cases"))
        never_widening(form.parentWidget())
        form.addRow(_("Reader:"), self._reader)
        form.addRow(_("Cases:"), row_of(self._source, *browse))
        form.addRow(_("Work folder:"), self._folder)
        form.addRow(_("Start from:"), row_of(self._mode, self._repeats))
        form.addRow(button("openList", _("Open"), _("Continue where you stopped, or start."), opened))

        self._remembered: dict[str, tuple[Any, str]] = {
            "Reader": (self._reader, "text"),
            "Cases": (self._source, "text"),
            "WorkFolder": (self._folder, "currentPath"),
            "Mode": (self._mode, "currentIndex"),
            "Repeats": (self._repeats, "value"),
        }
        for key, (control, field) in self._remembered.items():
            if (value := qt.QSettings().value(f"ScarSeg/{key}")) is not None:
                setattr(control, field, type(getattr(control, field))(value))
        # Another cohort's cases may have the same names, so it must not inherit the folder.
        connect(self._source, "textChanged(QString)", lambda: setattr(self._folder, "currentPath", ""))

    @property
    def mode(self) -> str:
        return self._mode.currentData

    def reading_list(self, chamber: str | None) -> ReadingList:
        if not (source := self._source.text.strip().strip('"')):
            raise InputError(_("Choose a case list or a folder first."))
        blinded = self._repeats.value if self.mode != OPEN else 0
        reading = ReadingList(source, self._reader.text, self._folder.currentPath, chamber, blinded)
        for key, (control, field) in self._remembered.items():
            qt.QSettings().setValue(f"ScarSeg/{key}", getattr(control, field))
        return reading

    def _browse(self, is_folder: bool) -> None:
        window, start = slicer.util.mainWindow(), self._source.text
        if is_folder:
            path = qt.QFileDialog.getExistingDirectory(window, _("A folder of patients, or a batch's folder"), start)
        else:
            path = qt.QFileDialog.getOpenFileName(window, _("A case list"), start, "*.csv *.tsv *.txt")
        self._source.text = path or start
