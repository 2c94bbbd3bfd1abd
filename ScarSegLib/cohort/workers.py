"""Running many tasks, of which any may fail, or even crash its process, without harm to the others."""

import itertools
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..errors import EXPECTED, cause_of, details_of

type Progress = Callable[[str, int, int], object]  # what is being done, how many are done, and of how many

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS")
_CRASH = "Its process ended without warning, perhaps for lack of memory or on a corrupt file."


@dataclass(frozen=True)
class Failure:
    message: str
    details: tuple[str, ...] = ()  # which may name the patient

    def __str__(self) -> str:
        return "\n".join([self.message, *self.details])


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def attempt[T](function: Callable[..., T], *arguments: Any) -> T | Failure:
    try:
        return function(*arguments)
    except EXPECTED as error:
        return Failure(cause_of(error), details_of(error))
    except Exception as error:
        return Failure(f"Unexpected {type(error).__name__}.", (str(error),))


class Workers:
    """`jobs` processes, which last until the `with` block ends. With none, tasks run in this process.

    With an `executor`, such as a Dask cluster's, `jobs` tasks at a time run on that instead.
    """

    def __init__(self, jobs: int = 0, progress: Progress = lambda *_: None, executor: Executor | None = None) -> None:
        self.progress, self._executor = progress, executor
        # Each process has a pool of its own, because a crash breaks the whole pool that it happens in.
        self._pools: list[Executor | None] = [None] * (jobs or bool(executor))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pool in self._pools:
            if pool and pool is not self._executor:
                pool.shutdown()

    def map[T](self, title: str, function: Callable[..., T], tasks: Sequence[tuple]) -> list[T | Failure]:
        outcomes = dict(self.as_finished(title, function, tasks))
        return [outcomes[index] for index in range(len(tasks))]

    def as_finished[T](
        self, title: str, function: Callable[..., T], tasks: Sequence[tuple]
    ) -> Iterator[tuple[int, T | Failure]]:
        """Each task's index and outcome. A task is the function's arguments."""
        here = ((index, attempt(function, *task)) for index, task in enumerate(tasks))
        self.progress(title, 0, len(tasks))
        for done, finished in enumerate(self._in_processes(function, tasks) if self._pools else here, 1):
            yield finished
            self.progress(title, done, len(tasks))

    def _in_processes[T](self, function: Callable[..., T], tasks: Sequence[tuple]) -> Iterator[tuple[int, T | Failure]]:
        waiting = enumerate(tasks)
        running: dict[Future, tuple[int, int]] = {}

        def start_next(slot: int) -> None:
            for index, task in itertools.islice(waiting, 1):
                pool = self._pools[slot] = self._pools[slot] or self._executor or _new_process()
                running[pool.submit(attempt, function, *task)] = slot, index

        for slot in range(len(self._pools)):
            start_next(slot)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                slot, index = running.pop(future)
                if crashed := future.exception() is not None:  # `attempt` lets no error through
                    self._pools[slot] = None
                start_next(slot)
                yield index, Failure(_CRASH) if crashed else future.result()


def _new_process() -> Executor:
    context = multiprocessing.get_context("spawn")
    # Slicer names its launcher as the interpreter, and on Windows a process that is spawned through that hangs.
    if interpreter := shutil.which(str(Path(sys.executable).with_name("python-real"))):
        context.set_executable(interpreter)
    pool = ProcessPoolExecutor(1, context, initializer=_end_with_parent)
    # The processes share the cores, so their libraries must not each claim them all. They read this as they start.
    added = {name: "1" for name in _THREAD_LIMITS if name not in os.environ}
    os.environ.update(added)
    _hold_interrupts(True)
    try:
        pool.submit(int)
    finally:
        for name in added:
            del os.environ[name]
        _hold_interrupts(False)
    return pool


def _hold_interrupts(is_held: bool) -> None:
    """A new process inherits this, so that Ctrl-C waits until it can end without a traceback."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if is_held else signal.SIG_UNBLOCK, [signal.SIGINT])


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _hold_interrupts(False)
    threading.Thread(target=watch, daemon=True).start()
