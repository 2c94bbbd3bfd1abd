"""Dispatch to a subcommand, and turn refused input into a message and an exit status."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence

from ..errors import InputError
from ..version import __version__
from . import batch, consensus, demo, evaluate, listing, phantom, search, segment, train
from .common import DONE, INTERRUPTED, REFUSED


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="scarseg",
        description="Find and measure cardiac scar in LGE MRI. Research software, not a medical device.",
    )
    parser.add_argument("--version", action="version", version=f"scarseg {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in segment, batch, listing, train, consensus, evaluate, search, demo, phantom:
        command.add_to(commands)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a log's encoding may lack the letters of a case's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = parser.parse_args(arguments)
        return options.run(options) or DONE
    except SystemExit as stop:  # argparse has printed its help or its complaint
        return REFUSED if stop.code else DONE
    except (InputError, OSError) as error:
        print(f"scarseg: {error}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        print("\nscarseg: stopped. A batch or a search continues if you run it again.", file=sys.stderr)
        return INTERRUPTED
