"""Parsing in a child process, with limits on time and memory.

A parser written in C cannot be interrupted, and a crafted file can keep it busy for hours
or crash it. Children are kept for the next job.
"""

import atexit
import contextlib
import math
import os
import resource
import signal
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import TypeVar

from tshol.child_process import ChildDiedError, ChildProcess, StillRunningError, run_jobs
from tshol.extract.extracted import Unreadable

MEMORY_LIMIT = 1 << 30
# The limit counts CPU time, so that a loaded machine refuses nothing. The clock only
# catches a child that is stuck without working.
_CLOCK_SECONDS_PER_CPU_SECOND = 10

T = TypeVar("T")

_is_child = False
_idle: list[ChildProcess] = []
os.register_at_fork(after_in_child=_idle.clear)


def run_limited(job: Callable[[], T], seconds: int) -> T:
    """The result of a job that can be pickled. Raises Unreadable if it passes a limit."""
    if _is_child:
        return job()  # The limits of the job that asks for it hold.
    child = _take_child()
    too_slow = f"parsing it takes more than {seconds} seconds"
    try:
        timeout = seconds * _CLOCK_SECONDS_PER_CPU_SECOND
        return child.call(partial(_with_cpu_limit, job, seconds), timeout)
    except ChildDiedError as death:
        crashed = f"parsing it needs more than {MEMORY_LIMIT >> 20} MB, or crashed the parser"
        raise Unreadable(too_slow if death.status == -signal.SIGXCPU else crashed) from None
    except StillRunningError:
        raise Unreadable(too_slow) from None
    finally:
        if child.is_idle:
            _idle.append(child)
        else:
            _stop(child)


@atexit.register
def stop_children() -> None:
    """End the idle children. Their CPU time then shows in this process's `os.times`."""
    while _idle:
        _stop(_idle.pop())


def _stop(child: ChildProcess) -> None:
    child.kill()
    child.close()


def _take_child() -> ChildProcess:
    while True:
        try:
            child = _idle.pop()
        except IndexError:
            return ChildProcess(__name__, _serve, detach=True)
        if child.is_idle:
            return child
        child.close()


def _limit(kind: int, amount: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling != resource.RLIM_INFINITY:
        amount = min(amount, ceiling)
    # macOS refuses a limit on memory.
    with contextlib.suppress(ValueError):
        resource.setrlimit(kind, (amount, ceiling))


def _serve(connection: Connection) -> None:
    global _is_child
    _is_child = True
    os.dup2(1, 2)  # What a crashing parser prints is of no use to the operator.
    # The threads of NumPy and Tesseract would only use up the limits.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_THREAD_LIMIT="1")
    _limit(resource.RLIMIT_AS, MEMORY_LIMIT)
    _limit(resource.RLIMIT_CORE, 0)
    # OCR may take many minutes, and must not outlive a parent that was killed.
    parent = os.getppid()
    signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or os._exit(1))
    signal.setitimer(signal.ITIMER_REAL, 1, 1)
    run_jobs(connection)


def _with_cpu_limit(job: Callable[[], T], seconds: int) -> T:
    _limit(resource.RLIMIT_CPU, math.ceil(time.process_time()) + seconds)
    return job()
