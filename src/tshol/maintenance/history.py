"""The operator's view of a page's versions, and putting an earlier one back."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tshol.errors import TsholError
from tshol.importing.record_fields import fetch_time
from tshol.maintenance.addresses import stored_page
from tshol.store import moves, pages, removals, saving, versions
from tshol.store.database import Store
from tshol.store.extraction import parts
from tshol.store.page_types import (
    Source,
    StoredPage,
    Version,
    VersionState,
    reads_the_same,
    text_hash,
)
from tshol.store.pages import OnDamage, log_damage
from tshol.urls.page_keys import page_key
from tshol.urls.typed import typed_url

SHORTEST_HASH = 6


@dataclass(frozen=True)
class VersionReport:
    url: str
    """The address that the page had then."""
    sha256: str
    fetched_at: str
    state: VersionState
    source: str
    title: str
    date: str | None
    characters: int
    snapshot: str | None
    """None if readers cannot open it."""


class Reverted(StrEnum):
    REVERTED = "reverted"
    UNCHANGED = "unchanged"
    HIDDEN = "hidden"
    """It is out of results, and stays so."""
    TOO_NEW = "too new"
    """It was first stored after the date, and stays as it is."""


class _Entry(NamedTuple):
    url: str
    version: Version
    state: VersionState


def _present_page(store: Store, typed: str) -> tuple[int, str]:
    page_id, url = stored_page(store, typed)
    new = moves.moved_to(store, page_id)
    return (new, pages.addresses(store)[new]) if new else (page_id, url)


def _entries(
    store: Store, page_id: int, url: str, on_damage: OnDamage, *, with_originals: bool = False
) -> Iterator[_Entry]:
    """Those from before a move too."""
    for listed in (*moves.former_pages(store, page_id), (page_id, url)):
        for version in versions.earlier(store, *listed, on_damage, with_originals=with_originals):
            yield _Entry(listed[1], version, VersionState.EARLIER)
        for page in pages.read(store, [listed], on_damage):
            state = VersionState.HIDDEN if page.hidden else VersionState.CURRENT
            original = pages.original(store, page.id, on_damage) if with_originals else None
            version = Version.of(page, page.source, original)
            yield _Entry(page.url, version, state if page.id == page_id else VersionState.EARLIER)


def list_versions(
    store: Store, typed: str, on_damage: OnDamage = log_damage
) -> list[VersionReport]:
    """By the time of fetching, with the current one last."""
    page_id, url = _present_page(store, typed)
    page = pages.by_id(store, page_id)
    has_snapshot = page and not (page.hidden or page.noarchive)
    closed = moves.closed_versions(store, page_id) - {pages.recorded_hash(store, page_id)}
    reports = [
        VersionReport(
            then,
            version.sha256,
            version.fetched_at,
            state,
            version.source,
            version.title,
            version.date,
            len(version.text),
            f"/snapshot/{page_key(url)}?version={version.sha256}"
            if has_snapshot and not (version.noarchive or version.sha256 in closed)
            else None,
        )
        for then, version, state in _entries(store, page_id, url, on_damage)
    ]
    return sorted(reports, key=lambda r: (r.state is not VersionState.EARLIER, r.fetched_at))


def _with_hash(entries: Iterable[_Entry], url: str, typed_hash: str) -> Version:
    start = typed_hash.strip().lower()
    if len(start) < SHORTEST_HASH:
        raise TsholError(f"Give at least the first {SHORTEST_HASH} characters of the hash.")
    found = {v.sha256: v for _, v, _ in entries if v.sha256.startswith(start)}
    if len(found) != 1:
        cause = "several versions" if found else "no version"
        raise TsholError(f"{url} has {cause} with the hash {start}. `tshol versions` lists them.")
    return found.popitem()[1]


def _current_first(entries: Iterable[_Entry]) -> list[_Entry]:
    """A new title keeps the hash, which then means the version before, unless that is back."""
    listed = list(entries)
    if not listed or listed[-1].version.source == Source.REVERT:
        return listed
    return sorted(listed, key=lambda entry: not reads_the_same(entry.version, listed[-1].version))


def version_text(store: Store, typed: str, typed_hash: str) -> str:
    page_id, url = _present_page(store, typed)
    return _with_hash(_entries(store, page_id, url, log_damage), url, typed_hash).text


def moment_of(typed: str) -> str:
    """In the store's form. A date alone stands for the end of that day, in UTC."""
    try:
        moment = fetch_time(typed)
    except ValueError as error:
        raise TsholError(f"The date cannot be used: {str(error).partition(': ')[2]}.") from None
    if moment is None:
        raise TsholError("Give a date, such as 2024-05-31.")
    return moment if ":" in typed else f"{moment[:10]}T23:59:59Z"


def _as_of(entries: Iterator[_Entry], moment: str) -> Version | None:
    latest = None
    for _, version, _ in entries:
        if (latest.fetched_at if latest else "") <= version.fetched_at <= moment:
            latest = version
    return latest


def _put_back(store: Store, page_id: int, url: str, version: Version, unhide: bool) -> Reverted:
    with store.write():
        current = pages.by_id(store, page_id)
        if pages.hidden_verdict(store, url) and not unhide:
            return Reverted.HIDDEN
        if current:  # The site's present wish stands.
            version = version._replace(noarchive=max(version.noarchive, current.noarchive))
        if current and not current.hidden and reads_the_same(current, version):
            return Reverted.UNCHANGED
        saving.save(store, parts.repacked(store, version, url, url), Source.REVERT)
        return Reverted.REVERTED


def revert_page(
    store: Store, typed: str, *, typed_hash: str | None, moment: str | None, unhide: bool
) -> tuple[str, Version, Reverted]:
    """The version with this hash, or else the last one fetched by a moment. Publish afterwards."""
    page_id, url = _present_page(store, typed)
    entries = _entries(store, page_id, url, log_damage, with_originals=True)
    if typed_hash:
        version: Version | None = _with_hash(_current_first(entries), url, typed_hash)
    else:
        version = _as_of(entries, moment or "")
    if version is None:
        raise TsholError(f"{url} has no version from {moment} or before.")
    return url, version, _put_back(store, page_id, url, version, unhide)


def stamp(url: str, version: StoredPage | Version) -> str:
    """Tells versions apart where a hash may not: those of a volume share their opening text."""
    return text_hash(repr((version.fetched_at, version.title, parts.hashes(url, version))))


def revert_to_stamp(store: Store, page: StoredPage, wanted: str) -> bool:
    """Returns whether it was put back. Publish afterwards."""
    for version in versions.earlier(store, page.id, page.url, log_damage, with_originals=True):
        if stamp(page.url, version) == wanted:
            return _put_back(store, page.id, page.url, version, False) is Reverted.REVERTED
    return False


def revert_site(store: Store, typed: str, moment: str, *, unhide: bool) -> Counter[Reverted]:
    """Every page at or below an address. `unhide` is for those that were hidden since then."""
    covered = removals.covered(store, "pages", start := typed_url(typed), True)
    if not covered:
        raise TsholError(f"No page is stored at or below {start}.")
    counts: Counter[Reverted] = Counter()
    for page_id, url in covered.items():
        was_hidden = "" < pages.hidden_at(store, page_id) <= moment
        if was_hidden or moves.moved_to(store, page_id):
            continue
        version = _as_of(_entries(store, page_id, url, log_damage, with_originals=True), moment)
        counts[
            _put_back(store, page_id, url, version, unhide) if version else Reverted.TOO_NEW
        ] += 1
    return counts
