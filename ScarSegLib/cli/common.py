"""Options and output that several subcommands share."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..chambers import CHAMBERS
from ..report.summary import summary_rows
from ..result import Result


def add_chamber(parser: argparse.ArgumentParser) -> None:
    titles = ", ".join(chamber.title.lower() for chamber in CHAMBERS.values())
    parser.add_argument("--chamber", required=True, type=str.lower, choices=CHAMBERS, help=titles)


def add_out(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    help = "the folder to write into" + (f" (default: {default})" if default else "")
    parser.add_argument("--out", metavar="DIR", type=Path, required=default is None, default=default, help=help)


def print_result(result: Result) -> None:
    print(result.prepared.case.chamber.title)
    for title, value in summary_rows(result.record()):
        print(f"  {title:<24}{value}")
    for warning in result.warnings:
        print(f"  Note: {warning}")
