"""From each method's scores on each case to the tables that compare the methods."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..formats.tables import Row
from ..scar.record import Status
from .entries import Entry
from .observers import correlations, observer_variation
from .statistics import column, grouped, paired, rank_sum_p, sample_sd, signed_rank_p, statistic

CLEAN_PERCENT = 1.0  # a healthy heart with less scar than this counts as clean
TESTED = ("dice", "burden_error")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`scores` has a row for each case and method, and `readings` one for each rater's mask."""

    entries: Sequence[Entry]
    scores: list[Row]
    readings: list[Row]
    notes: list[str]

    @cached_property
    def by_method(self) -> dict[str, list[Row]]:
        return grouped(self.scores, "method")

    @cached_property
    def sweeps(self) -> dict[str, list[Entry]]:
        names = dict.fromkeys(entry.sweep for entry in self.entries if entry.sweep)
        return {name: [entry for entry in self.entries if entry.sweep == name] for name in names}

    @cached_property
    def summary(self) -> dict[str, Row]:
        """Of every setting, and of each sweep's best per case."""
        return {label: summarise(label, rows) for label, rows in {**self.by_method, **self.best_per_case}.items()}

    @cached_property
    def best_per_case(self) -> dict[str, list[Row]]:
        """Chosen with the truth in hand, so it is a bound and no method."""
        best = {}
        for name, entries in self.sweeps.items():
            cases = zip(*(self.by_method[entry.label] for entry in entries), strict=True)
            best[f"{name} (best per case)"] = [
                max(rows, key=lambda row: (row["status"] == Status.OK, *_merit(row, ""))) for rows in cases
            ]
        return best

    @cached_property
    def compared(self) -> dict[str, list[Row]]:
        """What is plotted and tested: those of `listed` that answered at least once."""
        return {label: rows for label, rows in self.listed.items() if any(row["status"] == Status.OK for row in rows)}

    @cached_property
    def listed(self) -> dict[str, list[Row]]:
        """As in the thesis, a sweep enters with its best setting and its best per case."""
        labels = [entry.label for entry in self.entries if not entry.sweep]
        for entries in self.sweeps.values():
            labels.append(
                max((entry.label for entry in entries), key=lambda label: _merit(self.summary[label], "mean_"))
            )
        return {**{label: self.by_method[label] for label in labels}, **self.best_per_case}

    @cached_property
    def tables(self) -> dict[str, list[Row]]:
        """By name; those without rows are left out."""
        variation = observer_variation(self.readings)
        tables = {
            "scores": self.scores,
            "summary": list(self.summary.values()),
            "tests": self._tests(),
            "best": [
                {"sweep": name, **row}
                for name, rows in zip(self.sweeps, self.best_per_case.values(), strict=True)
                for row in rows
            ],
            "raters": self.readings,
            "observers": variation,
            "correlations": correlations(self.compared, variation),
        }
        return {name: rows for name, rows in tables.items() if rows}

    def _tests(self) -> list[Row]:
        rows = []
        for key, (first, second) in itertools.product(TESTED, itertools.combinations(self.compared, 2)):
            values = paired(self.compared[first], key, self.compared[second], key)
            rows.append(
                {
                    "measure": key,
                    "first": first,
                    "second": second,
                    "cases": values.shape[1],
                    "mean_difference": statistic(values[0] - values[1]),
                    "rank_sum_p": rank_sum_p(*values),
                    "signed_rank_p": signed_rank_p(*values),
                }
            )
        return rows


def summarise(label: str, rows: Sequence[Row]) -> Row:
    dice, statuses = column(rows, "dice"), [row["status"] for row in rows]
    scored = rows if Status.OK in statuses else []  # a method that never answered has no score to compare
    healthy = [row for row in rows if row["true_scar_ml"] == 0]
    answered = [row for row in healthy if row["status"] == Status.OK]
    return {
        "method": label,
        "cases": len(rows),
        "failed": statuses.count(Status.FAILED),
        "not_assessable": statuses.count(Status.NOT_ASSESSABLE),
        "scarred": len(dice),
        "missed": dice.count(0),
        "mean_dice": statistic(column(scored, "dice")),
        "sd_dice": sample_sd(column(scored, "dice")),
        "median_dice": statistic(column(scored, "dice"), np.median),
        **{f"mean_{key}": statistic(column(scored, key)) for key in ("xor_overlap", "burden_error", "volume_error_ml")},
        **{
            f"median_{key}": statistic(column(scored, key), np.median)
            for key in ("volume_error_ml", "surface_distance_mm", "hausdorff_95_mm")
        },
        "healthy": len(healthy),
        "healthy_clean": sum(row["scar_percent"] < CLEAN_PERCENT for row in answered),
        "mean_false_scar_ml": statistic(column(answered, "false_scar_ml")),
    }


def _merit(row: Row, prefix: str) -> tuple[float, float]:
    """The highest Dice or, among healthy hearts, the least false scar."""
    return row[f"{prefix}dice"] or 0, -(row[f"{prefix}volume_error_ml"] or 0)
