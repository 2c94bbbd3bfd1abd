"""Long work in a process of its own, which can use all cores and be ended at any moment.

The two sides talk through a folder, not through pipes and signals, since Slicer's launcher stands between them.
"""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ScarSegLib import InputError
from ScarSegLib.cohort.workers import Failure, Progress, Workers, attempt, usable_cores

from .resources import RESOURCES

_TASK, _PROGRESS, _OUTCOME, _LOG, _STOP = "task", "progress", "outcome", "log", "stop"
_START = f"import sys; sys.path[:0] = sys.argv[2:]; from {__name__} import serve; serve(sys.argv[1])"
_POLL_SECONDS = 0.05
_MOST_JOBS = 4  # each holds a whole scan, beside Slicer itself


def run[T](progress: Progress, function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments, workers=...)`. `progress` is called many times a second, and ends the work by raising."""
    folder = Path(tempfile.mkdtemp(prefix="scarseg-"))
    try:
        (folder / _TASK).write_bytes(pickle.dumps((function, arguments)))
        (folder / _PROGRESS).touch()
        process = _start(folder)
        try:
            while process.poll() is None:
                *whole_lines, _rest = (folder / _PROGRESS).read_text().split("\n")
                progress(*json.loads(whole_lines[-1]) if whole_lines else ("Starting", 0, 0))
                time.sleep(_POLL_SECONDS)
        finally:
            (folder / _STOP).touch()
            process.wait()
        if process.returncode or not (folder / _OUTCOME).exists():
            log = (folder / _LOG).read_text(errors="replace").strip()
            raise InputError("The work ended without a result, perhaps for lack of memory. " + log.rpartition("\n")[2])
        if isinstance(outcome := pickle.loads((folder / _OUTCOME).read_bytes()), Failure):
            raise InputError(str(outcome))
        return outcome
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def serve(folder_name: str) -> None:
    """The other process's side."""
    folder = Path(folder_name)

    def end_when_told() -> None:
        while not (folder / _STOP).exists():
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    def report(*state: object) -> None:
        with (folder / _PROGRESS).open("a") as lines:
            print(json.dumps(state), file=lines)

    threading.Thread(target=end_when_told, daemon=True).start()
    function, arguments = pickle.loads((folder / _TASK).read_bytes())
    with Workers(min(usable_cores(), _MOST_JOBS), report) as workers:
        outcome = attempt(lambda: function(*arguments, workers=workers))
    (folder / _OUTCOME).write_bytes(pickle.dumps(outcome))


def _start(folder: Path) -> subprocess.Popen[bytes]:
    python = shutil.which("PythonSlicer") or sys.executable  # as Slicer finds it for pip
    with (folder / _LOG).open("wb") as log:
        return subprocess.Popen(
            [python, "-c", _START, str(folder), str(Path(__file__).parents[1]), str(RESOURCES.parent)],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
