"""Erasing pages and versions: the only code that destroys a stored text."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from tshol.extract.extracted import Extracted
from tshol.extract.volumes import split_volume
from tshol.store import moves, near_duplicates, pages, removals, saving, versions
from tshol.store.crawl import pending_changes, scans, urls
from tshol.store.database import Store
from tshol.store.extraction import parts
from tshol.store.outcomes import Outcome, Verdict
from tshol.store.page_types import Page, StoredPage, Version, pack_page
from tshol.store.pages import ignore_damage
from tshol.text.editions.details import Details
from tshol.text.language import detect_language
from tshol.urls.parts import is_web_url
from tshol.urls.same_site import host_of

_BATCH = 500


@dataclass
class Erased:
    pages: list[str] = field(default_factory=list)
    earlier_versions: int = 0
    """Of those pages."""
    trimmed: list[str] = field(default_factory=list)
    """Pages that lost a version with a removed text, and keep their other ones."""


def holders(store: Store, hashes: Collection[str]) -> dict[int, set[str]]:
    """The pages that have any of these texts, now or in an earlier version, and which."""
    found = defaultdict(set)
    for sha256 in hashes:
        for (page_id,) in store.db.execute("SELECT id FROM pages WHERE sha256 = ?", (sha256,)):
            found[page_id].add(sha256)
    if hashes:
        for page_id, sha256 in store.db.execute("SELECT page, lower(hex(sha256)) FROM versions"):
            if sha256 in hashes:
                found[page_id].add(sha256)
    return found


def all_hashes(store: Store, page_id: int) -> set[str]:
    return {pages.recorded_hash(store, page_id), *versions.hashes(store, page_id)}


def enforce(store: Store, spared: Collection[int] = ()) -> Erased:
    """Erase all that the list of removals covers. If it is cut off, another call finishes it.

    Traces stay in the store's file until `Store.purge`, and in the index until a publish.
    """
    listed, erased = removals.all_removals(store), Erased()
    doomed: dict[int, str] = {}
    marked: dict[int, str] = {}
    for key, whole_site, _ in listed.addresses:
        doomed |= removals.covered(store, "pages", key, whole_site)
        marked |= removals.covered(store, "urls", key, whole_site)
    doomed = {page_id: url for page_id, url in doomed.items() if page_id not in spared}
    for page_id, url in list(doomed.items()):
        doomed |= parts.ever_listed(store, page_id, url)
    # Parts go first, since only their file says which they are.
    for batch in _batches(sorted(doomed, key=lambda page_id: "#" not in doomed[page_id])):
        with store.write():
            for page_id in batch:
                erased.earlier_versions += versions.count(store, page_id)
                erased.pages.append(doomed[page_id])
                erase_page(store, page_id)
    for batch in _batches(list(marked)):
        urls.set_removed(store, batch, True)
    for key in {key.partition("#")[0] for key, _, _ in listed.addresses if "#" in key}:
        for page_id, url in removals.covered(store, "pages", key, False).items():
            _erase_from_file(store, page_id, url)
            _drop_unread_copies(store, url)
    _erase_texts(store, {(text.host, text.sha256) for text in listed.texts}, erased)
    return erased


def _batches(ids: list[int]) -> Iterable[list[int]]:
    return (ids[first : first + _BATCH] for first in range(0, len(ids), _BATCH))


def _erase_texts(store: Store, removed: set[tuple[str, str]], erased: Erased) -> None:
    holding = holders(store, {sha256 for _, sha256 in removed})
    addresses = pages.addresses(store) if holding else {}
    held_at = (addresses.get(page_id, "") for page_id in holding)
    for url in {url.partition("#")[0] for url in held_at if "#" in url}:
        if file_id := pages.id_of(store, url):
            _erase_from_file(store, file_id, url)
    for page_id, held in holding.items():
        url = addresses.get(page_id, "")
        if banned := {h for h in held if is_web_url(url) and (host_of(url), h) in removed}:
            remains = erase_versions(store, page_id, url, banned)
            (erased.trimmed if remains else erased.pages).append(url)
    hosts = {host for host, _ in removed}
    for change in pending_changes.every(store):
        new = host_of(change.url) in hosts and pending_changes.new_version(store, change)
        if new and any((host_of(new.url), page.sha256) in removed for page in (new, *new.parts)):
            pending_changes.drop(store, change.url)
            store.mark_purge_due()


def _erase_from_file(store: Store, page_id: int, url: str) -> None:
    """A removed part is also in its file's originals, and in any version of it as one text."""
    works = parts.removed_works(store, url)

    def is_whole(version: Version | StoredPage) -> bool:
        return not parts.listed(url, version.details) and parts.has_work(version.text, works)

    def is_tainted(version: Version | StoredPage) -> bool:
        return parts.lists_removed_part(store, url, version.details)

    with store.write():
        if (current := pages.by_id(store, page_id)) and is_whole(current):
            _split(store, current)
        earlier = list(versions.earlier(store, page_id, url, ignore_damage, with_originals=True))
        whole = {
            version.sha256 for version in versions.every(store, page_id, url) if is_whole(version)
        }
        if whole or any(version.original and is_tainted(version) for version in earlier):
            erase_versions(store, page_id, url, whole)
        if not ((current := pages.by_id(store, page_id)) and is_tainted(current)):
            return
        if pages.original(store, page_id, ignore_damage):
            saving.write_original(store, page_id, None, None)
            store.mark_purge_due()


