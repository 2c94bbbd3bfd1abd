"""The `scarseg` command. Nothing is imported before Ctrl-C can be caught."""

import sys

INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    try:
        from .dispatch import dispatch

        return dispatch(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        print("\nscarseg: stopped. A batch or a search continues if you run it again.", file=sys.stderr)
        return INTERRUPTED
