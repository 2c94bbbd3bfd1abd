import os

from ScarSegLib import Workers
from ScarSegLib.cohort.workers import Failure


def test_a_task_that_raises_or_crashes_its_process_fails_alone():
    progress = []
    tasks = [("1 + 1",), ("__import__('os')._exit(9)",), ("1 / 0",), ("__import__('os').getpid()",), ("5",)]
    with Workers(2, lambda *step: progress.append(step)) as workers:
        two, crash, error, process, five = workers.map("Sums", eval, tasks)
    assert (two, five, error) == (2, 5, Failure("Unexpected ZeroDivisionError.", ("division by zero",)))
    assert "ended without warning" in crash.message
    assert process != os.getpid()
    assert progress == [("Sums", done, 5) for done in range(6)]
