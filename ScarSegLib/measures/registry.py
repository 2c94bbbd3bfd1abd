"""Every measure. The panel, the report, result.json and results.csv are built from this list."""

from collections.abc import Mapping
from typing import Any

from . import gaps, lesions, surface, ventricle, zones
from .heart import Heart
from .measure import Examination

_MODULES = lesions, zones, surface, ventricle, gaps

MEASURES = {module.MEASURE.key: module.MEASURE for module in _MODULES}


def examine(heart: Heart, cuts: tuple[float, float] = zones.USUAL_CUTS) -> Examination:
    """`cuts` are the core's and the border zone's, as shares of the scar's maximum."""
    examination = Examination(heart, cuts)
    for key, measure in MEASURES.items():
        examination.by_key[key] = measure.take(examination) if heart.chamber.key in measure.chambers else None
    return examination


def as_columns(findings: Mapping[str, Any]) -> dict[str, Any]:
    """An examination's record as one row of a table."""
    taken = [(measure, record) for key, measure in MEASURES.items() if (record := findings.get(key))]
    row = {key: record[key] for measure, record in taken for key in measure.quantities}
    for measure, record in taken:
        row |= measure.more_columns(record)
    return row


def as_rows(findings: Mapping[str, Any]) -> list[tuple[str, str]]:
    """An examination's record as titles and values. What was not measured is left to its notes."""
    return [
        (quantity.title, quantity.format(record[key]).strip())
        for part, measure in MEASURES.items()
        if (record := findings.get(part))
        for key, quantity in measure.quantities.items()
        if record[key] is not None and (quantity.shown_with is None or record[quantity.shown_with])
    ]
