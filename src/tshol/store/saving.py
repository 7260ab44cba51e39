"""Writing pages. A new version never destroys an earlier one; only `erasure` does."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from tshol.clock import timestamp
from tshol.files.zstd_blocks import pack, unpack_text
from tshol.store import moves, near_duplicates, pages, removals, versions
from tshol.store.checksums import page_checksum, row_checksum
from tshol.store.database import Store
from tshol.store.extraction import parts, templates
from tshol.store.near_duplicates import is_same_article
from tshol.store.outcomes import Outcome, Verdict
from tshol.store.page_types import PackedPage, Source, StoredPage, Version, reads_the_same
from tshol.store.pages import ignore_damage

_COLUMNS = (
    "url, title, date, language, fetched_at, sha256, noarchive, sketch, source, change,"
    " checksum, copy_group"
)
_INSERT = f"INSERT INTO pages ({_COLUMNS}, first_stored_at) VALUES ({'?, ' * 11}0, ?)"
_UPDATE = f"UPDATE pages SET ({_COLUMNS}) = ({'?, ' * 11}0) WHERE id = ?"


class Saved(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    REMOVED = "removed"
    """The operator removed this URL, its site or this text, so nothing was stored."""


def _is_refused(store: Store, page: PackedPage) -> bool:
    if not removals.are_any(store):
        return False
    if parts.is_refused(store, page.url, page.sha256):
        return True
    works = parts.removed_works(store, page.url)
    if not works or parts.listed(page.url, page.details):
        return False
    return parts.has_work(unpack_text(page.text), works)


def _without_removed_parts(store: Store, page: PackedPage) -> PackedPage:
    if parts.lists_removed_part(store, page.url, page.details):
        return page._replace(content_type=None, body=None)
    return page


def _parts_of(file: PackedPage) -> Iterator[PackedPage]:
    return (part._replace(noarchive=max(part.noarchive, file.noarchive)) for part in file.parts)


def save_with_parts(store: Store, page: PackedPage, source: str) -> list[Saved]:
    """As `save`. Returns what became of the page, and then of each of its parts."""
    with store.write():
        if _is_refused(store, page):
            return [Saved.REMOVED] * (1 + len(page.parts))
        page_id = pages.id_of(store, page.url)
        before = parts.listed(page.url, pages.details(store, page.url)) if page_id else {}
        saved = [_save(store, page_id, _without_removed_parts(store, page), source)]
        if saved[0] is Saved.REMOVED:
            return saved
        for part in _parts_of(page):
            if source != Source.REVERT and _stays_reverted(store, part, before.get(part.url)):
                saved.append(Saved.UNCHANGED)
            else:
                saved.append(save(store, part, source))
        for lost in before.keys() - parts.listed(page.url, page.details).keys():
            hide(store, lost, Verdict(Outcome.GONE))
        return saved


def _stays_reverted(store: Store, part: PackedPage, hash_before: str | None) -> bool:
    """The operator has gone back from this very text."""
    stored = pages.find(store, part.url) if part.sha256 == hash_before else None
    if stored is None or stored.hidden:
        return False
    return stored.source == Source.REVERT and stored.noarchive >= part.noarchive


def save(store: Store, page: PackedPage, source: str = Source.IMPORT) -> Saved:
    """Make this the page's current version, and searchable.

    A version that reads the same as the current one keeps its `fetched_at`, the time at which
    that content was first seen. Its parts are saved too, and those that it has lost are hidden.
    """
    own, *others = save_with_parts(store, page, source)
    has_news = Saved.ADDED in others or Saved.CHANGED in others
    return Saved.CHANGED if own is Saved.UNCHANGED and has_news else own


def _save(store: Store, page_id: int | None, page: PackedPage, source: str) -> Saved:
    for outdated in templates.learn(store, page):
        _trim(store, *outdated)
    whole, page = page, templates.without_template(store, page)
    if page is not whole and _is_refused(store, page):
        return Saved.REMOVED
    if page_id is None:
        write_current(store, None, page, source)
        return Saved.ADDED
    stored = pages.by_id(store, page_id)
    if stored and reads_the_same(stored, page):
        return _confirm(store, stored, page, source)
    if stored:
        replaced = Version.of(stored, stored.source, pages.original(store, page_id))
        versions.Appender(store, page_id).add(replaced, page.original)
        _leave_moved_versions(store, stored, page)
    elif page.sha256 != pages.recorded_hash(store, page_id):
        versions.set_aside_damaged(store, page_id)
    elif page.body is None:
        page = with_stored_original(store, page_id, page)
    _show(store, page_id)
    write_current(store, page_id, page, source)
    return Saved.CHANGED


def _trim(store: Store, page_id: int, lines: set[int]) -> None:
    """Take the site's template out of a page. Its text may be cited, so it stays as a version."""
    if stored := pages.by_id(store, page_id):
        whole = Version.of(stored, stored.source, pages.original(store, page_id))
        versions.Appender(store, page_id).add(whole, whole.original)
        page = whole.packed(stored.url)._replace(doubts=templates.doubts_of(store, page_id))
        write_current(store, page_id, templates.trimmed(page, lines), stored.source)


def _leave_moved_versions(store: Store, stored: StoredPage, page: PackedPage) -> None:
    """If the address of a moved page is reused, the moved article's texts stay tied to it."""
    new = moves.moved_to(store, stored.id)
    if new and not is_same_article(text := stored.text, unpack_text(page.text)):
        earlier = versions.earlier(store, stored.id, stored.url, ignore_damage)
        moved = {version.sha256 for version in earlier if is_same_article(version.text, text)}
        moves.link_versions(store, stored.id, moved, new)


