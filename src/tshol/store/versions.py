"""A page's earlier versions.

They form chains of up to CHAIN_LENGTH. The first of a chain is whole, and each later one is a delta
against the one before. So a version is quick to reach, damage spreads no further than the end of
its chain, and no earlier text depends on the current one.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from tshol.files.version_deltas import Content, pack_delta, unpack_delta
from tshol.store import moves, pages
from tshol.store.checksums import row_checksum
from tshol.store.database import Store
from tshol.store.page_types import Original, Source, Version
from tshol.store.pages import Damage, OnDamage, ignore_damage, log_damage

CHAIN_LENGTH = 64
_BY_HASH = b"="
"""Starts an original that is only named, as a later version was extracted from the same bytes."""
_NO_END = 1 << 62


class Row(NamedTuple):
    page: int
    number: int
    sha256: bytes
    fetched_at: str
    noarchive: int
    source: str
    checksum: int | None
    content: bytes
    original: bytes | None

    def expected_checksum(self) -> int:
        if type(self.sha256) is not bytes:
            return -1
        values = (self.page, self.number, self.sha256.hex(), *self[3:6], self.original is None)
        return row_checksum(values, self.content)


def _stored_rows(store: Store, page_id: int, chain: int | None = None) -> Iterator[Row | None]:
    """Of one chain or all, as they were stored. None stands for damage."""
    first = (chain or 0) * CHAIN_LENGTH
    end = _NO_END if chain is None else first + CHAIN_LENGTH
    try:
        found = store.db.execute(
            f"SELECT {', '.join(Row._fields)} FROM versions"
            " WHERE page = ? AND number >= ? AND number < ? ORDER BY number",
            (page_id, first, end),
        )
        for row in map(Row._make, found):
            yield row if row.checksum == row.expected_checksum() else None
    except sqlite3.DatabaseError:
        yield None


def rows(store: Store, page_id: int, chain: int) -> Iterator[Row | None]:
    """For the index: any version that readers may not open is marked `noarchive`."""
    closed = moves.closed_versions(store, page_id)
    for row in _stored_rows(store, page_id, chain):
        yield row._replace(noarchive=1) if row and row.sha256.hex() in closed else row


class _Decoder:
    """Takes rows in order, and holds the bases of the next one."""

    def __init__(self) -> None:
        self.content = self.original = b""

    def text(self, row: Row) -> Version:
        if row.number % CHAIN_LENGTH == 0:
            self.content = self.original = b""
        self.content = unpack_delta(row.content, self.content)
        about = (row.fetched_at, row.sha256.hex(), row.noarchive, row.source)
        return Version(*Content.decode(self.content), *about)

    def original_base(self, text: str) -> bytes:
        """With the text, so that a new line is paid for once."""
        return self.original + text.encode()

    def stored_original(self, row: Row, text: str) -> Original | None:
        if type(row.original) is not bytes or row.original.startswith(_BY_HASH):
            return None
        self.original = unpack_delta(row.original, self.original_base(text))
        content_type, _, body = self.original.partition(b"\0")
        return Original(content_type.decode(), body)


def _encoded(original: Original) -> bytes:
    return original.content_type.replace("\0", " ").encode() + b"\0" + original.body


def _name(original: Original) -> bytes:
    return _BY_HASH + hashlib.sha256(_encoded(original)).digest()


def _decoded(
    store: Store, page_id: int, chain: int | None, with_originals: bool
) -> Iterator[tuple[Row, Version] | None]:
    decoder = _Decoder()
    for row in _stored_rows(store, page_id, chain):
        found = None
        try:
            if row:
                found = row, decoder.text(row)
                if with_originals:
                    original = decoder.stored_original(row, found[1].text)
                    found = row, found[1]._replace(original=original)
        except ValueError:
            pass
        yield found


def _named_original(store: Store, page_id: int, name: bytes) -> Original | None:
    current = pages.original(store, page_id, ignore_damage)
    if current and _name(current) == name:
        return current
    stored = (found[1].original for found in _decoded(store, page_id, None, True) if found)
    return next((original for original in stored if original and _name(original) == name), None)


def earlier(
    store: Store,
    page_id: int,
    url: str,
    on_damage: OnDamage = log_damage,
    *,
    with_originals: bool = False,
) -> Iterator[Version]:
    """In the order in which they were stored. A version whose original is damaged has none."""
    for found in _decoded(store, page_id, None, with_originals):
        if found is None:
            on_damage(Damage(page_id, url, "an earlier version"))
            continue
        row, version = found
        if with_originals and row.original is not None and version.original is None:
            version = version._replace(original=_named_original(store, page_id, row.original))
            if version.original is None:
                on_damage(Damage(page_id, url, "an earlier version's original file"))
        yield version


def every(store: Store, page_id: int, url: str) -> Iterator[Version]:
    """Those that are sound, without their originals. The current one is last."""
    yield from earlier(store, page_id, url, ignore_damage)
    if page := pages.by_id(store, page_id):
        yield Version.of(page, page.source, None)


def _latest(store: Store, page_id: int, condition: str, *values: str) -> Version | None:
    row = store.db.execute(
        f"SELECT number FROM versions WHERE page = ? AND {condition} LIMIT 1", (page_id, *values)
    ).fetchone()
    chain = filter(None, _decoded(store, page_id, row[0] // CHAIN_LENGTH, False)) if row else ()
    return next((version for found, version in chain if found.number == row[0]), None)


def last_crawled(store: Store, page_id: int) -> Version | None:
    return _latest(store, page_id, "source = ? ORDER BY number DESC", Source.CRAWL)


def last_fetched_by(store: Store, page_id: int, moment: str) -> Version | None:
    return _latest(store, page_id, "fetched_at <= ? ORDER BY fetched_at DESC, number DESC", moment)


def hashes(store: Store, page_id: int) -> set[str]:
    """Of damaged versions too."""
    found = store.db.execute("SELECT lower(hex(sha256)) FROM versions WHERE page = ?", (page_id,))
    return {sha256 for (sha256,) in found}


def count(store: Store, page_id: int) -> int:
    query = "SELECT count(*) FROM versions WHERE page = ?"
    return int(store.db.execute(query, (page_id,)).fetchone()[0])


def chains(store: Store, since: int | None) -> list[tuple[int, int]]:
    """The page and number of each chain that may differ after a change; with None, of all."""
    select = f"SELECT DISTINCT page, number / {CHAIN_LENGTH} FROM versions"
    if since is None:
        return store.db.execute(select).fetchall()
    return store.db.execute(
        f"{select} WHERE change > ?1 OR page IN (SELECT page FROM moved_versions AS moved"
        " JOIN pages ON id = moved.moved_to WHERE pages.change > ?1)",
        (since,),
    ).fetchall()


def _next_number(store: Store, page_id: int) -> int:
    query = "SELECT coalesce(max(number) + 1, 0) FROM versions WHERE page = ?"
    return int(store.db.execute(query, (page_id,)).fetchone()[0])


def _start_of_next_chain(number: int) -> int:
    return number + -number % CHAIN_LENGTH


class Appender:
    """Adds versions of one page, inside one transaction."""

    def __init__(self, store: Store, page_id: int) -> None:
        self._store, self._page, self._decoder = store, page_id, _Decoder()
        self._number = _next_number(store, page_id)
        try:
            for row in _stored_rows(store, page_id, self._number // CHAIN_LENGTH):
                if row is None:
                    raise ValueError
                self._decoder.stored_original(row, self._decoder.text(row).text)
        except ValueError:
            # Nothing new may depend on a damaged version.
            self._number = _start_of_next_chain(self._number)

    def add(self, version: Version, kept_original: Original | None = None) -> None:
        """`kept_original` is one that stays in the store, and so need not be stored again."""
        bases = self._decoder
        if self._number % CHAIN_LENGTH == 0:
            bases.content = bases.original = b""
        content = Content(*version[:5]).encode()
        delta, bases.content = pack_delta(content, bases.content), content
        original = None
        if version.original and version.original == kept_original:
            original = _name(version.original)
        elif version.original:
            encoded = _encoded(version.original)
            original = pack_delta(encoded, bases.original_base(version.text))
            bases.original = encoded
        about = (version.fetched_at, int(version.noarchive), str(version.source))
        sha256 = bytes.fromhex(version.sha256)
        row = Row(self._page, self._number, sha256, *about, None, delta, original)
        self._store.db.execute(
            f"INSERT INTO versions ({', '.join(Row._fields)}, change) VALUES (?{', ?' * 9})",
            (*row._replace(checksum=row.expected_checksum()), self._store.mark_change()),
        )
        self._number += 1


def set_aside_damaged(store: Store, page_id: int) -> None:
    """Keep the bytes of a damaged current version, which a person may yet get something from."""
    store.db.execute(
        "INSERT INTO versions SELECT id, ?, x'', '', 1, '', ?, NULL, coalesce(text, x''), body"
        " FROM pages LEFT JOIN texts ON texts.page = id LEFT JOIN originals ON originals.page = id"
        " WHERE id = ?",
        (_next_number(store, page_id), store.mark_change(), page_id),
    )
