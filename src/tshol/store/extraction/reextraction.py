"""How far the stored pages have been read again since the extractor last changed."""

from tshol.store.database import Store
from tshol.store.migrations import REEXTRACT_BELOW

_DUE = "FROM originals WHERE page < ?"


def _bound(store: Store) -> int:
    bound = store.fact(REEXTRACT_BELOW)
    return bound if type(bound) is int else 1 << 62


def count_due(store: Store) -> int:
    return int(store.db.execute(f"SELECT count(*) {_DUE}", (_bound(store),)).fetchone()[0])


def next_due(store: Store, limit: int) -> list[int]:
    """The newest first, so that pages which are stored meanwhile never become due."""
    query = f"SELECT page {_DUE} ORDER BY page DESC LIMIT ?"
    return [page for (page,) in store.db.execute(query, (_bound(store), limit))]


def mark_done_from(store: Store, page_id: int) -> None:
    """With 0, nothing is due."""
    with store.write():
        if page_id < _bound(store):
            store.set_fact(REEXTRACT_BELOW, page_id)
