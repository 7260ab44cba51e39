"""The IP ranges of a named region, from a database that the operator supplies."""

from collections.abc import Iterator
from pathlib import Path

import maxminddb

from tshol.crawl.admin.qqwry import read_qqwry
from tshol.crawl.net.ip_filter import Span
from tshol.errors import TsholError

MAX_BYTES = 1_000_000_000
_MAXMIND_MARK = b"\xab\xcd\xefMaxMind.com"
_PLACES = ("continent", "country", "subdivisions", "city", "region", "province", "state1")


def region_spans(database: Path, region: str) -> list[Span]:
    """Neighbouring ranges are joined. Raises TsholError if the region has none."""
    if database.stat().st_size > MAX_BYTES:
        raise TsholError(f"{database} is larger than 1 GB, which no IP database is.")
    data, wanted = database.read_bytes(), region.strip().casefold()
    if not wanted:
        raise TsholError("Name a region, such as 西藏 or Bhutan.")
    if _MAXMIND_MARK in data[-131_072:]:
        found = _from_maxmind(database, wanted)
    else:
        rows = read_qqwry(data, str(database))
        found = ((first, last) for first, last, label in rows if wanted in label.casefold())
    spans: list[Span] = []
    for first, last in found:
        if spans and spans[-1][1].version == first.version and int(spans[-1][1]) + 1 == int(first):
            spans[-1] = (spans[-1][0], last)
        else:
            spans.append((first, last))
    if not spans:
        raise TsholError(f"{database} has no region called {region!r}.")
    return spans


def _names(place: object) -> Iterator[str]:
    """A place's names in every language, and its codes."""
    if isinstance(place, str):
        yield place.casefold()
    elif isinstance(place, dict | list):
        for part in place.values() if isinstance(place, dict) else place:
            yield from _names(part)


def _from_maxmind(database: Path, wanted: str) -> Iterator[Span]:
    def is_wanted(name: str) -> bool:
        # "Tibet" finds "Tibet Autonomous Region", and 西藏 finds 西藏自治区.
        return name == wanted or name.startswith(f"{wanted} " if wanted.isascii() else wanted)

    try:
        with maxminddb.open_database(database) as reader:
            for network, record in reader:
                if not isinstance(record, dict):
                    continue
                places = [value for key, value in record.items() if key.startswith(_PLACES)]
                if any(map(is_wanted, _names(places))):
                    yield network[0], network[-1]
    except (maxminddb.InvalidDatabaseError, ValueError, TypeError) as error:
        raise TsholError(f"{database} is a damaged MaxMind database: {error}") from None
