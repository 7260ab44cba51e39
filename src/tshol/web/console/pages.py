"""What each page of the console shows."""

import io
from collections.abc import Callable
from typing import Any

from falcon import Request

from tshol.collection import Collection
from tshol.crawl.admin.sites import list_sites
from tshol.crawl.admin.status import crawl_status
from tshol.index.publishing import index_status
from tshol.store.crawl.candidates import undecided
from tshol.store.pages import count_searchable
from tshol.vocabulary.csv_file import export_vocabulary
from tshol.vocabulary.edit import list_terms
from tshol.web import parameters
from tshol.web.console import plots

Values = dict[str, Any]

TABS = {
    "overview": "Overview",
    "sites": "Sites",
    "encodings": "Encodings",
    "explain": "Explain a URL",
    "vocabulary": "Vocabulary",
    "generations": "Generations",
}
TERMS_PER_PAGE = 40
MOST_CANDIDATES = 50


def _live(collection: Collection, request: Request) -> Values:
    return {"crawl": crawl_status(collection.store), "stored": count_searchable(collection.store)}


def _overview(collection: Collection, request: Request) -> Values:
    return _live(collection, request) | {
        "publishing_paused": collection.publishing_paused,
        "growth": plots.growth(collection.store),
        "bars": plots.outcome_bars(list_sites(collection.store)),
        "groups": plots.GROUPS,
    }


def _encodings(collection: Collection, request: Request) -> Values:
    return {"sites": list_sites(collection.store)}


def _sites(collection: Collection, request: Request) -> Values:
    candidates = undecided(collection.store)
    return {
        "sites": list_sites(collection.store),
        "candidates": candidates[:MOST_CANDIDATES],
        "candidate_count": len(candidates),
    }


def _explain(collection: Collection, request: Request) -> Values:
    url = parameters.text(request, "url").strip()
    return {"found": url and collection.explain(url)}


def _vocabulary(collection: Collection, request: Request) -> Values:
    containing = parameters.text(request, "containing").strip()
    entries = list_terms(collection.store, containing)
    entries.sort(key=lambda entry: entry.source == "starter")
    last = max(1, -(-len(entries) // TERMS_PER_PAGE))
    number = min(parameters.number(request, "page", 1, 1), last)
    return {
        "containing": containing,
        "entries": entries[(number - 1) * TERMS_PER_PAGE : number * TERMS_PER_PAGE],
        "entry_count": len(entries),
        "number": number,
        "last": last,
    }


def _generations(collection: Collection, request: Request) -> Values:
    return {
        "generations": collection.engine.generations()[::-1],
        "index": index_status(collection.store, collection.engine),
    }


def _vocabulary_file(collection: Collection) -> bytes:
    stream = io.BytesIO()
    export_vocabulary(collection.store, stream)
    return stream.getvalue()


PAGES: dict[str, Callable[[Collection, Request], Values]] = {
    "overview": _overview,
    "live": _live,
    "sites": _sites,
    "encodings": _encodings,
    "explain": _explain,
    "vocabulary": _vocabulary,
    "generations": _generations,
}
DOWNLOADS = {"vocabulary.csv": _vocabulary_file}
