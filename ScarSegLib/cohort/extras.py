"""What is written beside the masks on request: the report and the exports."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..formats.seg_nrrd import write_segments
from ..image.volume import Volume
from ..measures.heart import MarkedHeart
from ..measures.zones import USUAL_CUTS, check_cuts
from ..scar.segments import BORDER_ZONE, CORE

if TYPE_CHECKING:
    from ..measures.findings import Findings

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
    record: Mapping[str, Any], heart: MarkedHeart, findings: Findings | None, extras: Extras, source: Source
) -> dict[str, Callable[[Path], object]]:
    """By file name. A scan that is not assessable has no findings, and gets only its report."""
    writers: dict[str, Callable[[Path], object]] = {}
    if extras.report:
        from ..report.case import case_page

        writers[REPORT] = lambda path: path.write_bytes(
            case_page(source.name, record, heart, findings).encode(errors="replace")
        )
        writers[THUMBNAIL] = partial(_write_thumbnail, heart)
    if findings is None:
        return writers
    from ..report.meshes import write_carto, write_vtp

    has_surface = len(findings.surface.triangles) > 0
    if extras.report:
        zones = {CORE: findings.zones.core, BORDER_ZONE: findings.zones.border}
        layers = {style: mask.view(np.uint8) for style, mask in zones.items()}
        writers["zones.seg.nrrd"] = partial(
            write_segments, layers, heart.grid, {style: style.tags(record) for style in zones}
        )
    if extras.report and has_surface:
        writers["surface.vtp"] = partial(write_vtp, findings.surface)
    if "carto" in extras.exports:
        writers["surface-carto.vtk"] = partial(write_carto, findings.surface)
    if "dicom" in extras.exports:
        from ..formats.dicom.segmentation import write_dicom_segmentation

        if source.image is None:
            raise InputError("A DICOM segmentation needs the scan's DICOM files, whose study it joins.")
        scar = Volume(heart.scar, heart.grid)
        writers["scar.dcm"] = partial(write_dicom_segmentation, scar, source.image, source.series, record)
    return writers


def _write_thumbnail(heart: MarkedHeart, path: Path) -> None:
    from ..report.overlay import draw_mosaic

    picture = draw_mosaic(heart, most_slices=1, columns=1)
    picture.thumbnail((_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS))
    picture.save(path, quality=85)
