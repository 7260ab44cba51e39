"""Lists of sites as spreadsheets, with each site's options beside it."""

import re
import shlex
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, fields
from importlib.resources import files
from itertools import dropwhile
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from tshol.crawl.admin import sites
from tshol.crawl.policy import scope
from tshol.errors import TsholError
from tshol.files.spreadsheets import Row, read_sheet, write_sheet
from tshol.store.crawl.ranges import RangeRecord
from tshol.store.crawl.sites import Site, SiteOptions
from tshol.store.database import Store
from tshol.urls.same_site import site_key
from tshol.urls.typed import typed_url

COLUMNS = {
    "url": (
        *("urls", "site", "sites", "website", "web site", "address", "web address", "link"),
        *(
            "domain",
            "host",
            "home page",
            "site url",
            "网址",
            "网站",
            "域名",
            "链接",
            "དྲ་གནས",
            "དྲ་ཚིགས",
        ),
    ),
    "note": ("notes", "comment", "comments", "备注"),
    "priority": ("优先级",),
    "paused": (),
    "delay": (),
    "depth": ("深度",),
    "max_pages": ("page cap",),
    "languages": (),
    "prefixes": ("prefix", "path prefix"),
    "exclude": ("excludes", "exclusions"),
    "only_domains": ("only domain",),
    "follow_domains": ("follow domain",),
    "charsets": ("charset",),
    "ranges": ("range",),
    "skip_dynamic": (),
    "encoding": (),
}
_YES = {"yes": True, "y": True, "true": True, "1": True, "x": True, "是": True}
_ANSWERS = _YES | {"no": False, "n": False, "false": False, "0": False, "否": False}
_BETWEEN_VALUES = " \t\r\n,;，；、"
_NEEDS_ESCAPE = re.compile(f"[{_BETWEEN_VALUES}'\"\\\\]")
_LIKE_AN_ADDRESS = re.compile(
    r"://|localhost|\w[.。．][a-zA-Zａ-ｚ]{2}|[0-9]\.[0-9]{1,3}\.[0-9]{1,3}\."
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[,.'\s][0-9]{3})+")


class ListedSite(NamedTuple):
    url: str
    options: SiteOptions | None
    paused: bool | None


class SiteList(NamedTuple):
    sites: list[ListedSite]
    ignored_columns: tuple[str, ...] = ()


def starter_list() -> list[ListedSite]:
    saved = (files("tshol.crawl.admin") / "starter_sites.csv").read_bytes()
    return read_site_list(saved, []).sites


def read_site_list(
    source: Path | bytes, registry: list[RangeRecord], name: str | None = None
) -> SiteList:
    sheet = read_sheet(source, COLUMNS, name=name)
    if sheet.has_header:
        return SiteList([_listed(row, registry) for row in sheet.rows], sheet.ignored)
    # With no header, only addresses can be told from the rest; a title may come first.
    rows = list(
        dropwhile(lambda row: not _LIKE_AN_ADDRESS.search(" ".join(_cells(row))), sheet.rows)
    )
    found = (list(_addresses_in(row)) or [_address(row)] for row in rows or sheet.rows)
    return SiteList([ListedSite(url, None, None) for urls in found for url in urls])


def _cells(row: Row) -> list[str]:
    return [*row.cells.values(), *row.others]


def _address(row: Row) -> str:
    try:
        return typed_url(row["url"])
    except TsholError as error:
        raise row.error(str(error) if row["url"] else "the address is missing.") from None


def _addresses_in(row: Row) -> Iterator[str]:
    for cell in _cells(row):
        # A space may lie inside one address's path, as in https://example.org/my files/.
        words = cell.split()
        for word in words if all(map(_LIKE_AN_ADDRESS.search, words)) else [cell]:
            with suppress(TsholError):
                yield typed_url(word)


def _listed(row: Row, registry: list[RangeRecord]) -> ListedSite:
    url = _address(row)
    try:
        values = {name: _value(name, cell) for name, cell in row.cells.items() if cell}
        paused = values.pop("paused", None)
        del values["url"]
        return ListedSite(
            url, scope.checked(SiteOptions(**values), registry) if values else None, paused
        )
    except TsholError as error:
        raise row.error(str(error)) from None


def _value(column: str, cell: str) -> Any:
    plain = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    try:
        if column in ("paused", "skip_dynamic"):
            return _ANSWERS[plain.lower()]
        if column == "delay":
            return float(plain.replace(",", "."))
        if column in ("priority", "depth", "max_pages"):
            plain = re.sub(r"\D", "", plain) if _GROUPED.fullmatch(plain) else plain
            return int(re.sub(r"[.,]0+$", "", plain))
        if isinstance(getattr(SiteOptions(), column, None), tuple):
            words = shlex.shlex(cell, posix=True)
            words.whitespace, words.whitespace_split, words.commenters = _BETWEEN_VALUES, True, ""
            return tuple(words)
    except (KeyError, ValueError):
        raise TsholError(f"{cell!r} cannot be read as a value for {column}.") from None
    return cell


def options_in(cells: Mapping[str, str]) -> SiteOptions:
    """From the text of each option, as a sheet or a form has it."""
    names = (option.name for option in fields(SiteOptions))
    return SiteOptions(**{name: _value(name, cells[name]) for name in names if cells.get(name)})


def cells_of(options: SiteOptions) -> dict[str, object]:
    return {name: _cell(value) for name, value in asdict(options).items()}


def import_sites(store: Store, listed: list[ListedSite]) -> int:
    """All of them or none. Returns how many are new."""
    paused = {site_key(site.url): site.paused for site in listed}
    with store.write():
        added = sites.add_sites(store, [site[:2] for site in listed])
        for site, _ in added:
            if paused[site_key(site.url)] == (not site.paused):
                sites.set_paused(store, site.url, not site.paused)
    return sum(is_new for _, is_new in added)


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        return " ".join(_NEEDS_ESCAPE.sub(r"\\\g<0>", word) for word in value)
    return ("yes" if value else "no") if isinstance(value, bool) else value


def write_site_list(stream: BinaryIO, known: Iterable[Site]) -> int:
    rows = ({"url": site.url, "paused": site.paused, **asdict(site.options)} for site in known)
    return write_sheet(stream, list(COLUMNS), ([_cell(row[c]) for c in COLUMNS] for row in rows))
