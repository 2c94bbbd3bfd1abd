"""What the commands show in the terminal."""

import datetime
import itertools
import sys
import textwrap
import time
from collections.abc import Iterable, Sequence

from ..case.chambers import CHAMBERS
from ..measures.registry import as_rows
from ..report.summary import summary_rows
from ..scar.record import Record

_BAR = 24
_LOG_SECONDS = 10


def print_result(record: Record) -> None:
    print(CHAMBERS[record.chamber].title)
    rows = [*summary_rows(record).values(), *as_rows(record.findings or {})]
    width = max(len(title) for title, _ in rows) + 2
    for title, value in rows:
        print(f"  {title:<{width}}{value}")
    print_notes(record.warnings)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"  Note: {note}")


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Headings wrap, so that the columns stay narrow."""
    widths = [max(map(len, [*heading.split(), *cells])) for heading, *cells in zip(headings, *rows, strict=True)]
    wrapped = itertools.zip_longest(*map(textwrap.wrap, headings, widths), fillvalue="")
    for line in [*wrapped, ["-" * width for width in widths], *rows]:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


class ProgressBar:
    """On standard error: redrawn in a terminal, and an occasional line in a log."""

    def __init__(self) -> None:
        self._started = self._shown = time.monotonic()

    def __call__(self, title: str, done: int, total: int) -> None:
        now, is_live = time.monotonic(), sys.stderr.isatty()
        if done == 0:
            self._started = self._shown = now
        if total and (is_live or done in (0, total) or now - self._shown > _LOG_SECONDS):
            self._shown = now
            left = datetime.timedelta(seconds=round((now - self._started) * (total - done) / max(done, 1)))
            line = f"{title} [{'#' * (_BAR * done // total):<{_BAR}}] {done} of {total}"
            line += f", {left} left" if 0 < done < total else ""
            print(
                f"{line:<72}" if is_live else line,
                end="\r" if is_live and done < total else "\n",
                file=sys.stderr,
                flush=True,
            )
