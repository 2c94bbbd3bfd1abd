"""A batch at a glance."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from ..measures.burden import BURDEN
from .markup import Markup, element, embedded, page, table

_NUMBERS = ("scar_percent", "scar_ml", "wall_ml")
_SORTING = """
document.querySelectorAll("th").forEach((heading, column) => heading.onclick = () => {
  const sign = heading.sign = -(heading.sign || 1), body = heading.closest("table").tBodies[0];
  const text = row => row.cells[column].textContent;
  const order = (a, b) => isNaN(a - b) ? a.localeCompare(b, undefined, {numeric: true}) : a - b;
  body.append(...[...body.rows].sort((a, b) => !text(a) - !text(b) || sign * order(text(a), text(b))));
});
"""


def cohort_page(rows: Sequence[Mapping[str, Any]], pictures: Iterable[tuple[str, bytes] | None]) -> str:
    """`rows` are those of results.csv. Each case with a report has its relative path and any JPEG thumbnail."""
    headings = ["Case", "Most scar", "Status", *(BURDEN[key].heading for key in _NUMBERS), "Difficulty", "Notes"]
    counts = ", ".join(f"{count} {status}" for status, count in Counter(row["status"] for row in rows).items())
    return page(
        "ScarSeg batch",
        element("p", f"{counts}. Click a heading to sort, or a case for its report."),
        element("div", table(headings, map(_cells, rows, pictures)), class_="sortable"),
        element("script", Markup(_SORTING)),
    )


def _cells(row: Mapping[str, Any], report: tuple[str, bytes] | None) -> list[object]:
    return [
        element("a", row["case"], href=f"./{quote(report[0])}") if report else row["case"],
        embedded(report[1], "") if report and report[1] else "",
        row["status"],
        *(BURDEN[key].number(row[key]) for key in _NUMBERS),
        "" if row["difficulty"] is None else f"{row['difficulty']:.2f}",
        " ".join(filter(None, [row["message"], row["warnings"]])),
    ]
