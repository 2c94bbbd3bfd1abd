"""How much raters differ from each other and from themselves, and whether a method errs where they do."""

from dataclasses import asdict

from ..formats.tables import Row
from .agreement import measure_agreement
from .staple import Rater
from .statistics import column, grouped, paired, pearson, sample_sd, statistic
from .truth import Truth

_SHARED = ("dice", "xor_overlap", "burden_error")
# A method's measure, and the raters' that it is correlated with.
_CORRELATED = (
    *((key, f"mean_{key}") for key in _SHARED),
    ("burden_error", "inter_observer_sd"),
    ("burden_error", "intra_observer_sd"),
)


def score_raters(truth: Truth) -> list[Row]:
    return [
        {
            **rating._asdict(),
            **asdict(truth.raters.get(rating, Rater(None, None))),
            **asdict(measure_agreement(mask, truth.scar, truth.wall, truth.grid)),
        }
        for rating, mask in truth.ratings.items()
    ]


def observer_variation(readings: list[Row]) -> list[Row]:
    """Per case. The SDs are of the burden, in points: between first readings, and the mean of each rater's own."""
    rows = []
    for case, own in grouped(readings, "case").items():
        firsts = [row for row in own if not row["repeat"]]
        repeats = [column(rows, "scar_percent") for rows in grouped(own, "rater").values()]
        rows.append(
            {
                "case": case,
                "raters": len(firsts),
                **{f"mean_{key}": statistic(column(firsts, key)) for key in _SHARED},
                "inter_observer_sd": sample_sd(column(firsts, "scar_percent")),
                "intra_observer_sd": statistic([sd for sd in map(sample_sd, repeats) if sd is not None]),
            }
        )
    return rows


def correlations(scores: dict[str, list[Row]], variation: list[Row]) -> list[Row]:
    rows = []
    for label, own in scores.items():
        for method_key, raters_key in _CORRELATED:
            values = paired(own, method_key, variation, raters_key)
            if values.size:
                names = {"method": label, "method_measure": method_key, "raters_measure": raters_key}
                rows.append(
                    {**names, "cases": values.shape[1], **dict(zip(("pearson_r", "p"), pearson(*values), strict=True))}
                )
    return rows
