"""Searching over HTTP: ten hits, with counts and snippets."""

from pathlib import Path
from urllib.parse import urlencode

from benchmarks.peers import load, ours, processes
from benchmarks.peers.bench import PEER_HEAP_MEGABYTES, Bench
from benchmarks.peers.peer import DEFAULT
from benchmarks.peers.report import heading, note, row
from benchmarks.peers.timing import CLIENTS, Timing
from tshol.errors import UnavailableError

AUTO_KINDS = ("questions", "typos", "Wylie", "plain phrases")
_SMALLER_HEAPS = (128, 192, 256, 384, 512, 1024)
_KEPT_SPEED = 0.9


def compare(
    title: str,
    mine: Timing,
    theirs: Timing,
    target: float | None = None,
    *,
    p99_target: float | None = None,
    cpu_target: float | None = None,
) -> None:
    heading(title)
    row("mean", mine.alone.mean_ms, theirs.alone.mean_ms, "ms", target)
    row("p99", mine.alone.p99_ms, theirs.alone.p99_ms, "ms", p99_target or target)
    rates = mine.together.rate, theirs.together.rate
    row(f"from {CLIENTS} clients", *rates, "/s", target, more_is_better=True)
    row("CPU for a request", mine.cpu_ms, theirs.cpu_ms, "ms", cpu_target)
    for name, side in (("tshol", mine), ("OpenSearch", theirs)):
        failed = side.alone.failed + side.together.failed
        note(f"{name}: {side.highlighted_percent:.0f}% have a highlighted hit, {failed} failed")


def phrases(bench: Bench) -> None:
    with ours.serving("--data", bench.filled_directory()) as server:
        mine = bench.measure(server, "phrases")
    tuned = bench.measure(bench.tuned_peer(), "phrases")
    compare("Exact phrases of 2 to 12 syllables", mine, tuned, 3 if bench.asked.scale == 1 else 2)
    bare = bench.measure(bench.tuned_peer(highlighting=False), "phrases")
    row("mean, if the peer gives no snippets", mine.alone.mean_ms, bare.alone.mean_ms, "ms")
    if bench.asked.scale > 1:
        return
    bench.peer.build(DEFAULT, bench.input)
    stock = bench.measure(bench.peer.server(DEFAULT), "phrases")
    row("mean, against the default mapping", mine.alone.mean_ms, stock.alone.mean_ms, "ms", 5)
    bench.peer.ask("DELETE", f"/{DEFAULT}-pages")


def auto(bench: Bench) -> None:
    with ours.serving("--data", bench.filled_directory()) as server:
        for kind in AUTO_KINDS:
            theirs = bench.measure(bench.tuned_peer(), kind)
            compare(f"Auto mode: {kind}", bench.measure(server, kind), theirs, 2, p99_target=1.5)


def _peer_footprint(bench: Bench, heap: int) -> tuple[float, float]:
    """Phrases a second, and megabytes, of a freshly started node."""
    bench.peer.restart(heap)
    server = bench.tuned_peer()
    rate = bench.measure(server, "phrases").together.rate
    return rate, processes.proportional_megabytes(*server.pids)


def _cells(name: str) -> list[str]:
    """Of a table of queries: all but its comments and its first column."""
    lines = (Path(__file__).parents[1] / name).read_text("utf-8").splitlines()
    return [cell for line in lines if not line.startswith("#") for cell in line.split("\t")[1:]]


def _ask_in_other_languages(url: str) -> None:
    """English, Chinese and phonetics, on the results page. The peer has no answer to these."""
    queries = _cells("translated_headlines.tsv") + _cells("phonetic_names.tsv")
    run = load.run(url, [load.request("/search?" + urlencode({"q": q})) for q in queries], CLIENTS)
    note(f"{len(queries)} queries in English, Chinese and phonetics, {run.failed} failed")


def memory(bench: Bench) -> None:
    with ours.serving("--data", bench.filled_directory()) as server:
        bench.measure(server, "phrases")
        mine = processes.proportional_megabytes(*server.pids)
        for kind in AUTO_KINDS:
            bench.measure(server, kind)
        _ask_in_other_languages(server.url)
        mixed = processes.proportional_megabytes(*server.pids)
        mapped = processes.mapped_megabytes(server.pids[0], bench.data)
    bench.tuned_peer()
    heading("Memory while serving, all processes (PSS)")
    full_rate, theirs = _peer_footprint(bench, PEER_HEAP_MEGABYTES)
    for heap in _SMALLER_HEAPS:
        try:
            rate, megabytes = _peer_footprint(bench, heap)
        except (OSError, RuntimeError, UnavailableError):
            rate = 0  # It ran out of heap.
        note(f"with a heap of {heap} MB the peer keeps {rate / full_rate:.0%} of its speed")
        if rate >= _KEPT_SPEED * full_rate:
            theirs = megabytes
            break
    row("after phrases", mine, theirs, "MB", 3)
    row("ours after every kind of query", mixed, theirs, "MB", 3)
    note(f"{mapped:.0f} MB of that is mapped index files, which the system may drop and read again")
