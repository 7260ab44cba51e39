"""tshol, run as an operator runs it: the commands, with their default settings."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import urlencode

import orjson

from benchmarks.peers import load, processes
from benchmarks.peers.queries import Query
from benchmarks.peers.timing import Server

_SAMPLE_SECONDS = 0.25


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def _start(arguments: tuple[object, ...], **streams: Any) -> subprocess.Popen[str]:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TSHOL_")}
    command = [sys.executable, "-m", "tshol", *map(str, arguments)]
    return subprocess.Popen(command, env=environment, text=True, **streams)


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def command(*arguments: object) -> Cost:
    done, sizes = threading.Event(), [0.0]

    def sample() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            sizes.append(processes.resident_megabytes(process.pid))

    with tempfile.TemporaryFile("w+") as output:
        started, cpu_before = time.perf_counter(), _children_cpu()
        process = _start(arguments, stdout=output, stderr=output)
        threading.Thread(target=sample, daemon=True).start()
        status = process.wait()
        seconds = time.perf_counter() - started
        done.set()
        if status:
            output.seek(0)
            raise RuntimeError(f"tshol {arguments[0]} failed:\n{output.read()}")
    return Cost(seconds, _children_cpu() - cpu_before, max(sizes))


def _encode(kind: str, query: Query) -> bytes:
    mode = "exact" if kind == "phrases" else "auto"
    return load.request("/api/search?" + urlencode({"q": query.ours, "mode": mode}))


def _has_highlight(answer: bytes) -> bool:
    return any(hit["highlights"] or hit["in_title"] for hit in orjson.loads(answer)["hits"][:1])


@contextmanager
def serving(*arguments: object) -> Iterator[Server]:
    with _start(("serve", "--port", 0, *arguments), stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            url = process.stdout.readline().split()[-1]
            yield Server(url, (process.pid,), _encode, _has_highlight)
        finally:
            process.terminate()
