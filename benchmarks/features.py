"""Translated queries, patterns, parallels and the import of each format of document.

Usage: python -m benchmarks.features DATA_DIR [--scale 10 | --collection DIR]
"""

import argparse
import csv
import random
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

import orjson

import tshol
from benchmarks.corpus import (
    TSHEG,
    Page,
    read_lines,
    sample_phrases,
    scaled_pages,
    usual_pages,
    write_lines,
)
from benchmarks.limits.made_documents import FORMATS, pdf
from benchmarks.limits.made_up import tibetan
from benchmarks.peers import load, ours
from benchmarks.peers.report import note
from tshol.errors import DeadlineError

_QUERIES, _COMMANDS = 40, 3
_PARAGRAPHS, _PDF_PAGES = 1000, 300
_COMMONEST = ["པ", "དང", "ལ", "ནི", "དེ", "བ", "པར", "མ", "ན", "ཡང"]


def _queries(data_dir: str, pages: Sequence[Page]) -> dict[str, tuple[str, list[str]]]:
    """Each kind's command, and its queries. None comes twice, as patterns are remembered."""
    rng, count = random.Random(0), 2 * _QUERIES
    lines = Path(__file__).with_name("translated_headlines.tsv").read_text("utf-8").splitlines()
    table = csv.DictReader(
        (n for n in lines if n[0] != "#"), delimiter="\t", quoting=csv.QUOTE_NONE
    )
    headlines = rng.sample(list(table), count)
    phrases = sample_phrases(pages, rng, count, shortest=6, longest=6)
    runs = [phrase.split(TSHEG) for phrase in phrases]
    common = rng.sample([(a, b) for a in _COMMONEST for b in _COMMONEST], 10)
    quotations = [line["passage"] for line in rng.sample(read_lines(data_dir, "quotations"), count)]
    texts = ["".join(p["text"] for p in rng.sample(pages, 40)) for _ in range(4)]
    return {
        "an English headline": ("search", [row["en"] for row in headlines]),
        "a Chinese headline": ("search", [row["zh"] for row in headlines]),
        "A NEAR/5 B": ("search", [f"{a}་{b} NEAR/5 {c}་{d}" for a, b, _, _, c, d in runs]),
        "NEAR/5, the commonest syllables": ("search", [f"{a} NEAR/5 {b}" for a, b in common]),
        "* for a syllable": ("search", [f"{a}་{b}་*་{c}" for a, b, _, c, _, _ in runs]),
        "* for letters": ("search", [f"{a}་{b[:2]}*" for a, b, *_ in runs]),
        "parallels of a quotation": ("parallels", quotations),
        "parallels of 3,000 characters": ("parallels", [text[:3000] for text in texts]),
        "parallels of 30,000 characters": ("parallels", [text[:30_000] for text in texts]),
    }


def _request(command: str, query: str) -> bytes:
    if command == "search":
        return load.request(f"/api/search?{urlencode({'q': query})}")
    return load.request("/api/parallels", orjson.dumps({"q": query}))


def _time_kind(
    searcher: tshol.Searcher, url: str, data: Path, command: str, queries: list[str]
) -> list[list[float]]:
    """Seconds from Python, over HTTP and by the command. Half of the queries warm up."""
    in_python, half = [], len(queries) // 2
    for query in queries:
        started = time.perf_counter()
        getattr(searcher, command)(query)
        in_python.append(time.perf_counter() - started)
    # The server closes a connection after a POST, so each request has its own.
    runs = [load.run(url, [_request(command, query)], 1) for query in queries]
    assert not any(run.failed for run in runs)
    costs = [ours.command(command, q, "--data", data) for q in queries[half:][:_COMMANDS]]
    over_http = [run.latencies[0] for run in runs[half:]]
    return [in_python[half:], over_http, [cost.seconds for cost in costs]]


def _time_queries(data: Path, kinds: dict[str, tuple[str, list[str]]]) -> None:
    searcher = tshol.open(data)
    print(f"{'Mean (and most), in ms':<36}{'Python':>18}{'HTTP':>18}{'command':>18}")
    with ours.serving("--data", data, "--workers", 1) as server:
        for name, (command, queries) in kinds.items():
            try:
                columns = _time_kind(searcher, server.url, data, command, queries)
            except DeadlineError as error:
                note(f"{name:<34}{error}")
                continue
            cells = (f"{1000 * statistics.mean(c):,.1f} ({1000 * max(c):,.0f})" for c in columns)
            note(f"{name:<34}" + "".join(f"{cell:>18}" for cell in cells))


def _time_imports(scratch: Path) -> None:
    paragraphs = [tibetan(8, seed) for seed in range(10 * _PARAGRAPHS)]
    makers = {
        name: lambda scale, make=make: make(paragraphs[: scale * _PARAGRAPHS])
        for name, make in FORMATS.items()
    } | {"book.pdf": lambda scale: pdf(scale * _PDF_PAGES)}
    megabytes = len("".join(paragraphs[:_PARAGRAPHS]).encode()) / 1e6
    print(
        f"\nImport of {megabytes:.1f} MB of text (PDF: {_PDF_PAGES} pages), and of ten times that"
    )
    for name, make in makers.items():
        cells = []
        for scale in (1, 10):
            (file := scratch / name).write_bytes(make(scale))
            seconds, cpu, peak = ours.command("import", file, "--data", scratch / f"{scale}-{name}")
            cells.append(f"{seconds:8.2f} s, {cpu:5.2f} of CPU, {peak:4.0f} MB")
        note(f"{name:<12}{''.join(cells)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument("data_dir")
    parser.add_argument("--collection", type=Path, help="a data directory with the usual pages")
    parser.add_argument("--scale", type=int, default=1, help="times the usual size; synthetic")
    arguments = parser.parse_args()
    pages = usual_pages(arguments.data_dir)
    with tempfile.TemporaryDirectory(prefix="tshol-bench-") as scratch:
        data = arguments.collection or Path(scratch, "data")
        if not arguments.collection:
            scaled = scaled_pages(pages, random.Random(0), arguments.scale)
            write_lines(source := Path(scratch, "pages.jsonl"), scaled)
            ours.command("import", source, "--data", data)
        _time_queries(data, _queries(arguments.data_dir, pages))
        _time_imports(Path(scratch))


if __name__ == "__main__":
    main()
