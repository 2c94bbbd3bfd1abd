"""Splitting cases for cross-validation."""

from collections.abc import Sequence


def assign_folds(patients: Sequence[str], scans: Sequence[str], count: int | None) -> list[int]:
    """Each case's fold; with no count, each patient is one. Cases that share a patient or a scan stay together.

    Patients are dealt out in turn, so a list sorted by diagnosis gives balanced folds.
    """
    groups = list(range(len(patients)))
    for keys in patients, scans:
        first_with: dict[str, int] = {}
        for index, key in enumerate(keys):
            joined, kept = groups[index], groups[first_with.setdefault(key, index)]
            if joined != kept:
                groups = [kept if group == joined else group for group in groups]
    turns = {group: turn for turn, group in enumerate(dict.fromkeys(groups))}
    return [turns[group] % (count or len(turns)) for group in groups]
