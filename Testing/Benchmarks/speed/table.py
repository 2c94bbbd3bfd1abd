"""The results as two Markdown tables: the work that has a target, and the rest."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from timing import Cost


@dataclass(frozen=True)
class Row:
    """`target` is the least speed-up, which is the peer's time over ours, and `memory` the most of its peak."""

    work: str
    ours: Cost
    peer: str = ""
    theirs: Cost | None = None
    target: float | None = None
    answers: str = ""
    agrees: bool = True
    memory: float | None = None

    @property
    def title(self) -> str:
        return f"{self.work}, against {self.peer}" if self.peer else self.work

    @property
    def verdict(self) -> str:
        return self.answers if self.agrees else f"**differ** {self.answers}"

    @property
    def ratios(self) -> str:
        if self.theirs is None:
            return ""
        speed_up = self.theirs.seconds / self.ours.seconds
        text = f"{speed_up:.{0 if speed_up >= 10 else 2}f}x" + (" **missed**" if speed_up < (self.target or 0) else "")
        if self.memory and self.ours.peak_mb and self.theirs.peak_mb:
            share = self.ours.peak_mb / self.theirs.peak_mb
            text += f", {share:.2f} of the memory" + (" **missed**" if share > self.memory else "")
        return text

    def __str__(self) -> str:
        against = "; ".join(filter(None, [self.ratios, self.verdict]))
        return f"{self.ours} ({against})" if against else str(self.ours)


def tables(results: Mapping[str, Mapping[str, Row]]) -> Iterator[str]:
    """The lines, from the rows by their title and then by their input."""
    aimed = [rows for rows in results.values() if any(row.target for row in rows.values())]
    yield from _heading(["Work", "Target", "Input", "ScarSeg", "Peer", "Speed-up", "Answers"])
    for rows in aimed:
        for turn, (name, row) in enumerate(rows.items()):
            target = f"{row.target:g}x" + (f", {row.memory:g} of the memory" if row.memory else "")
            first = ["", ""] if turn else [row.title, target]
            yield _line([*first, name, row.ours, row.theirs, row.ratios, row.verdict])
    others = {title: rows for title, rows in results.items() if rows not in aimed}
    names = list(dict.fromkeys(name for rows in others.values() for name in rows))
    yield ""
    yield from _heading(["Work", *names])
    for title, rows in others.items():
        yield _line([title, *(rows.get(name, "") for name in names)])


def _heading(cells: list[str]) -> list[str]:
    return [_line(cells), "|---" * len(cells) + "|"]


def _line(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"
