"""The k-means search over a case list. Scores are stored as they come, so the same call continues a stopped search."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..cohort.case_list import ListedCase
from ..cohort.workers import Failure, Workers
from ..errors import InputError
from ..formats.safe_writing import check_writable, write_file, write_folder
from ..formats.tables import Row, write_table
from ..version import __version__
from .labelled import check_labelled, load_labelled
from .search import RANKINGS, Score, Trial, ranked, score_trials, search_grid

FORMAT_VERSION = 1
RANKING = "ranking.csv"
_RECORD = "search.json"


@dataclass(frozen=True)
class Search:
    ranking: list[Row]
    failures: dict[str, str]  # by case


def search(
    cases: Sequence[ListedCase],
    folder: str | Path,
    trials: Sequence[Trial] | None = None,
    rank_by: str = "dice",
    include_blood: bool = True,
    workers: Workers | None = None,
) -> Search:
    folder, trials = Path(folder), trials or search_grid()
    check_labelled(cases)
    if rank_by not in RANKINGS:
        raise InputError(f"Rank by one of {', '.join(RANKINGS)}, not '{rank_by}'.")
    check_writable(folder, [RANKING], _RECORD)
    by_window = [[one for one in trials if one.window == window] for window in {one.window for one in trials}]
    tasks = [(case, group, include_blood, folder / "scores") for case in cases for group in by_window]
    scores: dict[str, dict[str, Score]] = {case.name: {} for case in cases}
    failures = {}
    for (case, *_), outcome in zip(tasks, (workers or Workers()).map("Searching", _stored_scores, tasks), strict=True):
        if isinstance(outcome, Failure):
            failures[case.name] = case.without_paths(outcome.message)
        else:
            scores[case.name].update(outcome)
    if len(failures) == len(cases):
        raise InputError("No case could be searched. {}: {}".format(*next(iter(failures.items()))))
    ranking = ranked(trials, [own for name, own in scores.items() if name not in failures], rank_by)
    record = {
        "format_version": FORMAT_VERSION,
        "scarseg_version": __version__,
        "rank_by": rank_by,
        "include_blood": include_blood,
        "failed": failures,
    }
    write_folder(folder, {RANKING: partial(write_table, ranking)}, _RECORD, record)
    return Search(ranking, failures)


def _stored_scores(listed: ListedCase, trials: Sequence[Trial], include_blood: bool, store: Path) -> dict[str, Score]:
    prepared, truth = load_labelled(listed)
    inputs = __version__, listed.chamber, prepared.case.fingerprint, listed.wall_mm, trials[0].window, include_blood
    path = store / f"{hashlib.sha256(repr(inputs).encode() + np.packbits(truth.scar).tobytes()).hexdigest()[:32]}.json"
    scores = json.loads(path.read_bytes()) if path.exists() else {}
    if missing := [trial for trial in trials if trial.entry not in scores]:
        scores.update(score_trials(prepared, truth, missing, include_blood))
        write_file(path, json.dumps(scores).encode())
    return scores
