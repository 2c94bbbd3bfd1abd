"""Long work, under a dialog that can cancel it."""

import contextlib
from collections.abc import Iterator

import qt
import slicer
from slicer.i18n import tr as _

from ScarSegLib import InputError
from ScarSegLib.cohort.workers import Progress


@contextlib.contextmanager
def progress_dialog(can_cancel: bool = True) -> Iterator[Progress]:
    """Reporting to it raises once the user has cancelled. With nothing left to count, it shows a busy bar."""
    dialog = qt.QProgressDialog(slicer.util.mainWindow())
    dialog.windowTitle, dialog.autoClose, dialog.autoReset = "ScarSeg", False, False
    dialog.setWindowModality(qt.Qt.ApplicationModal)  # or the case could be changed or closed under the work
    if not can_cancel:
        dialog.setCancelButton(None)
    dialog.show()

    def report(title: str, done: int, total: int) -> None:
        dialog.labelText = title
        dialog.maximum, dialog.value = (total, done) if done < total else (0, 0)
        slicer.app.processEvents()
        if dialog.wasCanceled and can_cancel:
            raise InputError(_("Cancelled."))

    try:
        yield report
    finally:
        dialog.close()
        dialog.deleteLater()
