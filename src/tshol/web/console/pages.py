"""What each page of the console shows."""

import io
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from falcon import Request

from tshol.collection import Collection
from tshol.crawl.admin import sites, sites_csv
from tshol.crawl.admin.remedies import remedies
from tshol.crawl.admin.status import crawl_status
from tshol.errors import TsholError
from tshol.index.publishing import index_status
from tshol.maintenance import history, removal_preview, tables, uploads
from tshol.maintenance.addresses import UPLOADS
from tshol.store import vocabulary as stored_vocabulary
from tshol.store.crawl import candidates, url_lists
from tshol.store.crawl.sites import all_sites
from tshol.store.pages import Damage, count_changed
from tshol.vocabulary import undo
from tshol.vocabulary.csv_file import export_vocabulary
from tshol.vocabulary.edit import list_terms
from tshol.web import parameters
from tshol.web.console import jobs, plots

Values = dict[str, Any]

ROWS_PER_PAGE = 40
MOST_CANDIDATES = 50
LONGEST_TEXT = 200_000
_LISTS = {
    "held": url_lists.HELD,
    "doubt": url_lists.IN_DOUBT,
    "hidden": url_lists.HIDDEN,
    "scans": url_lists.SCANS,
}


def _parameter(request: Request, name: str) -> str:
    return parameters.text(request, name).strip()


def _paged(request: Request, count: int, part: Callable[[int, int], list[Any]]) -> Values:
    """`part` takes the start and the size."""
    last = max(1, -(-count // ROWS_PER_PAGE))
    number = min(parameters.number(request, "page", 1, 1), last)
    rows = part((number - 1) * ROWS_PER_PAGE, ROWS_PER_PAGE)
    return {"rows": rows, "count": count, "number": number, "last": last}


def _slices(request: Request, rows: list[Any]) -> Values:
    return _paged(request, len(rows), lambda start, size: rows[start : start + size])


def _listed(collection: Collection, request: Request, urls: url_lists.UrlList) -> Values:
    store = collection.store
    rows = _paged(request, urls.size(store), lambda start, size: urls.part(store, start, size))
    return rows | {"settings": collection.settings.crawl}


def _site_reports(collection: Collection) -> list[sites.SiteReport]:
    return sites.without_failed_guesses(collection.store, sites.list_sites(collection.store))


def _overview(collection: Collection, request: Request) -> Values:
    store, live, index_error = collection.store, None, ""
    try:
        live = collection.engine.live()
    except TsholError as error:
        index_error = str(error)
    return {
        "crawl": crawl_status(store),
        "guesses": {url for _, url, _ in url_lists.failed_guesses(store)},
        "published": live.pages if live else 0,
        "unpublished": 0 if index_error else count_changed(store, live.change if live else 0),
        "index_error": index_error,
        "growth": plots.growth(store),
        "bars": plots.outcome_bars(_site_reports(collection)),
        "groups": plots.GROUPS,
    }


def _sites(collection: Collection, request: Request) -> Values:
    undecided = candidates.undecided(collection.store)
    return {
        "sites": sites.list_sites(collection.store),
        "crawl": crawl_status(collection.store),
        "candidates": undecided[:MOST_CANDIDATES],
        "candidate_count": len(undecided),
        "rejected": candidates.rejected(collection.store),
    }


def _site(collection: Collection, request: Request) -> Values:
    url = sites.find_site(collection.store, _parameter(request, "url")).url
    site = next(site for site in _site_reports(collection) if site.url == url)
    return {"site": site, "options": sites_csv.cells_of(site.options)}


def _urls(collection: Collection, request: Request) -> Values:
    site = sites.find_site(collection.store, _parameter(request, "site"))
    outcome = _parameter(request, "outcome")
    listed = _listed(collection, request, url_lists.with_outcome(site.id, outcome))
    return listed | {"site": site.url, "outcome": outcome}


def _documents(collection: Collection, request: Request) -> Values:
    listed = _listed(collection, request, uploads.uploaded_within(_parameter(request, "within")))
    return listed | {"root": UPLOADS}


def _pages(collection: Collection, request: Request) -> Values:
    counts = {name: urls.size(collection.store) for name, urls in _LISTS.items()}
    kind = _parameter(request, "kind")
    if kind not in _LISTS:
        kind = next((name for name in counts if counts[name]), "held")
    crawl = crawl_status(collection.store)
    return _listed(collection, request, _LISTS[kind]) | {
        "kind": kind,
        "counts": counts,
        "to_confirm": {"held": crawl.held, "doubt": crawl.in_doubt}.get(kind, {}),
    }


def _removed(collection: Collection, request: Request) -> Values:
    return _slices(request, removal_preview.removed_roots(collection.store))


def _remove(collection: Collection, request: Request) -> Values:
    url, whole_site = _parameter(request, "url"), bool(_parameter(request, "whole_site"))
    return {"found": removal_preview.preview_removal(collection.store, url, whole_site=whole_site)}


def _explain(collection: Collection, request: Request) -> Values:
    if not (url := _parameter(request, "url")):
        return {"found": None}
    store, found = collection.store, collection.explain(url)
    damage: list[Damage] = []
    versions = []
    if found.stored:
        with suppress(TsholError):
            versions = history.list_versions(store, found.url, damage.append)
    found.damaged = found.damaged or bool(damage)
    shown = _parameter(request, "version")
    text = history.version_text(store, found.url, shown) if shown else ""
    return _slices(request, versions[::-1]) | {
        "found": found,
        "remedies": remedies(store, found),
        "text": text[:LONGEST_TEXT] + "…" * (len(text) > LONGEST_TEXT),
    }


def _encodings(collection: Collection, request: Request) -> Values:
    return {
        "sites": sites.list_sites(collection.store),
        "tables": tables.table_names(collection.settings.directory),
    }


def _vocabulary(collection: Collection, request: Request) -> Values:
    entries = list_terms(collection.store, _parameter(request, "containing"))
    entries.sort(key=lambda entry: entry.source == "starter")
    steps = undo.steps(collection.store)
    return _slices(request, entries) | {
        "last_edit": steps[-1].subject if steps else "",
        "version": stored_vocabulary.version(collection.store),
    }


def _generations(collection: Collection, request: Request) -> Values:
    index = index_status(collection.store, collection.engine)
    kept = [] if index.index_error else collection.engine.generations()
    return {"generations": kept[::-1], "index": index}


def _jobs(collection: Collection, request: Request) -> Values:
    listed = _slices(request, jobs.all_jobs(collection.settings.directory))
    return listed | {"rows": [job.state() for job in listed["rows"]]}


def _vocabulary_file(collection: Collection) -> bytes:
    export_vocabulary(collection.store, stream := io.BytesIO())
    return stream.getvalue()


def _sites_file(collection: Collection) -> bytes:
    sites_csv.write_site_list(stream := io.BytesIO(), all_sites(collection.store))
    return stream.getvalue()


PAGES: dict[str, Callable[[Collection, Request], Values]] = {
    "overview": _overview,
    "live": _overview,
    "sites": _sites,
    "site": _site,
    "urls": _urls,
    "documents": _documents,
    "pages": _pages,
    "removed": _removed,
    "remove": _remove,
    "explain": _explain,
    "encodings": _encodings,
    "vocabulary": _vocabulary,
    "generations": _generations,
    "jobs": _jobs,
    "progress": lambda collection, request: {"is_fragment": True},
}
FRAGMENTS = ("live", "progress")
"""What the script asks for, to keep a page current."""
DOWNLOADS = {"vocabulary.csv": _vocabulary_file, "sites.csv": _sites_file}
