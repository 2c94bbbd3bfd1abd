"""Dispatch to a subcommand, and turn refused input into a message and an exit status."""

import argparse
import importlib
import io
import sys
import textwrap
from collections.abc import Sequence

from ..errors import EXPECTED, cause_of, details_of
from ..version import __version__

DONE, SOME_FAILED, REFUSED = 0, 1, 2

# Each command's module and summary. Only the chosen one is imported.
_COMMANDS = {
    "segment": ("segment", "find and measure the scar in one scan"),
    "batch": ("batch", "find and measure the scar in every case of a list"),
    "list": ("listing", "build a case list from a folder of patient folders"),
    "train": ("train", "fit a model to labelled cases"),
    "consensus": ("consensus", "combine raters' scar masks by STAPLE"),
    "evaluate": ("evaluate", "score and compare methods against true scar"),
    "search": ("search", "rank k-means features and settings against true scar"),
    "demo": ("demo", "find a simulated heart and its infarct, and write masks, numbers and a report"),
    "phantom": ("phantom", "write a simulated scan with its masks and its true scar"),
}


def dispatch(words: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a log's encoding may lack the letters of a case's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parser(words).parse_args(words)
        return options.run(options) or DONE
    except SystemExit as stop:  # argparse has printed its help or its complaint
        return REFUSED if stop.code else DONE
    except EXPECTED as error:
        print(f"scarseg: {cause_of(error)}", *details_of(error), sep="\n", file=sys.stderr)
        return REFUSED


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scarseg",
        description="Find and measure cardiac scar in LGE MRI. Research software, not a medical device.",
    )
    parser.add_argument("--version", action="version", version=f"scarseg {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    chosen = next((word for word in words if word in _COMMANDS), None)
    for name, (module, help) in _COMMANDS.items():
        description = textwrap.fill(f"{help[0].upper()}{help[1:]}.", 78)
        formatter = argparse.RawDescriptionHelpFormatter
        own = commands.add_parser(name, help=help, description=description, formatter_class=formatter)
        if name == chosen:
            command = importlib.import_module(f".{module}", __package__)
            command.add_to(own)
            own.set_defaults(run=command.run)
    return parser
