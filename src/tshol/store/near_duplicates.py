"""Grouping near-duplicate pages, by the clauses that they share.

A page's sketch is the smallest hashes of its clauses (a bottom-k MinHash). Reposts keep
whole clauses, and there are ten times fewer clauses than syllables to hash.
"""

import sqlite3
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from zlib import crc32

from zstandard import ZstdError

from tshol.files.zstd_blocks import unpack_text
from tshol.text.clauses import CLAUSE_END, distinct_clauses

SKETCH_SIZE = 48
KEYS_PER_PAGE = 4
CANDIDATES_PER_KEY = 4
MINIMUM_SIMILARITY = 0.75
_CHARACTERS_AT_ONCE = 1_000_000


def sketch(title: str, text: str) -> bytes:
    # The title counts as a clause: it alone tells apart short pages with a stock text.
    hashes = [crc32(title.encode())] if title else []
    start = 0
    while start < len(text):
        cut = CLAUSE_END.search(text, start + _CHARACTERS_AT_ONCE)
        end = cut.end() if cut else len(text)
        clauses = distinct_clauses(text[start:end])
        hashes = sorted({*hashes, *map(crc32, map(str.encode, clauses))})[:SKETCH_SIZE]
        start = end
    return struct.pack(f"<{len(hashes)}I", *hashes)


def _hashes(packed: bytes, most: int = SKETCH_SIZE) -> tuple[int, ...]:
    """Takes a damaged sketch too, which then only groups badly."""
    if type(packed) is not bytes:
        return ()
    return struct.unpack_from(f"<{min(len(packed) // 4, most)}I", packed)


def _keys(packed: bytes) -> list[int]:
    """Each key joins two hashes, so that one stock clause does not make pages candidates."""
    pairs = pairwise((*_hashes(packed, KEYS_PER_PAGE + 1), 0)[: KEYS_PER_PAGE + 1])
    return [first << 31 ^ second for first, second in pairs]


def are_near_duplicates(one: bytes, other: bytes) -> bool:
    """Of two sketches."""
    ours, theirs = _hashes(one), _hashes(other)
    shared = set(ours).intersection(theirs)
    if not shared or len(shared) < MINIMUM_SIMILARITY * len(ours):
        return False
    smallest = sorted({*ours, *theirs})[:SKETCH_SIZE]
    return len(shared.intersection(smallest)) / len(smallest) >= MINIMUM_SIMILARITY


def is_edit(old: str, new: str) -> bool:
    """Whether a new text keeps much of the old one, so that it cannot be an error page."""
    before = distinct_clauses(old)
    kept = before & distinct_clauses(new)
    return 2 * sum(map(len, kept)) >= sum(map(len, before))


def is_same_article(one: str, other: str) -> bool:
    """Whether each text is an edit of the other."""
    return one == other or (is_edit(one, other) and is_edit(other, one))


@cache
def _insertion(keys: int) -> str:
    rows = ", ".join(f"(?{number + 2}, ?1)" for number in range(keys))
    return f"INSERT OR IGNORE INTO sketch_keys VALUES {rows}"


@cache
def _candidates_query(keys: int) -> str:
    """One statement for all the keys, as most find nothing and cost less than the call."""
    return " UNION ALL ".join(
        "SELECT * FROM (SELECT id, copy_group, sketch FROM sketch_keys JOIN pages ON id = page"
        f" WHERE key = ?{number + 2} ORDER BY page DESC LIMIT ?1)"
        for number in range(keys)
    )


def _remember(db: sqlite3.Connection, page_id: int, packed: bytes) -> None:
    if keys := _keys(packed):
        db.execute(_insertion(len(keys)), (page_id, *keys))


def forget(db: sqlite3.Connection, page_id: int) -> None:
    """Call it before the page's sketch changes."""
    (packed,) = db.execute("SELECT sketch FROM pages WHERE id = ?", (page_id,)).fetchone()
    rows = [(key, page_id) for key in _keys(packed)]
    db.executemany("DELETE FROM sketch_keys WHERE key = ? AND page = ?", rows)


def similar(
    db: sqlite3.Connection, packed: bytes, candidates: int = CANDIDATES_PER_KEY
) -> Iterator[tuple[int, int]]:
    """The id and group of stored near-duplicates."""
    if keys := _keys(packed):
        found = db.execute(_candidates_query(len(keys)), (candidates, *keys))
        for other, group, other_sketch in dict.fromkeys(found):
            if are_near_duplicates(packed, other_sketch):
                yield other, group


def group_members(db: sqlite3.Connection, page_ids: Iterable[int]) -> set[int]:
    """Of the groups that these pages are in."""
    query = "SELECT copy_group FROM pages WHERE id = ?"
    groups = {group for page_id in page_ids for (group,) in db.execute(query, (page_id,))}
    query = "SELECT id FROM pages WHERE copy_group = ? AND copy_group != 0"
    return {member for group in groups for (member,) in db.execute(query, (group,))}


def join_group(db: sqlite3.Connection, page_id: int, packed: bytes, change: int) -> None:
    """Put a page that is in no group into that of a stored near-duplicate, if there is one."""
    for other, group in similar(db, packed):
        members = [page_id]
        if not group:
            # A fresh number, since a page that is rewritten leaves its group behind.
            db.execute(
                "INSERT INTO facts VALUES ('copy_groups', 1)"
                " ON CONFLICT (name) DO UPDATE SET value = value + 1"
            )
            (group,) = db.execute("SELECT value FROM facts WHERE name = 'copy_groups'").fetchone()
            members.append(other)
        rows = [(group, change, member) for member in members]
        db.executemany("UPDATE pages SET copy_group = ?, change = ? WHERE id = ?", rows)
        break
    _remember(db, page_id, packed)


def remake_sketches(db: sqlite3.Connection) -> None:
    """For a migration, after the sketch has changed. Pages stay in their groups."""
    rows = db.execute("SELECT id, title, text, sketch FROM pages JOIN texts ON page = id")
    for page_id, title, text, old in rows:
        # One damaged text must not keep the whole store from opening.
        with suppress(ZstdError, UnicodeError, TypeError, MemoryError):
            if (new := sketch(title, unpack_text(text))) != old:
                forget(db, page_id)
                db.execute("UPDATE pages SET sketch = ? WHERE id = ?", (new, page_id))
                _remember(db, page_id, new)
