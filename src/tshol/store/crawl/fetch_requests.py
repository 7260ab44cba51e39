"""URLs that the operator wants read now. Whoever holds the crawl lock reads and drops them."""

from tshol.store.database import Store


def add(store: Store, url: str) -> None:
    with store.write() as db:
        db.execute("INSERT OR IGNORE INTO fetch_requests VALUES (?)", (url,))


def waiting(store: Store) -> list[str]:
    return [url for (url,) in store.db.execute("SELECT url FROM fetch_requests")]


def drop(store: Store, url: str) -> None:
    with store.write() as db:
        db.execute("DELETE FROM fetch_requests WHERE url = ?", (url,))
