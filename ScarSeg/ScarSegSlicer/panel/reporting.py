"""Where a case's report goes."""

from pathlib import Path

import qt
import slicer
from slicer.i18n import tr as _

from ScarSegLib import Source
from ScarSegLib.cohort.extras import REPORT
from ScarSegLib.cohort.results import RECORD
from ScarSegLib.reading.review import Notes

from .. import hearts
from ..session import ReviewSession, review_of
from ..settings import Settings
from .controls import open_page
from .installing import ensure_installed


def save_report(settings: Settings, session: ReviewSession | None, with_dicom: bool) -> str:
    """Beside the review of a listed case, or else into a folder that the user chooses."""
    source = None
    if session and session.item and session.scan:
        session.save(settings)
        review, folder = session.review(settings), session.item.path.with_name(f"{session.item.stem}-report")
        # Without a list, a case is named after its folder, and that often after the patient.
        case = session.item.case
        source = Source(case.name if case.source.is_file() else "", case.image, case.cells.get("series"))
    elif chosen := _ask_for_folder():
        review, folder = review_of(settings, Notes("")), chosen
    else:
        return ""
    if with_dicom:
        ensure_installed("highdicom", "highdicom")
    hearts.save_report(settings, review, folder, source, with_dicom)
    open_page(folder / REPORT)
    return _("Wrote the report and the exports into {path}").format(path=folder)


def _ask_for_folder() -> Path | None:
    chosen = qt.QFileDialog.getExistingDirectory(slicer.util.mainWindow(), _("A folder for this case's report"))
    if not chosen:
        return None
    question = _("This folder holds a result already, which may be another patient's. Replace it?")
    is_free = not Path(chosen, RECORD).exists() or slicer.util.confirmYesNoDisplay(question, windowTitle="ScarSeg")
    return Path(chosen) if is_free else None
