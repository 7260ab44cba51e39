"""Mixed load from 64 clients while `tshol start` crawls and publishes.

    python -m benchmarks.soak DATA_DIR [--minutes 30] [--scale N]

The crawled site is synthetic and on loopback. Exits non-zero if a request fails.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice
from pathlib import Path
from urllib.parse import unquote_plus, urlencode

import psutil

import tshol
from benchmarks import corpus, headlines, websites
from benchmarks.peers import load, ours
from tshol.text.romanization.wylie import to_wylie
from tshol.urls.page_keys import page_key

CLIENTS = 64
_BATCH = 1000
_SITE_PAGES = 2500
"""The crawl ends after eight minutes, so that one generation's caches then fill."""
_SETTINGS = "[crawl]\npublish_minutes = 0.25\ndelay = 0.2\n"


def _site(pages: Sequence[corpus.Page]) -> websites.Respond:
    def respond(host: int, origin: str, path: str) -> tuple[str, bytes] | None:
        number = path.removeprefix("/") or "0"
        if not number.isdigit() or int(number) >= _SITE_PAGES:
            return None
        clauses = pages[int(number) % len(pages)]["text"].split("།")
        random.Random(number).shuffle(clauses)
        links = "".join(f'<a href="/{2 * int(number) + n}">{n}</a>' for n in (1, 2))
        return "text/html; charset=utf-8", f"<p>{escape('།'.join(clauses))}</p>{links}".encode()

    return respond


def _mixed(data_dir: Path, pages: Sequence[corpus.Page], rng: random.Random) -> Iterator[bytes]:
    titles = [page["title"] for page in pages if page["title"].strip("། ")]
    translated = [each.query for some in headlines.translated(data_dir).values() for each in some]
    while True:
        (phrase,) = corpus.sample_phrases(pages, rng, 1, longest=6)
        (long,) = corpus.sample_phrases(pages, rng, 1, shortest=6, longest=6)
        a, b, _, _, c, d = long.split(corpus.TSHEG)
        page = rng.choice(pages)
        path, parameters = rng.choice(
            [
                ("/api/search", {"q": phrase}),
                ("/api/search", {"q": phrase, "mode": "exact", "sort": "date"}),
                ("/api/search", {"q": to_wylie(phrase)}),
                ("/api/search", {"q": phrase[1:]}),
                ("/api/search", {"q": rng.choice(titles)}),
                ("/api/search", {"q": rng.choice(translated)}),
                ("/api/search", {"q": f"{a}་{b} NEAR/5 {c}་{d}"}),
                ("/api/parallels", {"q": f"{long}། {page['text'][:150]}"}),
                ("/api/complete", {"q": phrase[:-1]}),
                ("/search", {"q": phrase}),
                (f"/snapshot/{page_key(page['url'])}", {"q": phrase}),
            ]
        )
        yield load.request(f"{path}?{urlencode(parameters)}")


def _footprint(pid: int) -> tuple[float, int]:
    """Megabytes that are not mapped files, and open files, of all the processes."""
    megabytes = files = 0
    for process in (root := psutil.Process(pid), *root.children(recursive=True)):
        try:
            memory = process.memory_info()
            megabytes += (memory.rss - memory.shared) / 1e6
            files += process.num_fds()
        except psutil.NoSuchProcess:
            continue
    return megabytes, files


def _soak(url: str, pid: int, data: Path, requests: Iterator[bytes], minutes: int) -> int:
    searcher, failed = tshol.open(data), 0
    print("minute  requests  failed  p99 ms  generation  least MB  least open files")
    for minute in range(1, minutes + 1):
        end, runs, footprints = time.monotonic() + 60, [], []
        while time.monotonic() < end:
            runs.append(load.run(url, list(islice(requests, _BATCH)), CLIENTS))
            # The least of a minute's samples falls between publishes.
            footprints.append(_footprint(pid))
        megabytes, files = map(min, zip(*footprints, strict=True))
        failed += (missed := sum(run.failed for run in runs))
        print(
            f"{minute:6}{len(runs) * _BATCH:10}{missed:8}{max(run.p99_ms for run in runs):8.0f}"
            f"{searcher.generation().number:12}{megabytes:10.0f}{files:18}",
            flush=True,
        )
        for sent, answer in (failure for run in runs for failure in run.failures):
            status, body = answer.split()[1].decode(), answer.partition(b"\r\n\r\n")[2]
            print(f"  {unquote_plus(sent.split()[1].decode())}: {status} {body[:200]!r}")
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--scale", type=int, default=1, help="times the usual size; synthetic")
    asked, rng = parser.parse_args(), random.Random()
    pages = corpus.usual_pages(asked.data_dir)
    with (
        tempfile.TemporaryDirectory(prefix="tshol-bench-") as scratch,
        websites.hosts(1, _site(pages)) as (site,),
    ):
        source, data = Path(scratch, "pages.jsonl"), Path(scratch, "data")
        corpus.write_lines(source, corpus.scaled_pages(pages, rng, asked.scale))
        ours.command("import", source, "--data", data)
        (data / "tshol.toml").write_text(_SETTINGS)
        command = [sys.executable, "-m", "tshol", "start", site, "--port", "0", "--data", data]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                url = server.stdout.readline().split()[-1]
                failed = _soak(
                    url, server.pid, data, _mixed(asked.data_dir, pages, rng), asked.minutes
                )
            finally:
                server.terminate()
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
