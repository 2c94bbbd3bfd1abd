"""The findings as tables of text, for the report and for Slicer alike."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..measures.aha import Segment
from ..measures.findings import SCALARS, Findings
from ..measures.gaps import GapFigures
from ..measures.measure import measures_of


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]


def scalar_rows(record: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Titles and values for a `Findings.record()`. What was not measured is left to its notes."""
    return [
        (measure.title, measure.format(record[part][key]).strip())
        for part, measures in SCALARS.items()
        for key, measure in measures.items()
        if record[part] and record[part][key] is not None and (key != "unlabelled_ml" or record[part]["sites_ml"])
    ]


def finding_tables(findings: Findings) -> dict[str, Table]:
    """By title; those without rows are left out."""
    lesions, ventricle, gaps = findings.lesions, findings.ventricle, findings.gaps
    of_segments, of_gaps = measures_of(Segment), measures_of(GapFigures)
    tables = {
        "Lesions": Table(
            ["Lesion", "Volume (mL)", "Position (LPS, mm)", "Site"],
            [
                [str(number), f"{one.volume_ml:.2f}", ", ".join(f"{mm:.0f}" for mm in one.position_mm), one.site or ""]
                for number, one in enumerate(lesions.lesions, 1)
            ],
        ),
        "Sites": Table(["Site", "Volume (mL)"], [[site, f"{ml:.2f}"] for site, ml in lesions.sites_ml.items()]),
        "Segments": Table(
            ["Segment", *(measure.heading for measure in of_segments.values())],
            [
                [
                    f"{one.number} {one.name}" + " (not imaged)" * (not one.is_imaged),
                    *(measure.number(getattr(one, key)) for key, measure in of_segments.items()),
                ]
                for one in (ventricle.segments if ventricle else ())
            ],
        ),
        "Gaps": Table(
            ["Around", *(measure.heading for measure in of_gaps.values()), "Each gap (mm)"],
            [
                [
                    path.title,
                    *(measure.number(getattr(path.figures, key)) for key, measure in of_gaps.items()),
                    path.note or ", ".join(f"{gap.length_mm:.1f}" for gap in path.gaps),
                ]
                for path in (gaps.paths if gaps else ())
            ],
        ),
    }
    return {title: table for title, table in tables.items() if table.rows}
