"""One listed case, segmented into a folder of its own unless it is there already."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..case.mask_files import split_part
from ..formats.images import source_files
from ..formats.safe_writing import edited_files
from ..methods.model import Model
from ..methods.registry import DEFAULT_METHOD, find_method
from ..scar.pipeline import segment, settings_for
from ..version import __version__
from .case_list import MASK_COLUMNS, ListedCase, comparable
from .extras import Extras, Source
from .results import RECORD, save_result

_STAMP = "batch_sha256"
# What no folder's name may hold on Windows, dots and spaces at its ends, and names that are taken.
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"/\\|?*%]|^\.|[. ]$'
    r"|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)|(results|reviews|accepted).*\.csv$|cohort\.html$).",
    re.I,
)


@dataclass(frozen=True)
class Analysis:
    """What is done to each case. `anatomy` holds keywords of `load_case`, such as `wall_mm`."""

    method: str = DEFAULT_METHOD
    parameters: Mapping[str, Any] = field(default_factory=dict)
    model: Model | None = None
    anatomy: Mapping[str, Any] = field(default_factory=dict)
    extras: Extras = field(default_factory=Extras)


def folder_name(case: str) -> str:
    """The case's name, with each character that is unsafe in a folder's name written as %XX."""
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", case)


def segment_into(listed: ListedCase, analysis: Analysis, folder: Path) -> tuple[dict[str, Any], bool]:
    """The case's record, and whether it was there already."""
    stamp = _stamp(listed, analysis)
    record = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).is_file() else {}
    if record.get(_STAMP) == stamp and all((folder / name).exists() for name in record["files"]):
        notes = [f"{name} was edited; these numbers are the automatic ones." for name in edited_files(folder, record)]
        return {**record, "warnings": [*record["warnings"], *notes]}, True
    result = segment(listed.load(**analysis.anatomy), analysis.method, analysis.model, **analysis.parameters)
    source = Source(listed.name, listed.image, listed.cells.get("series"))
    return save_result(result, folder, analysis.extras, source, **{_STAMP: stamp}), False


def _stamp(listed: ListedCase, analysis: Analysis) -> str:
    """Changes with the inputs' content, the settings and the version, but not when files are moved or touched."""
    parts = {role: list(map(split_part, listed.mask(role))) for role in MASK_COLUMNS}
    method = find_method(analysis.method)
    settings = [
        __version__,
        [listed.chamber, listed.cells.get("series") or ""],
        {role: [choice for _, choice in own] for role, own in parts.items()},
        [method.name, settings_for(method, listed.chamber, analysis.parameters, analysis.model).values()],
        [analysis.model and analysis.model.summary(), vars(analysis.extras), analysis.extras.report and listed.name],
        {key: value for key, value in analysis.anatomy.items() if value},
    ]
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for path in [listed.image, *(Path(file) for own in parts.values() for file, _ in own)]:
        if path.is_file() and len(source_files(path)) > 2:  # which DICOM file is named decides the series
            digest.update(comparable(path.name).encode(errors="replace"))
        for file in source_files(path) if path.exists() else ():
            with file.open("rb") as stream:
                while chunk := stream.read(2**20):
                    digest.update(chunk)
    digest.update(listed.landmarks.read_bytes() if listed.landmarks and listed.landmarks.is_file() else b"")
    return digest.hexdigest()
