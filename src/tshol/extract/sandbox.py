"""Parsing in a child process, with limits on time and memory.

A parser written in C cannot be interrupted, and a crafted file can keep it busy for hours
or crash it. Children are kept for the next job, and end when their parent does.
"""

import atexit
import contextlib
import math
import os
import pickle
import resource
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from typing import IO, TypeVar, cast

from tshol.extract.extracted import Unreadable

MEMORY_LIMIT = 1 << 30
# The limit counts CPU time, so that a loaded machine refuses nothing. The clock only
# catches a child that is stuck without working.
_CLOCK_SECONDS_PER_CPU_SECOND = 10

_Result = TypeVar("_Result")


class _Child:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            # -P: never import from the working directory, which may hold downloaded files.
            [sys.executable, "-P", "-c", f"import {__name__} as child; child.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,
        )
        self.jobs = cast(IO[bytes], self.process.stdin)
        self.answers = cast(IO[bytes], self.process.stdout)

    def run(self, job: Callable[[], object], seconds: int) -> object:
        too_slow = Unreadable(f"parsing it takes more than {seconds} seconds")
        try:
            pickle.dump((job, seconds), self.jobs)
            self.jobs.flush()
            poll = select.poll()
            poll.register(self.answers, select.POLLIN)
            if not poll.poll(1000 * seconds * _CLOCK_SECONDS_PER_CPU_SECOND):
                raise too_slow
            return pickle.load(self.answers)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            if self.process.wait() == -signal.SIGXCPU:
                raise too_slow from None
            raise Unreadable(
                f"parsing it needs more than {MEMORY_LIMIT >> 20} MB, or crashed the parser"
            ) from None

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.answers.close()
        with contextlib.suppress(BrokenPipeError):
            self.jobs.close()


_idle: list[_Child] = []
os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def stop_children() -> None:
    """End the idle children. Their CPU time then shows in this process's `os.times`."""
    while _idle:
        _idle.pop().stop()


def _take_child() -> _Child:
    while True:
        try:
            child = _idle.pop()
        except IndexError:
            return _Child()
        if child.process.poll() is None:
            return child
        child.stop()


def run_limited(job: Callable[[], _Result], seconds: int) -> _Result:
    """The result of a job that can be pickled. Raises Unreadable if it passes a limit."""
    child = _take_child()
    try:
        answer = child.run(job, seconds)
    except BaseException:
        child.stop()
        raise
    _idle.append(child)
    if isinstance(answer, Exception):
        raise answer
    return cast(_Result, answer)


def _limit(kind: int, amount: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling != resource.RLIM_INFINITY:
        amount = min(amount, ceiling)
    # macOS refuses a limit on memory.
    with contextlib.suppress(ValueError):
        resource.setrlimit(kind, (amount, ceiling))


def serve() -> None:
    """The child's loop. It ends with an error when the parent closes the pipe."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not pass for an answer.
    _limit(resource.RLIMIT_AS, MEMORY_LIMIT)
    _limit(resource.RLIMIT_CORE, 0)
    while True:
        job, seconds = pickle.load(sys.stdin.buffer)
        _limit(resource.RLIMIT_CPU, math.ceil(time.process_time()) + seconds)
        try:
            answer = job()
        except MemoryError:
            raise
        except Exception as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()
