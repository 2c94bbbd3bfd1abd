"""The atrial paper's search for the features, window and number of clusters with which k-means best finds the truth."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..anatomy.prepare import PreparedCase
from ..errors import InputError
from ..formats.tables import Row
from ..methods.features import FEATURES, INTENSITY, ClusteredVoxels, ClusterParameters
from ..methods.kmeans import brightest_clusters
from ..numerics.haralick import TEXTURES
from .agreement import overlaps
from .statistics import sample_sd, statistic
from .truth import Truth

WINDOWS = (3, 11, 21)
CLUSTERS = tuple(range(3, 11))
RANKINGS = {"dice": -1, "xor_overlap": -1, "burden_error": 1}  # the sign that puts the best first

# Each is nearly a copy of intensity, variance, entropy or contrast, so the default grid's triples leave it out.
_REDUNDANT = ("sum_average", "sum_variance", "sum_entropy", "difference_variance")

Score = Sequence  # Dice or None, XOR overlap, burden error, and whether the method failed


class Trial(NamedTuple):
    """`window` is 0 where the features have no texture."""

    features: str
    window: int
    clusters: int

    @property
    def entry(self) -> str:
        """As `scarseg evaluate` takes it."""
        window = f":window={self.window}" if self.window else ""
        return f"kmeans:features={self.features}{window}:clusters={self.clusters}"


def search_grid(
    features: str | None = None, windows: Iterable[object] = WINDOWS, clusters: Iterable[object] = CLUSTERS
) -> list[Trial]:
    """Every set of up to three of the features. By default: each alone, and intensity with one or two others."""
    described = ClusterParameters.described()
    if features is None:
        others = [name for name in FEATURES if name != INTENSITY]
        pairs = itertools.combinations([name for name in others if name not in _REDUNDANT], 2)
        sets = [*zip(FEATURES), *((INTENSITY, *more) for more in [*zip(others), *pairs])]
    else:
        names = str(described["features"].parse("features", features)).split("+")
        sets = [chosen for size in (1, 2, 3) for chosen in itertools.combinations(names, size)]
    sizes = sorted({int(described["window"].parse("window", window)) for window in windows})
    counts = sorted({int(described["clusters"].parse("clusters", count)) for count in clusters})
    return [
        Trial("+".join(chosen), window, count)
        for chosen in sets
        for window in (sizes if set(chosen) & set(TEXTURES) else [0])
        for count in counts
    ]


def score_trials(
    prepared: PreparedCase, truth: Truth, trials: Sequence[Trial], include_blood: bool
) -> dict[str, Score]:
    """By entry, for trials of one window. Features are computed once, and a failure scores as no scar."""
    voxels = ClusteredVoxels.of(prepared, include_blood)
    names = {name for trial in trials for name in trial.features.split("+")}
    features = voxels.features(sorted(names), trials[0].window)
    region, wall = prepared.region[voxels.mask], prepared.wall[voxels.mask]
    hits = truth.cropped_scar[voxels.mask] & region
    true, true_in_wall, wall_count = (int(mask.sum()) for mask in (truth.scar, truth.scar & truth.wall, wall))

    def score(chosen: np.ndarray, failed: bool) -> Score:
        found, both, in_wall = (int(np.count_nonzero(chosen & mask)) for mask in (region, hits, wall))
        return *overlaps(found, true, both, wall_count), 100 * abs(in_wall - true_in_wall) / wall_count, failed

    scores = {trial.entry: score(np.zeros_like(wall), failed=True) for trial in trials}
    for chosen_features, group in itertools.groupby(trials, lambda trial: trial.features):
        alike = list(group)
        own = {name: features[name] for name in chosen_features.split("+")}
        try:
            for trial, chosen in zip(
                alike, brightest_clusters(voxels, own, [one.clusters for one in alike]), strict=True
            ):
                scores[trial.entry] = score(chosen, failed=False)
        except InputError:
            continue
    return scores


def ranked(trials: Sequence[Trial], by_case: Sequence[Mapping[str, Score]], rank_by: str) -> list[Row]:
    rows = []
    for trial in trials:
        *measures, failed = zip(*(scores[trial.entry] for scores in by_case), strict=True)
        row: Row = {**trial._asdict(), "window": trial.window or None, "cases": len(failed), "failed": sum(failed)}
        for key, values in zip(RANKINGS, measures, strict=True):
            known = [value for value in values if value is not None]
            row.update({f"mean_{key}": statistic(known), f"sd_{key}": sample_sd(known)})
        rows.append({**row, "entry": trial.entry})
    rows.sort(key=lambda row: (RANKINGS[rank_by] * (row[f"mean_{rank_by}"] or 0), row["mean_burden_error"]))
    return [{"rank": rank, **row} for rank, row in enumerate(rows, 1)]