def with_stored_original(store: Store, page_id: int, page: PackedPage) -> PackedPage:
    """For mending a damaged text from a copy that has no original."""
    kept = pages.original(store, page_id, ignore_damage)
    return page._replace(content_type=kept.content_type, body=pack(kept.body)) if kept else page


def _confirm(store: Store, stored: StoredPage, page: PackedPage, source: str) -> Saved:
    if page.doubts:
        templates.forget_doubts(store, stored.id)
        templates.note_doubts(store, stored.id, page)
    if source not in (Source.IMPORT, stored.source):
        store.db.execute("UPDATE pages SET source = ? WHERE id = ?", (source, stored.id))
    if page.body is not None and not pages.original(store, stored.id, ignore_damage):
        write_original(store, stored.id, page.content_type, page.body)
    if not stored.hidden:
        return Saved.UNCHANGED
    _show(store, stored.id)
    return Saved.CHANGED


def show_unremoved(store: Store) -> list[str]:
    """Bring back the pages that are hidden for a removal which has been lifted."""
    with store.write():
        hidden = pages.hidden_as_removed(store)
        lifted = {i: url for i, url in hidden.items() if not removals.is_removed(store, url)}
        for page_id in lifted:
            _show(store, page_id)
    return list(lifted.values())


def _show(store: Store, page_id: int) -> None:
    moves.unlink(store, page_id)
    store.db.execute(
        "UPDATE pages SET hidden = NULL, hidden_reason = NULL, hidden_detail = NULL,"
        " hidden_at = NULL, change = ? WHERE id = ?",
        (store.mark_change(), page_id),
    )


def add_if_plain(store: Store, batch: Sequence[PackedPage], source: str) -> bool:
    """As `save` for each, if all are new and none needs more than writing. Else it saves none.

    Their URLs must differ. Each step is taken for all in turn, which is much the quicker.
    """
    with store.write():
        if any(page.parts or page.doubts for page in batch) or removals.are_any(store):
            return False
        if any(pages.id_of(store, page.url) for page in batch):
            return False
        _write_current(store, [(None, page) for page in batch], source)
        return True


def write_current(store: Store, page_id: int | None, page: PackedPage, source: str) -> None:
    """Inside `write`. What the page held is overwritten, so the caller sees to that first."""
    _write_current(store, [(page_id, page)], source)


def _write_current(
    store: Store, batch: Sequence[tuple[int | None, PackedPage]], source: str
) -> None:
    db, change, now = store.db, store.mark_change(), timestamp()
    written, texts = [], []
    for page_id, page in batch:
        details = pack(page.details.encode()) if page.details else None
        values = (*page[:8], source, change, page_checksum(page[:7], page.text, details))
        if page_id is None:
            page_id = db.execute(_INSERT, (*values, now)).lastrowid or 0
        else:
            near_duplicates.forget(db, page_id)
            templates.forget_doubts(store, page_id)
            db.execute(_UPDATE, (*values, page_id))
            write_original(store, page_id, None, None)
        written.append((page_id, page))
        texts.append((page_id, page.text, details))
    db.executemany("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", texts)
    for page_id, page in written:
        if page.body is not None:
            write_original(store, page_id, page.content_type, page.body)
        templates.note_doubts(store, page_id, page)
        near_duplicates.join_group(db, page_id, page.sketch, change)


def write_original(
    store: Store, page_id: int, content_type: str | None, packed: bytes | None
) -> None:
    """With None, the page has none."""
    checksum = None
    if packed is None:
        store.db.execute("DELETE FROM originals WHERE page = ?", (page_id,))
    else:
        row = (page_id, content_type, packed)
        store.db.execute("INSERT OR REPLACE INTO originals VALUES (?, ?, ?)", row)
        checksum = row_checksum(row[:2], packed)
    store.db.execute("UPDATE pages SET original_checksum = ? WHERE id = ?", (checksum, page_id))


def save_earlier(store: Store, page: PackedPage) -> Saved:
    """Keep an imported version of a stored page, without making it the current one."""
    with store.write():
        page_id = pages.id_of(store, page.url)
        if page_id is None or _is_refused(store, page):
            return Saved.REMOVED
        for part in _parts_of(page):
            if pages.id_of(store, part.url):
                save_earlier(store, part)
            elif save(store, part) is Saved.ADDED:
                hide(store, part.url, Verdict(Outcome.GONE))
        page, current = _without_removed_parts(store, page), pages.by_id(store, page_id)
        if current and reads_the_same(current, page) and page.fetched_at >= current.fetched_at:
            return Saved.UNCHANGED
        if page.sha256 in versions.hashes(store, page_id):
            # It is news only if it shows that the page went back to this text for a time.
            then = versions.last_fetched_by(store, page_id, page.fetched_at)
            is_undated = current and page.fetched_at >= current.fetched_at
            if is_undated or (then and reads_the_same(then, page)):
                return Saved.UNCHANGED
        versions.Appender(store, page_id).add(Version.of(page, Source.IMPORT, page.original))
        return Saved.ADDED


def hide(store: Store, url: str, verdict: Verdict) -> bool:
    """Take a page out of results, snapshots and export, until it is saved again.

    Its text stays in the store. Its parts go with it. Returns whether anything changed.
    """
    with store.write() as db:
        if pages.id_of(store, url) is None or pages.hidden_verdict(store, url) == verdict:
            return False
        db.execute(
            "UPDATE pages SET hidden = ?, hidden_reason = ?, hidden_detail = ?, change = ?,"
            " hidden_at = coalesce(hidden_at, ?) WHERE url = ?",
            (*verdict, store.mark_change(), timestamp(), url),
        )
        for part in parts.listed(url, pages.details(store, url)):
            hide(store, part, verdict)
        return True