def _drop_unread_copies(store: Store, url: str) -> None:
    """What the crawler has fetched of a file and not yet stored. It is fetched again."""
    with store.write():
        record = urls.find(store, url)
        if record and scans.has(store, record.id):
            scans.drop(store, record.id)
            urls.queue_whole(store, url)
            store.mark_purge_due()
        change = pending_changes.find(store, url)
        if change and (new := pending_changes.new_version(store, change)) and new.original:
            pending_changes.drop(store, url)
            store.mark_purge_due()


def _split(store: Store, whole: StoredPage) -> None:
    """A backup may hold a volume from before it was split. Its other works are to stay."""
    details, hidden = Details.decode(whole.details), pages.hidden_verdict(store, whole.url)
    volume = Extracted(
        title=whole.title,
        text=whole.text,
        date=whole.date,
        language=detect_language(whole.text),
        fields=dict(details.fields),
        places=tuple(details.listed),
    )
    volume.parts = split_volume(volume)
    page = pack_page(Page.from_extracted(whole.url, volume, whole.fetched_at))
    saving.save(store, page._replace(noarchive=whole.noarchive), whole.source)
    if hidden:
        saving.hide(store, whole.url, hidden)


def _note_erasure(store: Store, page_id: int) -> None:
    store.db.execute("INSERT OR REPLACE INTO erased VALUES (?, ?)", (page_id, store.mark_change()))
    store.mark_purge_due()


def erase_page(store: Store, page_id: int) -> None:
    """With every version of it."""
    with store.write() as db:
        for moved in (page_id, *(former for former, _ in moves.former_pages(store, page_id))):
            moves.unlink(store, moved)
        near_duplicates.forget(db, page_id)
        db.execute("DELETE FROM pages WHERE id = ?", (page_id,))
        _note_erasure(store, page_id)


def erase_versions(store: Store, page_id: int, url: str, hashes: Collection[str]) -> bool:
    """Erase a page's versions with these texts, and its damaged ones. Returns whether any is left.

    If the current one goes, the last of the rest takes its place, hidden: the site has not shown
    that text since.
    """
    with store.write() as db:
        earlier = versions.earlier(store, page_id, url, ignore_damage, with_originals=True)
        kept = [
            v._replace(original=None) if parts.lists_removed_part(store, url, v.details) else v
            for v in earlier
            if v.sha256 not in hashes
        ]
        current = pages.by_id(store, page_id)
        if current is None or current.sha256 in hashes:
            if not kept:
                erase_page(store, page_id)
                return False
            last = kept.pop()
            saving.write_current(store, page_id, last.packed(url), last.source)
            if not (current and current.hidden):
                saving.hide(store, url, Verdict(Outcome.WITHDRAWN))
            urls.queue_whole(store, url)
        db.execute("DELETE FROM versions WHERE page = ?", (page_id,))
        appender = versions.Appender(store, page_id)
        for version in kept:
            appender.add(version)
        # The index withholds it, and the page that it has become, until both are published again.
        for touched in filter(None, (page_id, moves.moved_to(store, page_id))):
            db.execute("UPDATE pages SET change = ? WHERE id = ?", (store.mark_change(), touched))
            _note_erasure(store, touched)
        return True
