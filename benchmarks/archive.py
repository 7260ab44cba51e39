"""Versions, checks, backups and removal: python -m benchmarks.archive DATA_DIR"""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import tshol
from benchmarks.corpus import Page, usual_pages, write_lines
from benchmarks.peers import ours
from benchmarks.peers.report import note
from tshol.collection import Collection
from tshol.settings import load_settings
from tshol.store import page_types, saving
from tshol.store.database import STORE_FILE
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


def main(data_dir: str) -> None:
    pages = usual_pages(data_dir)
    with tempfile.TemporaryDirectory(prefix="tshol-bench-") as scratch:
        source, data, backup = (Path(scratch, name) for name in ("in.jsonl", "data", "backup.tar"))
        _year_of_edits(Path(scratch, "edited"), pages)
        write_lines(source, pages)
        for arguments in (
            ("import", source),
            ("check",),
            ("backup", backup),
            ("versions", pages[0]["url"]),
            ("remove", pages[0]["url"]),
            ("restore", backup, "--force"),
        ):
            cost = ours.command(*arguments, "--data", data)
            note(f"{arguments[0]:<10}{cost.seconds:6.2f} s, {cost.peak_megabytes:4.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1])
