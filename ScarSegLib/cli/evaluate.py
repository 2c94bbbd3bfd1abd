"""`scarseg evaluate`"""

import argparse

from ..cohort.case_list import read_case_list
from ..methods.model_file import load_models
from ..scar.record import Status
from ..study.entries import parse_entries
from ..study.evaluation import evaluate
from ..study.evaluation_files import PAGE, check_evaluation_folder, save_evaluation
from ..study.evaluation_page import summary_table
from . import common
from .dispatch import DONE, SOME_FAILED
from .printing import print_notes, print_table

_ENTRIES_HELP = """A method's settings follow its name: nsd:n=3,nsd:n=5 enters it twice.
Several values make a sweep: nsd:n=2..15 or gmm:components=3/11:confidence=0.2/0.55.
trained=no fits gmm and its kin to each scan; nsd:trained=yes uses other cases.
'all' is every method. A method's --model is scored instead of cross-validated."""


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"{_ENTRIES_HELP}\n\n{common.methods_help()}"
    common.add_case_list(parser)
    parser.add_argument("--methods", metavar="A,B,...", required=True, help="see below")
    parser.add_argument("--folds", metavar="K", type=int, help="k-fold cross-validation instead of the method's usual")
    common.add_models(parser)
    common.add_out(parser)


def run(options: argparse.Namespace) -> int:
    parse_entries(options.methods)
    cases, (model, anatomy_model) = read_case_list(options.cases, options.chamber), load_models(options.model)
    check_evaluation_folder(options.out)
    with common.workers(options) as workers:
        evaluation = evaluate(cases, options.methods, options.folds, model, workers, anatomy_model)
    notes = save_evaluation(evaluation, options.out)
    print_table(*summary_table([evaluation.summary[label] for label in evaluation.listed]))
    print_notes([*evaluation.notes, *notes])
    failed = [row for row in evaluation.scores if row["status"] == Status.FAILED]
    if failed:
        print(
            f"  Failures: {len(failed)}, all in scores.csv. The first is "
            + "{method} on {case}: {message}".format(**failed[0])
        )
    print(f"See {options.out / PAGE}")
    return SOME_FAILED if failed else DONE
