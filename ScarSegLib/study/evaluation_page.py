"""An evaluation as one page."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..case.chambers import CHAMBERS
from ..formats.tables import Row
from ..methods.parameters import as_text
from ..report.markup import Markup, element, page, table
from ..report.plots import bland_altman_plot, box_plot, line_plot, scatter_plot
from ..scar.record import Status
from ..version import __version__
from .agreement import AGREEMENT_MEASURES
from .comparison import CLEAN_PERCENT, TESTED, Evaluation
from .entries import Entry
from .staple import RATER_MEASURES
from .statistics import column, grouped, statistic

_SUMMARISED = (
    "mean_dice",
    "median_dice",
    "mean_xor_overlap",
    "mean_burden_error",
    "median_volume_error_ml",
    "median_surface_distance_mm",
)
_BOXED = ("dice", "xor_overlap", "burden_error", "volume_error_ml", "false_scar_ml")
_SCORING = (
    "Dice is over the hearts with true scar, and 'missed' means a Dice of 0. A method that failed, or found the scan "
    "not assessable, is scored as if it had found nothing, but gets no healthy heart counted as clean."
)


def summary_table(rows: Sequence[Row]) -> tuple[list[str], list[list[str]]]:
    """The headings and cells, for the page and the command line alike."""
    measures = {key: AGREEMENT_MEASURES[key.partition("_")[2]] for key in _SUMMARISED}
    numbers = [f"{measure.heading}, {key.partition('_')[0]}" for key, measure in measures.items()]
    headings = ["Method", *numbers, "Missed", f"Healthy under {CLEAN_PERCENT:g} %", "Failed", "Not assessable"]
    return headings, [
        [
            row["method"],
            *(measure.number(row[key]) for key, measure in measures.items()),
            f"{row['missed']} of {row['scarred']}",
            f"{row['healthy_clean']} of {row['healthy']}",
            str(row["failed"]),
            str(row["not_assessable"]),
        ]
        for row in rows
    ]


def evaluation_page(evaluation: Evaluation) -> str:
    sections = {
        "Summary": _summary(evaluation),
        "Cases without an answer": _failures(evaluation),
        "Scores by case": _boxes(evaluation),
        "Burden against the truth": _burdens(evaluation),
        "Do the methods differ?": _tests(evaluation),
        "Sweeps": _sweeps(evaluation),
        "Raters": _raters(evaluation),
    }
    body = [
        element("section", element("h2", title), *parts) for title, made in sections.items() if (parts := list(made))
    ]
    return page(
        "ScarSeg evaluation", *body, element("p", f"ScarSeg {__version__}. Research software, not a medical device.")
    )


def _summary(evaluation: Evaluation) -> Iterator[Markup]:
    yield element("p", f"{len(grouped(evaluation.scores, 'case'))} cases. {_SCORING}")
    yield from (element("p", note) for note in evaluation.notes)
    yield table(*summary_table([evaluation.summary[label] for label in evaluation.listed]))
    if evaluation.sweeps:
        yield element(
            "p", "A sweep's best setting, and its best per case, are chosen with the truth and so flatter it."
        )


def _failures(evaluation: Evaluation) -> Iterator[Markup]:
    by_cause = grouped((row for row in evaluation.scores if row["status"] != Status.OK), "message")
    if by_cause:
        rows = [
            [cause, *(", ".join(grouped(own, key)) for key in ("method", "case"))] for cause, own in by_cause.items()
        ]
        yield table(["Cause", "Methods", "Cases"], rows)


def _boxes(evaluation: Evaluation) -> Iterator[Markup]:
    for key in _BOXED:
        groups = {
            label: {row["case"]: row[key] for row in rows if row[key] is not None}
            for label, rows in evaluation.compared.items()
        }
        if any(groups.values()):
            yield element("figure", box_plot(groups, AGREEMENT_MEASURES[key].heading))


def _burdens(evaluation: Evaluation) -> Iterator[Markup]:
    key = CHAMBERS[evaluation.scores[0]["chamber"]].headline
    found, true = AGREEMENT_MEASURES[key], AGREEMENT_MEASURES[f"true_{key}"]
    for label, rows in evaluation.compared.items():
        if cases := {row["case"]: (row[f"true_{key}"], row[key]) for row in rows if row[key] is not None}:
            plots = scatter_plot(cases, true.heading, found.heading), bland_altman_plot(cases, found.unit)
            yield element("figure", element("figcaption", f"{label}, {len(cases)} answered cases"), *plots)


def _tests(evaluation: Evaluation) -> Iterator[Markup]:
    tests, labels = evaluation.tables.get("tests", []), list(evaluation.compared)
    if not tests:
        return
    yield element(
        "p",
        "Wilcoxon p-values, not corrected for multiple comparisons. Above the diagonal is the rank-sum test of the "
        "Fallot thesis. Below it is the signed-rank test, which is the fitting one, since the cases are paired.",
    )
    for key in TESTED:
        values = {}
        for row in grouped(tests, "measure")[key]:
            values[row["first"], row["second"]] = _p_value(row["rank_sum_p"])
            values[row["second"], row["first"]] = _p_value(row["signed_rank_p"])
        rows = [
            [f"{at}. {label}", *(values.get((label, other), "") for other in labels)]
            for at, label in enumerate(labels, 1)
        ]
        yield table([AGREEMENT_MEASURES[key].title, *map(str, range(1, len(labels) + 1))], rows)


def _sweeps(evaluation: Evaluation) -> Iterator[Markup]:
    for (name, entries), best in zip(evaluation.sweeps.items(), evaluation.best_per_case.values(), strict=True):
        yield element("h3", name)
        yield from _sweep_plot(evaluation, entries)
        wins = grouped((row for row in best if row["dice"]), "method")
        headings, rows = summary_table([evaluation.summary[entry.label] for entry in entries])
        every = table([*headings, "Best in cases"], ([*row, len(wins.get(row[0], []))] for row in rows))
        yield element("details", element("summary", f"All {len(rows)} settings"), every)


def _sweep_plot(evaluation: Evaluation, entries: Sequence[Entry]) -> Iterator[Markup]:
    """Along the number with the most values, with a line for each choice of the rest."""
    counts = {key: len({entry.settings[key] for entry in entries}) for key in entries[0].settings}
    varied = [key for key, count in counts.items() if count > 1]
    numbers = [key for key in varied if not isinstance(entries[0].settings[key], (str, bool))]
    if not numbers or evaluation.summary[entries[0].label]["median_dice"] is None:
        return
    along = max(numbers, key=lambda key: counts[key])
    lines: dict[str, list[tuple[float, float]]] = {}
    for entry in entries:
        label = ", ".join(f"{key}={as_text(entry.settings[key])}" for key in varied if key != along)
        lines.setdefault(label, []).append(
            (float(entry.settings[along]), evaluation.summary[entry.label]["median_dice"])
        )
    yield line_plot(lines, along, "Dice, median")


def _raters(evaluation: Evaluation) -> Iterator[Markup]:
    if not evaluation.readings:
        return
    measures = {**{key: AGREEMENT_MEASURES[key] for key in ("dice", "xor_overlap", "burden_error")}, **RATER_MEASURES}
    firsts = grouped((row for row in evaluation.readings if not row["repeat"]), "rater")
    yield element("p", "Means over the cases. A consensus is made from these same masks, which flatters the raters.")
    yield table(
        ["Rater", "Cases", *(measure.heading for measure in measures.values())],
        (
            [rater, len(rows), *(measure.number(statistic(column(rows, key))) for key, measure in measures.items())]
            for rater, rows in firsts.items()
        ),
    )
    observers = evaluation.tables["observers"]
    for kind in "inter", "intra":
        if sds := column(observers, f"{kind}_observer_sd"):
            spread = f"mean {np.mean(sds):.1f} points, from {min(sds):.1f} to {max(sds):.1f}, in {len(sds)} cases"
            yield element("p", f"{kind.capitalize()}-observer SD of the burden: {spread}.")
    yield table(
        ["Method", "Its measure", "The raters'", "Cases", "Pearson r", "p"],
        (
            [*list(row.values())[:4], f"{row['pearson_r']:.2f}", _p_value(row["p"])]
            for row in evaluation.tables.get("correlations", [])
            if row["p"] is not None
        ),
    )
    spreads = {row["case"]: row["inter_observer_sd"] for row in observers if row["inter_observer_sd"] is not None}
    for label, rows in evaluation.compared.items():
        if cases := {
            row["case"]: (spreads[row["case"]], row["burden_error"]) for row in rows if row["case"] in spreads
        }:
            titles = "Inter-observer SD (points)", AGREEMENT_MEASURES["burden_error"].heading
            yield element("figure", element("figcaption", label), scatter_plot(cases, *titles, same_scale=False))


def _p_value(p: float | None) -> str:
    return "" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"
