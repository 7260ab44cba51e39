"""Small real collections, and the real command."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tshol.collection import Collection
from tshol.search.searcher import Searcher
from tshol.settings import load_settings
from tshol.store import saving
from tshol.store.page_types import Page, pack_page
from tshol.text.legacy import convert_stacks


def store_pages(store, documents):
    """Each document is a dict with `text`, and any other fields of a Page."""
    with store.write():
        for number, document in enumerate(documents):
            fields = {
                "url": f"https://site.example/{number}",
                "title": "",
                "date": None,
                "language": "bo",
                "fetched_at": "2024-01-01T00:00:00Z",
                **document,
                "text": convert_stacks(document["text"]),
            }
            saving.save(store, pack_page(Page(**fields)))


def build_collection(directory, documents, opensearch=None):
    settings = load_settings(directory, opensearch=opensearch)
    with Collection(settings) as collection:
        store_pages(collection.store, documents)
        collection.publish()
    return Searcher.from_settings(settings)


def remove(settings, *addresses, **options):
    """As the command does. Returns the URLs of the pages erased."""
    with Collection(settings) as collection:
        erased = collection.erase(
            [collection.plan_removal(typed, **options) for typed in addresses]
        )
        collection.purge()
    return sorted(erased.pages)


def run_tshol(*arguments, env=None, **options):
    """Returns the CompletedProcess, with text output."""
    return subprocess.run(
        [sys.executable, "-m", "tshol", *map(str, arguments)],
        env={**os.environ, **(env or {})},
        **{"capture_output": True, "text": True, "timeout": 300, **options},
    )


def search_cases():
    """Model-written and model-labelled. Those of near.jsonl all expect a near hit."""
    folder = Path(__file__).parents[1] / "cases"
    return [
        json.loads(line)
        for name in ("search.jsonl", "near.jsonl", "field.jsonl")
        for line in (folder / name).read_text("utf-8").splitlines()
    ]


def numbers(results, match=None):
    """Which of the pages given to `store_pages` the hits are, in order."""
    hits = [hit for hit in results.hits if match in (None, hit.match)]
    return [int(hit.url.rpartition("/")[2]) for hit in hits]


def marked(text, highlights):
    return [text[start:end] for start, end in highlights]
