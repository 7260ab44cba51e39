"""Extracting stored pages again from their bytes, without the network."""

import logging
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tshol.crawl.policy.archive_languages import keep_languages
from tshol.crawl.policy.link_titles import apply_link_title
from tshol.crawl.policy.scope import Scope, owner
from tshol.errors import TsholError
from tshol.extract.document import extract_document
from tshol.extract.extracted import Unreadable
from tshol.extract.legacy_encodings import Tables, load_tables
from tshol.settings import Settings
from tshol.store import pages, saving
from tshol.store.crawl import ranges, sites, urls
from tshol.store.database import Store
from tshol.store.extraction import reextraction
from tshol.store.outcomes import Outcome, Verdict
from tshol.store.page_types import Page, Source, StoredPage, pack_page
from tshol.store.saving import Saved
from tshol.urls.parts import is_web_url
from tshol.urls.same_site import host_of

_PAGES_PER_STEP = 50
_SECONDS_PER_STEP = 2
_SECONDS_TO_STOP = 2
_SECONDS_AFTER_FAILURE = 60

logger = logging.getLogger(__name__)


def reextract(
    store: Store,
    settings: Settings,
    site_url: str | None = None,
    progress: Callable[[int, int | None], None] = lambda done, total: None,
) -> Counter[str]:
    """Counts the pages that were changed, unchanged, recovered and unreadable.

    A page that cannot be read keeps the text that it has.
    """
    tables, scopes = load_tables(settings.directory), _scopes(store, settings)
    wanted = [
        url
        for url in pages.urls_with_originals(store)
        if site_url is None or (is_web_url(url) and host_of(url) == host_of(site_url))
    ]
    # A running crawl then loads the same tables.
    sites.mark_changed(store)
    counts: Counter[str] = Counter()
    for done, url in enumerate(wanted, 1):
        if stored := pages.find(store, url):
            counts[_reextract_page(store, stored, scopes, tables)] += 1
        progress(done, len(wanted))
    if site_url is None:
        reextraction.mark_done_from(store, 0)
    return counts


def catch_up(store: Store, settings: Settings, stop: threading.Event) -> None:
    """Read again the pages that an older extractor stored. Each step is noted, to go on from."""
    if not (count := reextraction.count_due(store)):
        reextraction.mark_done_from(store, 0)
        return
    logger.warning("Extracting stored pages again, as this version reads them better: %d", count)
    tables, scopes = load_tables(settings.directory), _scopes(store, settings)
    while not stop.is_set() and (due := reextraction.next_due(store, _PAGES_PER_STEP)):
        deadline = time.monotonic() + _SECONDS_PER_STEP
        for page_id in due:
            stored = pages.by_id(store, page_id)
            # A text that the operator has gone back to stays.
            if stored and stored.source != Source.REVERT:
                _reextract_page(store, stored, scopes, tables)
            if stop.is_set() or time.monotonic() > deadline:
                break
        reextraction.mark_done_from(store, page_id)


@contextmanager
def catching_up(settings: Settings, *, finish: bool) -> Iterator[None]:
    """Run `catch_up` on a thread. With `finish`, a normal exit waits until it is done or fails."""
    stop, idle = threading.Event(), threading.Event()

    def work() -> None:
        while not stop.is_set():
            idle.clear()
            try:
                with Store(settings.directory) as store:
                    catch_up(store, settings, stop)
                return
            except (TsholError, OSError, sqlite3.Error) as error:
                logger.warning("Extracting stored pages again has paused: %s", error)
            finally:
                idle.set()
            stop.wait(_SECONDS_AFTER_FAILURE)

    # A daemon, so that Ctrl-C does not wait for a long PDF.
    thread = threading.Thread(target=work, name="reextract", daemon=True)
    thread.start()
    try:
        yield
        if finish:
            idle.wait()
    finally:
        stop.set()
        thread.join(_SECONDS_TO_STOP)


def _scopes(store: Store, settings: Settings) -> list[Scope]:
    registry = ranges.all_ranges(store)
    return [Scope(site, settings.crawl, registry) for site in sites.all_sites(store)]


def _reextract_page(store: Store, stored: StoredPage, scopes: list[Scope], tables: Tables) -> str:
    scope = owner(scopes, stored.url) if is_web_url(stored.url) else None
    original = pages.original(store, stored.id)
    was_unreadable = not stored.text and stored.hidden is not None
    if original is None or (stored.hidden and not was_unreadable):
        return "unchanged"
    charset = (scope.options.encoding or None) if scope else None
    try:
        found = extract_document(
            original.body,
            stored.url,
            original.content_type,
            charset=charset,
            tables=tables,
            links=False,
        )
    except Unreadable:
        return "unreadable"
    except Exception:
        # Otherwise no page after this one would ever be reached.
        logger.exception("Unexpected error while extracting %s", stored.url)
        return "unreadable"
    if found.unreadable or not found.text.strip():
        return "unreadable"
    if found.title_is_file_name and (record := urls.find(store, stored.url)):
        apply_link_title(found, record.link_text)
    if scope and stored.source != Source.IMPORT:
        keep_languages(found, scope.options.languages)
    if was_unreadable and scope and found.language not in scope.options.languages:
        return "unchanged"
    packed = pack_page(Page.from_extracted(stored.url, found, stored.fetched_at), original)
    # What a header forbade is not in the bytes.
    packed = packed._replace(noarchive=max(packed.noarchive, stored.noarchive))
    with store.write():
        if pages.find(store, stored.url) != stored:
            # A running crawl has stored something newer.
            return "unchanged"
        saved = saving.save(store, packed, stored.source)
        if was_unreadable:
            urls.set_verdict(store, stored.url, Verdict(Outcome.KEPT))
            return "recovered"
    return "changed" if saved is Saved.CHANGED else "unchanged"
