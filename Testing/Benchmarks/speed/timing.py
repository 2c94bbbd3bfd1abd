"""What a job costs, and a row of the table."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

HEADER = "| Input | Work | Peer | ScarSeg | Peer | Speed-up | Target | Answers |\n" + "|---" * 8 + "|"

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
class Row:
    """`target` is the least speed-up, which is the peer's time over ours, and `memory` the most of its peak."""

    work: str
    ours: Cost
    peer: str = ""
    theirs: Cost | None = None
    target: float | None = None
    answers: str = ""
    agrees: bool = True
    memory: float | None = None

    def line(self, subject: str) -> str:
        ratio = target = ""
        if self.theirs:
            speed_up = self.theirs.seconds / self.ours.seconds
            ratio = f"{speed_up:.0f}x" if speed_up >= 10 else f"{speed_up:.2f}x"
            target = f"{self.target:g}x" + ", **missed**" * (speed_up < self.target) if self.target else ""
            if self.memory and self.ours.peak_mb and self.theirs.peak_mb:
                share = self.ours.peak_mb / self.theirs.peak_mb
                ratio += f", {share:.2f} of the memory"
                target += f"; {self.memory:g}" + ", **missed**" * (share > self.memory)
        answers = self.answers if self.agrees else f"**DIFFER** {self.answers}"
        cells = subject, self.work, self.peer, self.ours, self.theirs or "", ratio, target, answers
        return f"| {' | '.join(map(str, cells))} |"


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
