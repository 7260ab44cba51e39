"""What the operator does with the IP registry."""

from collections.abc import Iterable
from pathlib import Path

from tshol.crawl.net.ip_filter import Span, parse_range, span_of
from tshol.errors import TsholError
from tshol.files.spreadsheets import Row, read_sheet
from tshol.settings.crawl import CrawlSettings
from tshol.store.crawl import ranges, sites
from tshol.store.crawl.ranges import RangeRecord, Use
from tshol.store.database import Store

COLUMNS = {
    "range": (
        *("ranges", "ip range", "cidr", "network", "subnet", "ip", "address", "ip address"),
        *("first", "first ip", "first address", "start", "start ip", "ip start", "from"),
        *("网段", "ip段", "ip范围", "起始ip", "开始ip"),
    ),
    "last": ("last ip", "last address", "end", "end ip", "ip end", "to", "结束ip", "终止ip"),
    "name": ("label", "region", "名称", "地区"),
    "use": ("action", "用途"),
}


def parse_ranges(words: Iterable[str]) -> list[Span]:
    """One range a word, except that FIRST - LAST may come as three."""
    return list(map(parse_range, "\n".join(words).replace("\n-\n", "-").split("\n")))


def records(spans: Iterable[Span], name: str | None, use: Use) -> list[RangeRecord]:
    """A range with no name is named after itself."""
    return [
        RangeRecord(name or f"{first}-{last}", str(first), str(last), use) for first, last in spans
    ]


def list_ranges(store: Store) -> list[RangeRecord]:
    def order(record: RangeRecord) -> tuple[str, int, int]:
        first = span_of(record)[0]
        return record.name, first.version, int(first)

    return sorted(ranges.all_ranges(store), key=order)


def remove_ranges(store: Store, settings: CrawlSettings, typed: str) -> int:
    """By name, or by the range itself. Returns how many went."""
    known = ranges.all_ranges(store)
    found = [record for record in known if record.name.lower() == typed.lower()]
    if not found and any(map(str.isdigit, typed)):
        found = [record for record in known if span_of(record) == parse_range(typed)]
    if not found:
        raise TsholError(f"There is no range {typed!r}. `tshol ranges list` shows them.")
    ended = {r.name.lower() for r in found} - {r.name.lower() for r in set(known) - set(found)}
    users = {site.url: site.options.ranges for site in sites.all_sites(store)}
    for user, names in {**users, "The setting crawl.ranges": settings.ranges}.items():
        if ended.intersection(map(str.lower, names)):
            raise TsholError(f"{user} keeps to {typed!r}. Change that first.")
    ranges.delete(store, found)
    return len(found)


def read_range_list(source: Path | bytes, name: str | None, use: Use) -> list[RangeRecord]:
    """`name` and `use` serve for the rows that give none."""
    sheet = read_sheet(source, COLUMNS)
    rows = sheet.rows
    if not sheet.has_header:
        titles = next((n for n, row in enumerate(rows) if _looks_like_an_address(row["range"])), 0)
        rows = rows[titles:]
    return [_record(row, sheet.has_header, name, use) for row in rows]


def _looks_like_an_address(cell: str) -> bool:
    return any(map(str.isdigit, cell[:4])) and (cell.count(".") >= 2 or cell.count(":") >= 2)


def _record(row: Row, has_header: bool, name: str | None, use: Use) -> RangeRecord:
    first, last, own_name, own_use = (row[column] for column in COLUMNS)
    if not has_header and last and not _looks_like_an_address(last):
        last, own_name, own_use = "", last, own_name
    try:
        span = parse_range(f"{first}-{last}" if last else first)
    except TsholError as error:
        raise row.error(str(error)) from None
    if own_use and own_use.lower() not in list(Use):
        raise row.error(f"{own_use!r} is not a use. Write one of: {', '.join(Use)}.")
    return records([span], own_name or name, Use(own_use.lower()) if own_use else use)[0]
