"""Versions, checks, backups, removal and migration: python -m benchmarks.archive DATA_DIR"""

import argparse
import random
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import tshol
from benchmarks.corpus import Page, scaled_pages, usual_pages, write_lines
from benchmarks.peers import ours
from benchmarks.peers.report import note
from tshol.collection import Collection
from tshol.settings import load_settings
from tshol.store import page_types, saving
from tshol.store.database import STORE_FILE
from tshol.store.migrations import MIGRATIONS
from tshol.urls.page_keys import page_key

_URL = "https://edited.example/"
_LINES, _LINE_CHARACTERS = 30, 113


def _year_of_edits(data: Path, pages: Sequence[Page]) -> None:
    """A page of 10 kB, with its HTML. Each day a line of real text replaces one of its lines."""
    rng, text = random.Random(), " ".join(page["text"] for page in pages[:1000]).replace("\n", " ")

    def line() -> str:
        return text[(start := rng.randrange(len(text) - 999)) : start + _LINE_CHARACTERS]

    lines, sizes, hashes = [line() for _ in range(_LINES)], [], []
    with Collection(load_settings(data)) as collection:
        for _ in range(366):
            lines[rng.randrange(_LINES)] = line()
            page = page_types.Page(_URL, "", "\n".join(lines), None, "bo", "2024-01-01T00:00:00Z")
            original = page_types.Original("text/html", "<p>".join(lines).encode())
            saving.save(collection.store, page_types.pack_page(page, original))
            collection.store.sync()
            sizes.append((data / STORE_FILE).stat().st_size)
            hashes.append(page_types.text_hash(page.text))
        collection.publish()
    searcher, seconds = tshol.open(data), []
    for sha256 in hashes:
        started = time.perf_counter()
        assert searcher.snapshot(page_key(_URL), version=sha256)
        seconds.append(time.perf_counter() - started)
    note(f"A year of daily edits adds {(sizes[-1] - sizes[0]) / 1000:.0f} kB to the store")
    note(f"An earlier version, from Python: {1000 * statistics.mean(seconds):.2f} ms")


def _as_format_1(data: Path, old: Path) -> None:
    """A store with the same rows, in the tables and columns that format 1 has."""
    old.mkdir()
    with closing(sqlite3.connect(old / STORE_FILE, isolation_level=None)) as db:
        db.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF")
        for name in MIGRATIONS[0].scripts:
            db.executescript((files("tshol.store") / "schema" / name).read_text("utf-8"))
        db.execute("ATTACH ? AS new", (str(data / STORE_FILE),))
        for table in ("facts", "pages", "texts", "sketch_keys"):
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"INSERT OR REPLACE INTO main.{table} SELECT {columns} FROM new.{table}")
        db.executescript("DETACH new; PRAGMA user_version = 1; PRAGMA journal_mode = WAL")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.archive", description=__doc__)
    parser.add_argument("data_dir")
    parser.add_argument("--scale", type=int, default=1, help="times the usual amount of text")
    options = parser.parse_args()
    pages = usual_pages(options.data_dir)

    def timed(name: str, *arguments: object) -> None:
        cost = ours.command(*arguments)
        note(f"{name:<24}{cost.seconds:6.2f} s, {cost.peak_megabytes:4.0f} MB")

    with tempfile.TemporaryDirectory(prefix="tshol-bench-") as scratch:
        source, data, backup = (Path(scratch, name) for name in ("in.jsonl", "data", "backup.tar"))
        _year_of_edits(Path(scratch, "edited"), pages)
        write_lines(source, scaled_pages(pages, random.Random(0), options.scale))
        for arguments in (
            ("import", source),
            ("check",),
            ("backup", backup),
            ("versions", pages[0]["url"]),
            ("remove", pages[0]["url"]),
            ("restore", backup, "--force"),
        ):
            timed(arguments[0], *arguments, "--data", data)
        _as_format_1(data, old := Path(scratch, "old"))
        # Any command migrates the store, and this one does little else.
        timed("migration from format 1", "versions", pages[1]["url"], "--data", old)
        timed("the index after it", "index", "--data", old)


if __name__ == "__main__":
    main()
