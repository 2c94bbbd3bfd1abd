"""Where a case's report goes."""

from pathlib import Path

import qt
import slicer
from slicer.i18n import tr as _

from ScarSegLib import Source
from ScarSegLib.cohort.case_folder import CaseFolder
from ScarSegLib.reading.review import Notes
from ScarSegLib.reading.review_file import review_name

from .. import reports
from ..choices import Choices
from ..session import ReviewSession, review_of
from .controls import open_page
from .installing import ensure_installed


def save_report(choices: Choices, session: ReviewSession | None, with_dicom: bool) -> str:
    """Beside the review of a listed case, or else into a folder that the user chooses."""
    source = None
    if session and session.item and session.scan:
        session.save(choices)
        review, folder = (
            session.review(choices),
            CaseFolder(session.item.path.with_name(f"{review_name(session.item.path)}-report")),
        )
        # Without a list, a case is named after its folder, and that often after the patient.
        case = session.item.case
        source = Source(case.name if case.source.is_file() else "", case.image, case.cells.get("series"))
    elif chosen := _ask_for_folder():
        review, folder = review_of(choices, Notes("")), chosen
    else:
        return ""
    if with_dicom:
        ensure_installed("highdicom", "highdicom")
    reports.save_report(choices, review, folder, source, with_dicom)
    open_page(folder.report)
    return _("Wrote the report and the exports into {path}").format(path=folder.path)


def _ask_for_folder() -> CaseFolder | None:
    chosen = qt.QFileDialog.getExistingDirectory(slicer.util.mainWindow(), _("A folder for this case's report"))
    if not chosen:
        return None
    folder = CaseFolder(Path(chosen))
    question = _("This folder holds a result already, which may be another patient's. Replace it?")
    is_free = not folder.has_result() or slicer.util.confirmYesNoDisplay(question, windowTitle="ScarSeg")
    return folder if is_free else None
