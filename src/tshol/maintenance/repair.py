"""Mending what a check has found in the store, and giving up what cannot be mended."""

import sqlite3
from contextlib import suppress

from tshol.errors import DamagedStoreError, UnavailableError
from tshol.extract.document import extract_document
from tshol.extract.extracted import Unreadable
from tshol.extract.legacy_encodings import load_tables
from tshol.index.building.documents import indexed_page
from tshol.index.engine import Engine
from tshol.index.plan import Constant, Term
from tshol.index.session import Session
from tshol.index.tags import tag
from tshol.store import erasure, integrity, pages, removals, saving, versions
from tshol.store.crawl import pending_changes, urls
from tshol.store.database import Store
from tshol.store.integrity import StoreReport
from tshol.store.page_types import PackedPage, Page, Source, Version, pack_page
from tshol.store.pages import ignore_damage
from tshol.text.editions.details import Details
from tshol.urls.page_keys import page_key


def repair(store: Store, engine: Engine, report: StoreReport) -> list[str]:
    """Returns what was done, a sentence for each. Rebuild the index afterwards."""
    done = []
    for page_id, url in dict.fromkeys(damage[:2] for damage in report.damaged):
        # What cannot be written either is named by the next check.
        with suppress(sqlite3.DatabaseError, DamagedStoreError, TypeError), store.write():
            done += [f"{url}: {step}." for step in _repair_page(store, engine, page_id, url)]
    if report.faults:
        with suppress(sqlite3.DatabaseError):
            accepted = integrity.accept_tables(store)
            if copy := removals.read_copy(store.directory):
                removals.add(store, copy)
            removals.write_copy(store)
            done += [
                f"The table of {name} is accepted as it is. Look it over." for name in accepted
            ]
    return done


def _repair_page(store: Store, engine: Engine, page_id: int, url: str) -> list[str]:
    steps = []
    lost: list[pages.Damage] = []
    if pages.original(store, page_id, lost.append) is None and lost:
        saving.write_original(store, page_id, None, None)
        steps.append("its original file is given up")
    if pages.by_id(store, page_id) is None:
        if page := _from_index(store, engine, page_id, url) or _from_original(store, page_id, url):
            details = integrity.remains_of(store, page_id).details
            saving.write_current(store, page_id, page, Source.IMPORT)
            steps.append("its text is recovered")
            if details != page.details:
                steps.append("some of its fields may be lost")
        else:
            steps.append("its current text is given up")
    lost.clear()
    sound = sum(1 for _ in versions.earlier(store, page_id, url, lost.append, with_originals=True))
    if lost:
        steps.append(f"what is damaged of its earlier versions is given up, and {sound:,} remain")
    if lost or pages.by_id(store, page_id) is None:
        erasure.erase_versions(store, page_id, url, ())
    if (change := pending_changes.find(store, url)) and pending_changes.is_damaged(store, change):
        pending_changes.drop(store, url)
        steps.append("its pending change is dropped")
    urls.queue_whole(store, url)
    return steps


def _from_index(store: Store, engine: Engine, page_id: int, url: str) -> PackedPage | None:
    remains = integrity.remains_of(store, page_id)
    with suppress(UnavailableError):
        session = Session(engine.reader())
        found = session.top(Constant(Term("tags", tag("key", page_key(url)))), 1)
        for record in session.records(found.pages):
            page = indexed_page(record, url, 0)
            if page.sha256 in (remains.recorded_hash, remains.hash_of_text):
                original = pages.original(store, page_id, ignore_damage)
                # The index has only the fields that readers see.
                if Details.decode(remains.details or "").public().encode() == page.details:
                    page = page._replace(details=remains.details or "")
                return Version.of(page, Source.IMPORT, original).packed(url)
    return None


def _from_original(store: Store, page_id: int, url: str) -> PackedPage | None:
    if original := pages.original(store, page_id, ignore_damage):
        with suppress(Unreadable):
            tables = load_tables(store.directory)
            found = extract_document(
                original.body, url, original.content_type, tables=tables, links=False
            )
            if found.text.strip() and not found.unreadable:
                remains = integrity.remains_of(store, page_id)
                page = pack_page(Page.from_extracted(url, found, remains.fetched_at), original)
                return page._replace(noarchive=max(page.noarchive, remains.noarchive))
    return None
