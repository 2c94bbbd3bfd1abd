"""The scarseg command line inside Slicer:

Slicer --no-splash --no-main-window --python-script run_scarseg.py -- segment IMAGE --chamber lv ...
"""

import sys
import traceback
from pathlib import Path


def run() -> int:
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    from ScarSegLib.cli import main

    arguments = sys.argv[1:]
    return main(arguments[1:] if arguments[:1] == ["--"] else arguments)


# Worker processes import this file too, and have no Slicer.
if __name__ == "__main__":
    import slicer

    # Slicer keeps running after a script ends or raises, so it is always told to exit.
    status = 1
    try:
        status = run()
    except Exception:
        traceback.print_exc()
    finally:
        slicer.util.exit(status)
