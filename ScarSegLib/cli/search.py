"""`scarseg search`"""

import argparse
import textwrap

from ..cohort.case_list import read_case_list
from ..methods.features import FEATURES
from ..study.agreement import AGREEMENT_MEASURES
from ..study.entries import expand_values
from ..study.search import CLUSTERS, RANKINGS, WINDOWS, search_grid
from ..study.search_run import RANKING, search
from . import common
from .dispatch import DONE, SOME_FAILED
from .printing import print_notes, print_table

_SHOWN = 10


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.epilog = textwrap.fill(f"Run the same command again to continue. Features: {', '.join(FEATURES)}.", 78)
    common.add_case_list(parser)
    parser.add_argument("--features", metavar="A,B,...", help="try every set of up to three of these")
    for name, values in {"windows": WINDOWS, "clusters": CLUSTERS}.items():
        default = ",".join(map(str, values))
        parser.add_argument(f"--{name}", metavar="N,N,...", default=default, help="(default: %(default)s)")
    parser.add_argument("--rank-by", choices=RANKINGS, default="dice", help="(default: %(default)s)")
    parser.add_argument("--wall-only", action="store_true", help="cluster the wall without the blood pool")
    common.add_out(parser)


def run(options: argparse.Namespace) -> int:
    grid = search_grid(options.features, expand_values(options.windows), expand_values(options.clusters))
    cases = read_case_list(options.cases, options.chamber)
    with common.workers(options) as workers:
        found = search(cases, options.out, grid, options.rank_by, not options.wall_only, workers)
    measures = {f"mean_{key}": AGREEMENT_MEASURES[key] for key in RANKINGS}
    print_table(
        ["Features", "Window", "Clusters", *(f"{measure.heading}, mean" for measure in measures.values())],
        [
            [row["features"], str(row["window"] or ""), str(row["clusters"])]
            + [measure.number(row[key]) for key, measure in measures.items()]
            for row in found.ranking[:_SHOWN]
        ],
    )
    print_notes(f"{case} failed and is in no mean: {message}" for case, message in found.failures.items())
    print_notes(["The best setting was chosen on these cases. Score it on others before you report it."])
    print(f"All {len(grid)} settings are in {options.out / RANKING}")
    return SOME_FAILED if found.failures else DONE
