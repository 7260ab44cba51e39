"""Figures and samples over all searchable pages."""

from tshol.store.database import Store

_STORED_SECONDS = "CAST(strftime('%s', first_stored_at) AS INTEGER)"


def first_stored_at(store: Store) -> int | None:
    """When the first of them was stored, in seconds since 1970."""
    query = f"SELECT min({_STORED_SECONDS}) FROM pages WHERE hidden IS NULL"
    (seconds,) = store.db.execute(query).fetchone()
    return None if seconds is None else int(seconds)


def count_by_time_stored(store: Store, start: int, seconds: int, steps: int) -> dict[int, int]:
    """How many were first stored in each of so many equal steps of a period."""
    return dict(
        store.db.execute(
            f"SELECT min(({_STORED_SECONDS} - ?1) * ?2 / ?3, ?2 - 1), count(*) FROM pages"
            " WHERE hidden IS NULL GROUP BY 1",
            (start, steps, seconds),
        )
    )


def sample_ids(store: Store, limit: int) -> list[int]:
    """One of each group of near-duplicates, in a fixed order of which any start is a sample."""
    rows = store.db.execute(
        "SELECT min(id) AS first FROM pages WHERE hidden IS NULL"
        " GROUP BY iif(copy_group, copy_group, 'page ' || id)"
        " ORDER BY first * 2654435761 % 4294967296 LIMIT ?",
        (limit,),
    )
    return [page_id for (page_id,) in rows]
