"""Where an imported version goes: in the place of the stored one, or among the earlier ones."""

from collections.abc import Iterable, Iterator, Sequence

from tshol.importing.items import batches
from tshol.importing.spool import Move, Spool
from tshol.store import moves, pages, saving, versions
from tshol.store.crawl import urls
from tshol.store.database import Store
from tshol.store.extraction import parts, templates
from tshol.store.outcomes import TAKEN_DOWN, Outcome, Verdict
from tshol.store.page_types import PackedPage, Source, StoredPage, VersionState, reads_the_same
from tshol.store.saving import Saved


def store_all(store: Store, spool: Spool) -> Iterator[Sequence[str]]:
    """For each URL, what became of its latest version and its parts, as the report names it."""
    for batch in batches(spool, lambda page: sum(map(_size, (page, *page.parts)))):
        is_simple = all(
            page.version_state == VersionState.CURRENT and not spool.has_earlier(page)
            for page in batch
        )
        if is_simple and saving.add_if_plain(store, batch, Source.IMPORT):
            yield from [[Saved.ADDED]] * len(batch)
        else:
            yield from (store_versions(store, page, spool.earlier(page)) for page in batch)


def _size(page: PackedPage) -> int:
    return len(page.text) + len(page.body or b"") + len(page.details)


def store_versions(
    store: Store, latest: PackedPage, earlier: Iterable[PackedPage]
) -> Sequence[str]:
    outcomes = _store_latest(store, templates.without_template(store, latest))
    for page in (templates.without_template(store, page) for page in earlier):
        if pages.id_of(store, page.url):
            saving.save_earlier(store, page)
        else:  # The latest has a removed text.
            _store_latest(store, page._replace(version_state=VersionState.HIDDEN))
    return outcomes


def _is_outdated(store: Store, stored: StoredPage, page: PackedPage) -> bool:
    if page.version_state != VersionState.CURRENT:
        return True
    # An old capture must not bring back what its author has since taken down.
    if stored.hidden and not page.is_dated and stored.text:
        return True
    if stored.hidden in TAKEN_DOWN and page.fetched_at < pages.hidden_at(store, stored.id):
        return True
    is_older = stored.fetched_at > page.fetched_at
    return is_older and parts.hashes(page.url, stored) != parts.hashes(page.url, page)


def _stays_noarchive(store: Store, stored: StoredPage, page: PackedPage) -> bool:
    """Only the site lifts it from a crawled page, and only a later import from any other."""
    if not stored.noarchive:
        return False
    is_crawled = stored.source != Source.IMPORT or versions.last_crawled(store, stored.id)
    return bool(is_crawled) or page.fetched_at < stored.fetched_at


def _store_latest(store: Store, page: PackedPage) -> Sequence[str]:
    stored, count = pages.find(store, page.url), 1 + len(page.parts)
    if stored and _is_outdated(store, stored, page):
        if reads_the_same(stored, page):
            return [Saved.UNCHANGED] * count
        is_removed = saving.save_earlier(store, page) is Saved.REMOVED
        return [Saved.REMOVED if is_removed else "older"] * count
    if stored and _stays_noarchive(store, stored, page):
        page = page._replace(noarchive=max(page.noarchive, stored.noarchive))
    saved = saving.save_with_parts(store, page, Source.IMPORT)
    if page.version_state != VersionState.CURRENT:
        saving.hide(store, page.url, Verdict(Outcome.WITHDRAWN))
    elif stored and stored.hidden in TAKEN_DOWN and saved[0] is Saved.CHANGED:
        urls.set_verdict(store, page.url, Verdict(Outcome.KEPT))
    if saved[0] is Saved.CHANGED:
        # The site has the last word, and must not be let off with "not modified".
        urls.queue_whole(store, page.url)
    return saved


def link_moves(store: Store, found: Iterable[Move]) -> None:
    """After all pages are stored. What the store already knows of a page stands."""
    with store.write():
        for url, sha256, state, moved_to in found:
            old, new = pages.id_of(store, url), pages.id_of(store, moved_to)
            if not (old and new) or (new := moves.moved_to(store, new) or new) == old:
                continue
            if state == VersionState.EARLIER:
                if sha256 not in moves.moved_versions(store, old):
                    moves.link_versions(store, old, [sha256], new)
            elif pages.hidden_verdict(store, url) and not moves.moved_to(store, old):
                moves.link(store, old, new)
