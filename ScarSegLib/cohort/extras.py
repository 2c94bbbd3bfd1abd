"""What is written beside the masks on request: the report and the exports."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..formats.dicom.segmentation import Described, write_dicom_segmentation
from ..formats.safe_writing import Writers
from ..formats.seg_nrrd import write_segments
from ..image.volume import Volume
from ..measures.heart import Heart
from ..measures.measure import Examination
from ..measures.zones import USUAL_CUTS, check_cuts
from ..report.case import case_page
from ..report.meshes import write_carto, write_vtp
from ..report.overlay import draw_mosaic, draw_overlay
from ..scar.record import Record
from ..scar.scar import Scar
from ..scar.segments import REFERENCE, SCAR, tags_of

REPORT, THUMBNAIL = "report.html", "thumbnail.jpg"
EXPORTS = ("carto", "dicom")

_THUMBNAIL_PIXELS = 150


@dataclass(frozen=True)
class Extras:
    """What is written beside the masks and the burden. `cuts` are the core's and the border zone's."""

    overlay: bool = False
    report: bool = False
    exports: tuple[str, ...] = ()
    cuts: tuple[float, float] = USUAL_CUTS

    def __post_init__(self) -> None:
        check_cuts(*self.cuts)
        if unknown := set(self.exports) - set(EXPORTS):
            raise InputError(f"Unknown export '{unknown.pop()}'. Choose from: {', '.join(EXPORTS)}.")


@dataclass(frozen=True)
class Source:
    """Where a case came from. `name` heads its report, and a DICOM export joins the study of `image`."""

    name: str = ""
    image: Path | None = None
    series: str | int | None = None


def extra_writers(
    scar: Scar, record: Record, heart: Heart, examination: Examination | None, extras: Extras, source: Source
) -> Writers:
    """By file name. A scan that is not assessable has no examination, and gets only its pictures and its report."""
    writers = report_writers(record, heart, examination, extras, source)
    if extras.overlay:
        writers["overlay.png"] = draw_overlay(record, heart, scar.masks.get(REFERENCE)).save
    if examination is None:
        return writers
    for key, measurement in examination.taken.items():
        if extras.report and (masks := measurement.masks()):
            layers = {style: mask.view(np.uint8) for style, mask in masks.items()}
            tags = {style: tags_of(style, record) for style in masks}
            writers[f"{key}.seg.nrrd"] = partial(write_segments, layers, heart.grid, tags)
    if extras.report and len(examination.surface.triangles):
        writers["surface.vtp"] = partial(write_vtp, examination.surface)
    if "carto" in extras.exports:
        writers["surface-carto.vtk"] = partial(write_carto, examination.surface)
    if "dicom" in extras.exports:
        if source.image is None:
            raise InputError("A DICOM segmentation needs the scan's DICOM files, whose study it joins.")
        described = Described(SCAR, heart.chamber.code, None if record.is_manual else record.method)
        mask = Volume(heart.scar, heart.grid)
        writers["scar.dcm"] = partial(
            write_dicom_segmentation, mask, source.image, source.series, described, chamber=heart.chamber.key
        )
    return writers


def report_writers(
    record: Record, heart: Heart | None, examination: Examination | None, extras: Extras, source: Source
) -> dict[str, Callable[[Path], object]]:
    if not extras.report:
        return {}
    page = case_page(source.name, record, heart, examination).encode(errors="replace")
    return {
        REPORT: lambda path: path.write_bytes(page),
        **({THUMBNAIL: partial(_write_thumbnail, heart)} if heart else {}),
    }


def _write_thumbnail(heart: Heart, path: Path) -> None:
    picture = draw_mosaic(heart, most_slices=1, columns=1)
    picture.thumbnail((_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS))
    picture.save(path, quality=85)
