"""What a job costs."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_LONG_SECONDS = 10  # a shorter job runs at least twice, since its first turn also imports and compiles

# The child reports its own peak: the one that the parent can see starts at the parent's size.
_WITH_PEAK = """
import atexit, re, runpy, sys
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
sys.argv.pop(0)
(runpy.run_path if sys.argv[0].endswith(".py") else runpy.run_module)(sys.argv[0], run_name="__main__")
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float | None = None

    def __str__(self) -> str:
        time = f"{self.seconds * 1000:.3g} ms" if self.seconds < 0.9995 else f"{self.seconds:.3g} s"
        time = f"{self.seconds / 60:.3g} min" if self.seconds > 120 else time
        return time + (f", {self.peak_mb:.0f} MB" if self.peak_mb else "")

    def times(self, factor: float) -> Cost:
        return replace(self, seconds=self.seconds * factor)


@dataclass(frozen=True)
class Clock:
    """Repeats a job until `seconds` are spent, and keeps its best time."""

    seconds: float
    counts_cpu: bool
    bytecode: Path

    def call(self, job: Callable[[], T], before: Callable[[], object] = lambda: None) -> tuple[Cost, T]:
        """`before` runs ahead of each turn, and is not timed."""
        times, end = [], time.perf_counter() + self.seconds
        while time.perf_counter() < end or (len(times) < 2 and sum(times) < _LONG_SECONDS):
            before()
            start = self._now()
            answer = job()
            times.append(self._now() - start)
        return Cost(min(times)), answer

    def process(self, folder: Path, *command: object, before: Callable[[], object] = lambda: None) -> Cost:
        """A module or a script with its arguments."""
        cost, printed = self.call(lambda: self.python(folder, "-c", _WITH_PEAK, *command), before)
        return replace(cost, peak_mb=int(printed.split()[-1]) / 1024)

    def on_cores(self, count: int, command: str, cases: Path, *options: str) -> Cost:
        """A command on a case list. Its memory is in other processes."""
        allowed = os.sched_getaffinity(0)
        os.sched_setaffinity(0, sorted(allowed)[:count])
        try:
            return Cost(self.scarseg(cases.parent, command, cases, *options, "--jobs", count).seconds)
        finally:
            os.sched_setaffinity(0, allowed)

    def scarseg(self, folder: Path, *arguments: object) -> Cost:
        """Each turn writes out/made anew."""
        clear = partial(shutil.rmtree, folder / "out", ignore_errors=True)
        return self.process(folder, "ScarSegLib", *arguments, "--out", "out/made", before=clear)

    def python(self, folder: Path, *arguments: object) -> str:
        """Modules are compiled once, as after `pip install`, however these ones were installed."""
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(self.bytecode)}
        environment["PYTHONPATH"] = os.pathsep.join(sys.path[1:])
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)
        return done.stdout

    def _now(self) -> float:
        if not self.counts_cpu:
            return time.perf_counter()
        return time.process_time() + os.times().children_user + os.times().children_system
