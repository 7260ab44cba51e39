"""One real command or HTTP call under the caps, and the verdict on it."""

import http.client
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

from benchmarks.peers import processes

CAP_MEGABYTES = 2048
CAP_CPU_SECONDS = 120
REQUEST_CPU_SECONDS = 10
_CLOCK_SECONDS_PER_CPU_SECOND = 10
_SAMPLE_SECONDS = 0.05


class Outcome(NamedTuple):
    output: str
    """Opens with `exit N` or `HTTP N`."""
    seconds: float
    cpu_seconds: float
    megabytes: float
    capped: bool


class Trial(NamedTuple):
    name: str
    run: Callable[[], Outcome]
    expected: str
    """A pattern that the output must hold."""


def _watch(pid: int, cap_seconds: float, wait: Callable[[], str]) -> Outcome:
    """Caps a whole process tree by sampling. RLIMIT_AS would count mapped files and idle heaps."""
    done, started, cpu_before = threading.Event(), time.monotonic(), processes.cpu_seconds(pid)
    cpu, megabytes, capped = 0.0, 0.0, False

    def sample() -> None:
        nonlocal cpu, megabytes, capped
        while not capped:
            last = done.wait(_SAMPLE_SECONDS)
            cpu = max(cpu, processes.cpu_seconds(pid) - cpu_before)
            megabytes = max(megabytes, processes.resident_megabytes(pid))
            stalled = (time.monotonic() - started) / _CLOCK_SECONDS_PER_CPU_SECOND
            capped = megabytes > CAP_MEGABYTES or max(cpu, stalled) > cap_seconds
            if last:
                return
        with suppress(psutil.NoSuchProcess):
            for process in (*psutil.Process(pid).children(recursive=True), psutil.Process(pid)):
                process.kill()

    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    output = wait()
    seconds = time.monotonic() - started
    done.set()
    sampler.join()
    return Outcome(output, seconds, cpu, megabytes, capped)


def command(*arguments: object) -> Outcome:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TSHOL_")}
    words = [sys.executable, "-m", "tshol", *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(words, env=environment, stdout=output, stderr=output)
        outcome = _watch(process.pid, CAP_CPU_SECONDS, lambda: f"exit {process.wait()}")
        output.seek(0)
        return outcome._replace(output=f"{outcome.output} {output.read()}")


def request(
    url: str,
    pid: int,
    path: str,
    body: bytes | None = None,
    headers: dict[str, str] | None = None,
    cap_seconds: float = REQUEST_CPU_SECONDS,
) -> Outcome:
    """With a body it is a POST. The cost is the server's."""

    def answer() -> str:
        connection = http.client.HTTPConnection(url.removeprefix("http://").rstrip("/"))
        try:
            with suppress(ConnectionError):  # A refusal may come before all is sent.
                connection.request("GET" if body is None else "POST", path, body, headers or {})
            response = connection.getresponse()
            return f"HTTP {response.status} {response.read().decode()}"
        except (OSError, http.client.HTTPException) as error:
            return f"no answer: {error}"
        finally:
            connection.close()

    return _watch(pid, cap_seconds, answer)


def passes(trial: Trial) -> bool:
    """Runs it and prints its line."""
    outcome = trial.run()
    found = re.search(trial.expected, outcome.output, re.DOTALL)
    if outcome.capped:
        verdict = "FAILED: hit a cap"
    elif "Traceback (most recent" in outcome.output:
        verdict = f"FAILED: {outcome.output[-300:]}"
    elif found is None:
        verdict = f"FAILED: expected {trial.expected!r}, got {outcome.output[:300]}"
    else:
        verdict = found[found.lastindex or 0][:70]
    print(
        f"{trial.name:<52}{outcome.seconds:7.1f}{outcome.cpu_seconds:7.1f}{outcome.megabytes:7.0f}"
        f"  {' '.join(verdict.split())}",
        flush=True,
    )
    return not verdict.startswith("FAILED")
