"""All else that users call, on the usual collection: python -m benchmarks.interfaces DATA_DIR"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

import tshol
from benchmarks.corpus import Page, sample_phrases, usual_pages, write_lines
from benchmarks.peers import load, ours
from benchmarks.peers.report import heading, note, row
from tshol.urls.page_keys import page_key

_QUERIES = 100
_START_UPS = 30
_PAGE_TO_API = 1.5
"""The results page may take this many times as long as the API."""
_LARGE_URL = "https://large.example/"
_LARGE_CHARACTERS = 5_000_000 // 3
_COMMONEST = ["པ", "དང", "ལ", "ནི", "དེ", "བ", "པར", "མ", "ན", "ཡང"]


def _large_page(pages: Sequence[Page]) -> Page:
    text = "\n\n".join(page["text"] for page in pages[:2000])[:_LARGE_CHARACTERS]
    return {"url": _LARGE_URL, "text": text}


def _requests(pages: Sequence[Page], rng: random.Random) -> dict[str, list[tuple[str, dict]]]:
    phrases = sample_phrases(pages, rng, _QUERIES, longest=4)
    lines = Path(__file__).with_name("phonetic_names.tsv").read_text("utf-8").splitlines()
    names = [name for line in lines for name in line.split("\t")[1:]]
    keys = [page_key(page["url"]) for page in rng.sample(pages, _QUERIES)]
    passages = [page["text"][:1000] for page in rng.sample(pages, 30)]
    search, large = "/api/search", f"/snapshot/{page_key(_LARGE_URL)}"
    return {
        "results page": [("/search", {"q": q}) for q in phrases],
        "snapshot of a 5 MB page": [(large, {"q": q}) for q in phrases[:20] + _COMMONEST[:2]],
        "completion": [("/api/complete", {"q": q[:-1]}) for q in phrases],
        "phonetic search": [(search, {"q": q}) for q in rng.sample(names, _QUERIES)],
        "counts and related terms": [(search, {"q": q, "narrow": "true"}) for q in phrases],
        "page 50 of the results": [(search, {"q": q, "offset": 490}) for q in phrases],
        "one syllable on nearly every page": [(search, {"q": q}) for q in _COMMONEST],
        "a pasted passage of 1,000 characters": [(search, {"q": q}) for q in passages],
        "more like this": [(f"/api/similar/{key}", {}) for key in keys],
    }


def _page_against_api(url: str, queries: Sequence[str]) -> None:
    """Each query goes to both, as a browser sends it. The second gains, so they take turns."""
    paths, requests = ["/search", "/api/search"], []
    for query in queries:
        paths.reverse()
        requests += [f"{path}?{urlencode({'q': query})}" for path in paths]
    sent = [load.request(r)[:-2] + b"Accept-Encoding: gzip\r\n\r\n" for r in requests]
    timed = list(zip(requests, load.run(url, sent, 1).latencies, strict=True))
    page, api = (
        1000 * statistics.fmean(seconds for request, seconds in timed if request.startswith(path))
        for path in ("/search", "/api/search")
    )
    heading("The same phrases in auto mode, one client", "results page", "API")
    row("mean", page, api, "ms", 1 / _PAGE_TO_API)


def _over_http(data: Path, pages: Sequence[Page], rng: random.Random) -> None:
    def ask(requests: list[tuple[str, dict]]) -> load.Run:
        return load.run(server.url, [load.request(f"{p}?{urlencode(q)}") for p, q in requests], 1)

    with ours.serving("--data", data) as server:
        for requests in _requests(pages, rng).values():
            ask(requests)
        print("\nOver HTTP, one client")
        for name, requests in _requests(pages, rng).items():
            run = ask(requests)
            slowest = 1000 * max(run.latencies)
            note(f"{name:<40} mean {run.mean_ms:6.1f} ms, most {slowest:6.1f}, {run.failed} failed")
        _page_against_api(server.url, sample_phrases(pages, rng, 5 * _QUERIES, longest=6))


def _start_up(data: Path, phrases: list[str]) -> None:
    def milliseconds(*command: object) -> float:
        started = time.perf_counter()
        subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
        return 1000 * (time.perf_counter() - started)

    program = Path(sys.executable).with_name("tshol")
    heading("Start-up and one search, median", theirs="bare imports")
    for mode in ("exact", "auto"):
        timed = [
            (
                milliseconds(program, "search", phrase, "--mode", mode, "--data", data),
                milliseconds(sys.executable, "-c", "import typer, tantivy"),
            )
            for phrase in phrases
        ]
        row(
            f"tshol search --mode {mode}",
            *map(statistics.median, zip(*timed, strict=True)),
            "ms",
            0.5,
        )


def main(data_dir: str) -> None:
    rng, pages = random.Random(), usual_pages(data_dir)
    with tempfile.TemporaryDirectory(prefix="tshol-bench-") as scratch:
        source, data = Path(scratch, "pages.jsonl"), Path(scratch, "data")
        write_lines(source, [*pages, _large_page(pages)])
        megabytes = source.stat().st_size / 1e6
        print("Commands")
        for arguments in (("import", source), ("export", "--output", source), ("status",)):
            cost = ours.command(*arguments, "--data", data)
            rate = f", {megabytes / cost.seconds:.0f} MB/s" if source in arguments else ""
            note(f"{arguments[0]:<8}{cost.seconds:6.2f} s, {cost.peak_megabytes:4.0f} MB{rate}")
        searcher = tshol.open(data)
        print("\nFrom Python")
        for mode in ("exact", "exact", "auto"):  # The first round warms up.
            phrases, started = sample_phrases(pages, rng, 1000), time.perf_counter()
            for phrase in phrases:
                searcher.search(phrase, mode=mode)
            note(f"phrases, mode={mode:<6}{time.perf_counter() - started:6.2f} ms")
        _over_http(data, pages, rng)
        _start_up(data, sample_phrases(pages, rng, _START_UPS))


if __name__ == "__main__":
    main(sys.argv[1])
