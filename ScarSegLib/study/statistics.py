"""The tests of the two studies. Each gives None where the data cannot support it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import scipy

from ..formats.tables import Row


def column(rows: Iterable[Mapping[str, Any]], key: str) -> list[float]:
    return [row[key] for row in rows if row.get(key) is not None]


def statistic(values: Sequence[float], function: Callable[[Any], Any] = np.mean) -> float | None:
    return float(function(values)) if len(values) else None


def sample_sd(values: Sequence[float]) -> float | None:
    return float(np.std(values, ddof=1)) if len(values) > 1 else None


def grouped(rows: Iterable[Row], key: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def paired(first: Iterable[Row], first_key: str, second: Iterable[Row], second_key: str) -> np.ndarray:
    """Two rows of values, for the cases that have both."""
    others = {row["case"]: row.get(second_key) for row in second}
    pairs = [(row.get(first_key), others.get(row["case"])) for row in first]
    return np.array([pair for pair in pairs if None not in pair], float).reshape(-1, 2).T


def rank_sum_p(first: np.ndarray, second: np.ndarray) -> float | None:
    """Wilcoxon's rank-sum test, two-sided, by the normal approximation with continuity correction."""
    if min(len(first), len(second)) < 2:
        return None
    if np.ptp(np.concatenate([first, second])) == 0:
        return 1.0
    return float(scipy.stats.mannwhitneyu(first, second, use_continuity=True, method="asymptotic").pvalue)


def signed_rank_p(first: np.ndarray, second: np.ndarray) -> float | None:
    """Wilcoxon's paired test, two-sided and exact, also with ties. Equal pairs are left out."""
    if len(first) < 2:
        return None
    differences = (first - second)[first != second]
    if len(differences) > 200:
        return float(scipy.stats.wilcoxon(differences, correction=True).pvalue)
    doubled_ranks = np.rint(2 * scipy.stats.rankdata(np.abs(differences))).astype(int)
    chances = np.eye(1, doubled_ranks.sum() + 1)[0]  # of each sum of the positive ranks
    for rank in doubled_ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    smaller = min(doubled_ranks[differences > 0].sum(), doubled_ranks[differences < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def pearson(first: np.ndarray, second: np.ndarray) -> tuple[float | None, float | None]:
    """The coefficient and its p-value."""
    if len(first) < 3 or min(np.ptp(first), np.ptp(second)) < 1e-9:
        return None, None
    coefficient, p = scipy.stats.pearsonr(first, second)
    return float(coefficient), float(p)
