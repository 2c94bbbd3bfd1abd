"""What is done to each listed case, unless it has been done already."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ..anatomy.completion import HeartNotFound
from ..anatomy.finder.model import AnatomyModel
from ..case.case import Case
from ..case.mask_files import split_part
from ..formats.images import source_files
from ..formats.masks import mask_source_files
from ..formats.safe_writing import checksum_of
from ..methods.model import Model
from ..methods.registry import DEFAULT_METHOD, find_method
from ..scar.pipeline import checked_parameters, segment, unfound_record
from ..scar.record import Record
from ..version import __version__
from .case_folder import CaseFolder
from .case_list import MASK_COLUMNS, ListedCase, comparable
from .extras import Extras, Source


@dataclass(frozen=True)
class Analysis:
    """`anatomy` holds keywords of `load_case`, such as `wall_mm`."""

    method: str = DEFAULT_METHOD
    parameters: Mapping[str, Any] = field(default_factory=dict)
    model: Model | None = None
    anatomy: Mapping[str, Any] = field(default_factory=dict)
    extras: Extras = field(default_factory=Extras)
    anatomy_model: AnatomyModel | None = None

    @property
    def case_options(self) -> dict[str, Any]:
        return {**self.anatomy, "anatomy_model": self.anatomy_model}


def segment_into(listed: ListedCase, analysis: Analysis, folder: CaseFolder) -> tuple[Record, bool]:
    """The case's record, and whether it was there already."""
    job = _job_checksum(listed, analysis)
    if (stored := folder.stored()) and stored.job == job and stored.is_whole:
        notes = [f"{name} was edited; these numbers are the automatic ones." for name in stored.edited_files()]
        return replace(stored.record, notes=(*stored.record.notes, *notes)), True
    source = Source(listed.name, listed.image, listed.cells.get("series"))
    return analyse(listed.load, listed.chamber, analysis, folder, source, job), False


def analyse(
    load: Callable[..., Case],
    chamber: str,
    analysis: Analysis,
    folder: CaseFolder,
    source: Source,
    job: str | None = None,
) -> Record:
    """`load` takes the keywords of `load_case`."""
    method = find_method(analysis.method)
    parameters = checked_parameters(method, chamber, analysis.parameters, analysis.model)  # before reading a large scan
    try:
        case = load(**analysis.case_options)
    except HeartNotFound as error:
        record = unfound_record(error, chamber, method, parameters.values())
        return folder.save_unfound(record, error.scan_grid, analysis.extras, source, job)
    scar = segment(case, analysis.method, analysis.model, **analysis.parameters)
    return folder.save(scar, scar.heart, analysis.extras, source, job=job)


def _job_checksum(listed: ListedCase, analysis: Analysis) -> str:
    """Spares opening a finished case. It changes with the files' bytes, the settings and the version."""
    parts = {role: list(map(split_part, listed.mask(role))) for role in MASK_COLUMNS}
    method = find_method(analysis.method)
    masks = [Path(file) for own in parts.values() for file, _ in own]
    scans = source_files(listed.image) if listed.image.exists() else []
    sources = [scans, *(mask_source_files(path) if path.is_file() else [] for path in masks)]
    job = [
        __version__,
        [listed.chamber, listed.cells.get("series") or "", listed.wall_mm],
        {role: [choice for _, choice in own] for role, own in parts.items()},
        [method.name, checked_parameters(method, listed.chamber, analysis.parameters, analysis.model).values()],
        [analysis.model and analysis.model.summary(), analysis.extras, analysis.extras.report and listed.name],
        {key: value for key, value in analysis.anatomy.items() if value and key != "find"},
        [analysis.anatomy.get("find", True), analysis.anatomy_model and analysis.anatomy_model.sha256],
        [list(map(checksum_of, files)) for files in sources],
        # Which DICOM file is named decides the series.
        listed.image.is_file() and len(scans) > 2 and comparable(listed.image.name),
        listed.landmarks and listed.landmarks.is_file() and checksum_of(listed.landmarks),
    ]
    return hashlib.sha256(json.dumps(job, sort_keys=True, default=asdict).encode()).hexdigest()
