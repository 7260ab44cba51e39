"""The IP ranges of a named region, from a database that the operator supplies."""

import logging
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import maxminddb
import orjson

from tshol.crawl.admin.places import Level, Place, Region, division, label_of, read_place
from tshol.crawl.admin.qqwry import read_qqwry
from tshol.crawl.net.ip_filter import Span
from tshol.errors import TsholError

logger = logging.getLogger(__name__)

MAX_BYTES = 1_000_000_000
_MAXMIND_MARK = b"\xab\xcd\xefMaxMind.com"
_LEVELS = {
    "continent": Level.CONTINENT,
    "country": Level.COUNTRY,
    **dict.fromkeys(("subdivisions", "region", "province", "state"), Level.PROVINCE),
    "city": Level.CITY,
}
"""By how a record's key starts. `registered_country` is the owner's, and not among them."""
_MOST_NAMED = 6


def region_spans(database: Path, region: str) -> list[Span]:
    """Neighbouring ranges are joined. Raises TsholError if the region has none."""
    if database.stat().st_size > MAX_BYTES:
        raise TsholError(f"{database} is larger than 1 GB, which no IP database is.")
    data, wanted = database.read_bytes(), Region(region)
    if not region.strip():
        raise TsholError("Name a region, such as 西藏 or Bhutan.")
    is_maxmind = _MAXMIND_MARK in data[-131_072:]

    @cache
    def match(described: Any) -> tuple[tuple[bool, Level], str] | None:
        """How far the place is from the likeliest meaning of the name, and what it is called."""
        place = _maxmind_place(described) if is_maxmind else read_place(described)
        whole = wanted.within(place)
        if not (found := whole or wanted.starts_a_name_in(place)):
            return None
        return (not whole, found[-1].level), label_of(found)

    rows = _read_maxmind(database) if is_maxmind else read_qqwry(data, str(database))
    matched = [(*found, (first, last)) for first, last, place in rows if (found := match(place))]
    if not matched:
        raise TsholError(f"{database} has no region called {region!r}.")
    best = min(rank for rank, _, _ in matched)
    taken = sorted({name for rank, name, _ in matched if rank == best})
    if len(taken) > 1 and best[1] > Level.CONTINENT:
        logger.warning(
            "%r takes %s%s. To take only one, write it so.",
            region,
            ", ".join(taken[:_MOST_NAMED]),
            f" and {len(taken) - _MOST_NAMED} more" if len(taken) > _MOST_NAMED else "",
        )
    return _joined(span for rank, _, span in matched if rank == best)


def _joined(found: Iterable[Span]) -> list[Span]:
    spans: list[Span] = []
    for first, last in found:
        if spans and spans[-1][1].version == first.version and int(spans[-1][1]) + 1 == int(first):
            spans[-1] = (spans[-1][0], last)
        else:
            spans.append((first, last))
    return spans


def _names(value: object) -> Iterator[str]:
    """A division's names in every language, the English one first, and its codes."""
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, dict):
        for key in sorted(value, key=lambda key: key not in ("names", "en")):
            yield from _names(value[key])


def _maxmind_place(described: bytes) -> Place:
    fields = orjson.loads(described)
    return tuple(
        division(level, names[0], names)
        for start, level in _LEVELS.items()
        for key, value in fields.items()
        if key.startswith(start)
        for part in (value if isinstance(value, list) else [value])
        if (names := list(_names(part)))
    )


def _read_maxmind(database: Path) -> Iterator[tuple[Any, Any, bytes]]:
    """Each network's first and last address, and the fields that name its place, as JSON."""
    starts = tuple(_LEVELS)
    try:
        with maxminddb.open_database(database) as reader:
            for network, record in reader:
                if isinstance(record, dict):
                    fields = {key: value for key, value in record.items() if key.startswith(starts)}
                    yield network[0], network[-1], orjson.dumps(fields, default=repr)
    except (maxminddb.InvalidDatabaseError, ValueError, TypeError) as error:
        raise TsholError(f"{database} is a damaged MaxMind database: {error}") from None
