"""Building an index, and keeping it up to date."""

import time
from dataclasses import replace

from benchmarks import corpus
from benchmarks.peers import ours, processes
from benchmarks.peers.bench import Bench
from benchmarks.peers.peer import TUNED
from benchmarks.peers.report import heading, row
from tshol.collection import Collection
from tshol.index.factory import embedded_engine
from tshol.settings import INDEX_FOLDER, load_settings
from tshol.settings.opensearch import OpenSearchSettings
from tshol.store import saving
from tshol.store.page_types import Page, pack_page

_CHANGED_PAGES = 100
_MOST_MEGABYTES = 2000
_MOST_GROWTH = 1.2  # At ten times the size, twelve times as long.


def build(bench: Bench) -> None:
    imported, rebuilt, bulk_load = bench.imported, bench.rebuilt, bench.peer_build_seconds
    live = embedded_engine(load_settings(bench.data)).live()
    assert live
    size = processes.disk_megabytes(bench.data / INDEX_FOLDER / str(live.number))
    heading("Building")
    row("index --rebuild", rebuilt.seconds, bulk_load, "s", 3.5)
    row("index on disk", size, bench.peer.megabytes(TUNED), "MB", 1)
    row("import: storing and indexing", imported.seconds, bulk_load, "s", 2)
    heading("Peak memory, all processes", theirs="allowed")
    row("index --rebuild", rebuilt.peak_megabytes or 1, _MOST_MEGABYTES, "MB", 1)
    row("import", imported.peak_megabytes or 1, _MOST_MEGABYTES, "MB", 1)
    if bench.asked.scale > 1:
        _growth(bench)


def _growth(bench: Bench) -> None:
    path, data, scale = bench.scratch / "usual.jsonl", bench.scratch / "usual", bench.asked.scale
    corpus.write_lines(path, bench.pages)
    imported = ours.command("import", path, "--data", data)
    rebuilt = ours.command("index", "--rebuild", "--data", data)
    allowed = _MOST_GROWTH * scale
    heading(f"At {scale} times the size, against the usual", theirs="allowed")
    row("index --rebuild", bench.rebuilt.seconds / rebuilt.seconds, allowed, "times", 1)
    row("import", bench.imported.seconds / imported.seconds, allowed, "times", 1)


def _change_pages(bench: Bench, collection: Collection, purpose: str) -> None:
    rng = bench.rng(purpose)
    for page in rng.sample(bench.pages, _CHANGED_PAGES):
        text = page["text"] + "\n" + "། ".join(corpus.sample_phrases(bench.pages, rng, 5))
        changed = Page(page["url"], page["title"], text, page["date"], "bo", "2024-01-01T00:00:00Z")
        saving.save(collection.store, pack_page(changed))


def update(bench: Bench) -> None:
    rebuild = bench.rebuilt.seconds
    settings = replace(load_settings(bench.data), opensearch=OpenSearchSettings())
    heading(f"Publishing {_CHANGED_PAGES} changed pages", "update", "our rebuild")
    with Collection(settings) as collection:
        _change_pages(bench, collection, "command")
        row("tshol index", ours.command("index", "--data", bench.data).seconds, rebuild, "s", 20)
        _change_pages(bench, collection, "crawl")
        started = time.perf_counter()
        collection.publish()
        row(
            "from a running process, as in a crawl", time.perf_counter() - started, rebuild, "s", 20
        )
