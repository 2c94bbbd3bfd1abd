"""From a result in the scene, with the reader's corrections, to its findings and its report."""

import contextlib
from dataclasses import replace
from pathlib import Path

import slicer

from ScarSegLib import CHAMBERS, Extras, InputError, Source
from ScarSegLib.anatomy.assembly import CONTEXT_MM, without_unknown
from ScarSegLib.anatomy.prepare import WallOrigin, prepare
from ScarSegLib.case import naming
from ScarSegLib.case.landmarks import OPENINGS
from ScarSegLib.cohort.results import save_heart
from ScarSegLib.image.volume import on_scan, union_on
from ScarSegLib.measures.heart import MarkedHeart
from ScarSegLib.measures.rv_insertion import oriented_by
from ScarSegLib.reading.review import Review
from ScarSegLib.scar.segments import BLOOD, SCAR, WALL

from . import nodes, points
from .logic import masks_of
from .nodes import Node
from .output import ScarOutput
from .settings import Settings
from .translation import _


def heart_of(output: ScarOutput, settings: Settings) -> MarkedHeart:
    if output.inputs != settings.inputs_checksum():
        raise InputError(_("The scan or the anatomy has changed since this scar was found. Click Apply."))
    scan, record = nodes.read_volume(output.scan), output.measure()
    masks, remote = (
        [output.read(style) for style in (SCAR, WALL, BLOOD)],
        masks_of(settings.anatomy, settings.segments("remote")),
    )
    crop = scan.cropped(scan.grid.box_around([mask.grid for mask in masks + remote if mask.voxels.size], CONTEXT_MM))
    scar, wall, blood = (mask.sampled_on(crop.grid) for mask in masks)
    heart = MarkedHeart(
        CHAMBERS[record["chamber"]],
        scan.grid,
        crop.grid,
        without_unknown(crop)[0],
        scar,
        wall,
        blood & ~wall,
        WallOrigin(**record["wall"]),
        tuple(points.read_points(settings.landmarks)),
        union_on(crop.grid, remote) if remote else None,
    )
    if any(landmark.key in OPENINGS for landmark in heart.landmarks):
        heart = replace(heart, mouths_mm=prepare(settings.case()).mouths_mm)
    roles = naming.suggest_roles(nodes.segment_meanings(settings.anatomy), "rv")
    right = [
        segment_id for segment_id, role in roles.items() if role == "cavity" and not settings.roles.get(segment_id)
    ]
    with contextlib.suppress(InputError):  # it was not asked for, and the findings say if orientation is lacking
        heart = oriented_by(heart, on_scan(scan.grid, masks_of(settings.anatomy, right)) if right else None)
    return heart


def save_report(settings: Settings, review: Review, folder: Path, source: Source | None, with_dicom: bool) -> None:
    """All that `scarseg segment --report --export carto` writes, for the scar as it is now."""
    if (output := settings.shown_output()) is None or review.measured is None:
        raise InputError(_("There is no result to report. Click Apply."))
    # A node's name may be the patient's, so it stays out of the report.
    source = source or Source("", _file_of(output.scan))
    extras = Extras(report=True, exports=("carto", *["dicom"] * with_dicom), cuts=settings.cuts)
    save_heart(heart_of(output, settings), {**review.measured, "review": review.summary()}, folder, extras, source)


def _file_of(scan: Node) -> Path | None:
    """For a scan from the DICOM browser, one of its slices."""
    instances, database = scan.GetAttribute("DICOM.instanceUIDs"), getattr(slicer, "dicomDatabase", None)
    if instances and database:
        name = database.fileForInstance(instances.split()[0])
    else:
        name = scan.GetStorageNode() and scan.GetStorageNode().GetFileName()
    return Path(name) if name else None
