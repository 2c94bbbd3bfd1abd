"""The one path from a case to a result, which every interface takes."""

from __future__ import annotations

import dataclasses

from .anatomy.prepare import prepare
from .case import Case
from .measures.burden import measure_burden
from .methods.registry import DEFAULT_METHOD, find_method
from .result import Result


def segment(case: Case, /, method: str = DEFAULT_METHOD, **parameters: object) -> Result:
    """Find and measure the scar. Keywords set the method's parameters."""
    entry = find_method(method)
    settings = entry.parameters.parse(parameters)
    prepared = prepare(case)
    finding = entry.find_scar(prepared, settings)
    return Result(
        prepared=prepared,
        cropped_scar=finding.scar,
        burden=measure_burden(finding.scar, prepared.wall, case.scan_grid.voxel_ml),
        method=entry.name,
        parameters=dataclasses.asdict(settings),
        details=finding.details,
        warnings=prepared.warnings + finding.warnings,
    )
