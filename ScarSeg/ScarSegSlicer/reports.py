"""The detailed measures and the report of a result in the scene, with the reader's corrections."""

import contextlib
from dataclasses import replace

from ScarSegLib import Extras, InputError, Scar, Source
from ScarSegLib.anatomy.prepare import prepare
from ScarSegLib.case import naming
from ScarSegLib.cohort.case_folder import CaseFolder
from ScarSegLib.image.volume import on_scan
from ScarSegLib.measures.heart import Heart
from ScarSegLib.measures.rv_insertion import oriented_by
from ScarSegLib.reading.review import Review

from . import nodes
from .anatomy_nodes import masks_of
from .choices import Choices
from .scan_files import file_of
from .translation import _


def in_its_case(scar: Scar, choices: Choices) -> tuple[Scar, Heart]:
    if scar.inputs != choices.fingerprint():
        raise InputError(_("The scan or the anatomy has changed since this scar was found. Click Apply."))
    scan = nodes.read_volume(choices.scan)
    scar = replace(scar, found_in=prepare(choices.case()))
    heart = scar.heart_in(scan)
    roles = naming.suggest_roles(nodes.segment_meanings(choices.anatomy), "rv")
    right = [segment_id for segment_id, role in roles.items() if role == "cavity" and not choices.roles.get(segment_id)]
    with contextlib.suppress(InputError):  # it was not asked for, and the notes say if orientation is lacking
        heart = oriented_by(heart, on_scan(scan.grid, masks_of(choices.anatomy, right)) if right else None)
    return scar, heart


def save_report(choices: Choices, review: Review, folder: CaseFolder, source: Source | None, with_dicom: bool) -> None:
    """All that `scarseg segment --report --export carto` writes, for the scar as it is now."""
    if review.scar is None:
        raise InputError(_("There is no result to report. Click Apply."))
    # A node's name may be the patient's, so it stays out of the report.
    source = source or Source("", file_of(choices.scan))
    extras = Extras(report=True, exports=("carto", "dicom") if with_dicom else ("carto",), cuts=choices.cuts)
    folder.save(*in_its_case(review.scar, choices), extras, source, review.verdict)
