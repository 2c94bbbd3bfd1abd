"""`scarseg train`"""

import argparse
from pathlib import Path

from ..anatomy.finder.model import ANATOMY
from ..cohort.case_list import read_case_list
from ..methods.model_file import check_replaceable, save_model
from ..methods.registry import METHODS, TRAINERS
from ..study.anatomy_training import AnatomyParameters
from ..study.training import train
from . import common


def add_to(parser: argparse.ArgumentParser) -> None:
    trained = {name: trainer.parameters for name, trainer in TRAINERS.items()}
    trained[ANATOMY] = AnatomyParameters
    parser.epilog = common.help_for((name, _users(name), trained[name].described()) for name in trained)
    common.add_case_list(parser)
    parser.add_argument("--method", metavar="NAME", required=True, help="see below")
    common.add_settings(parser)
    parser.add_argument("--out", metavar="MODEL", type=Path, required=True, help="the model file to write")


def run(options: argparse.Namespace) -> None:
    cases = read_case_list(options.cases, options.chamber)
    check_replaceable(options.out)
    with common.workers(options) as workers:
        model = train(cases, options.method, common.settings(options), workers)
    save_model(model, options.out)
    print(f"Wrote {options.out}, from {len(model.scans)} cases of the chamber {model.chamber}. {_users(model.method)}")


def _users(trainer: str) -> str:
    if trainer == ANATOMY:
        return "The model finds the blood pool and the wall as they are drawn in these cases."
    names = [name for name, method in METHODS.items() if method.trainer is TRAINERS[trainer]]
    return f"The model is for {', '.join(names)}."
