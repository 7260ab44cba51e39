"""Which stored page an operator means, and which they may have meant."""

import os
import re
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from tshol.crawl.pipeline.find_moves import destination
from tshol.errors import TsholError
from tshol.store import pages, removals
from tshol.store.crawl import urls
from tshol.store.database import Store
from tshol.store.extraction import parts
from tshol.store.outcomes import Outcome
from tshol.urls.page_keys import key_in, page_key
from tshol.urls.parts import as_fragment, is_web_url, path_of
from tshol.urls.same_site import ALIAS_PREFIXES, site_key, spellings_of
from tshol.urls.typed import imported_url, typed_url

UPLOADS = "file:///uploads/"
"""With a file's path in its folder, the address of an uploaded document."""
_MOST_REDIRECTS_TO_A_MOVED_PAGE = 3
_LEAST_LIKENESS = 0.9
_LONGEST_COMPARED = 300
_USUAL_ENDING = re.compile(r"(?:/index|/default)?\.(?:s?html?|php|aspx?|jsp)$|/(?:amp|print)$")
_FILE_NAME = re.compile(
    r"[^/:]+\.(?:pdf|txt|s?html?|php|aspx?|jsp|docx?|odt|rtf|epub|xml)", re.IGNORECASE
)
"""No top-level domain has any of these endings."""
_DIGITS = re.compile(r"\d+")


class Located(NamedTuple):
    given: str
    """The address in its normal form; for a snapshot's address or a path, the page's URL."""
    url: str | None
    """Of the stored page that it leads to."""
    may_be_site: bool = False


def locate(store: Store, typed: str) -> Located:
    """Takes a URL however spelt, a copy's, an old one, a snapshot's address, or a file's path."""
    typed = typed.strip()
    # An imported page may have a fragment, or no web address at all.
    others = [_file_url(typed)]
    address, _, fragment = typed.rpartition("#")
    fragments = dict.fromkeys((fragment, as_fragment(fragment))) if address else ()
    others += [f"{_file_url(address)}#{spelt}" for spelt in fragments]
    with suppress(ValueError):
        others.append(imported_url(typed))
    with suppress(TsholError):
        files = spellings_of(typed_url(address)) if fragment and address else ()
        others += [f"{url}#{spelt}" for url in files for spelt in fragments]
    for url in (
        url for url in (*others, typed, *_upload_urls(typed)) if "#" in url or not is_web_url(url)
    ):
        if pages.id_of(store, url):
            return Located(url, url)
    if key := key_in(typed):
        return _by_key(store, typed, key)
    for url in (url for url in others if "#" in url or not is_web_url(url)):
        if removals.roots_of(store, url):
            return Located(url, None)
    if is_file_name(typed):
        raise _only_a_file_name(store, typed)
    for url in others:
        # Otherwise a slip in a work's number would stand for its whole volume.
        if file := parts.file_of(store, url):
            raise TsholError(f"{file.url} has no part #{url.partition('#')[2]}.")
    given = typed_url(typed)
    return Located(given, _stored_at(store, given), may_be_site=True)


def _file_url(path: str) -> str:
    return Path(os.path.normpath(Path(path).absolute())).as_uri()


def _upload_urls(typed: str) -> list[str]:
    """For a path or an address as the console shows it. A site's saved copy is not that site."""
    folder, slash, _ = typed.partition("/")
    if slash and "." in folder:
        return []
    path = quote(typed.removeprefix(UPLOADS))
    return [UPLOADS + path, UPLOADS + "#".join(path.rsplit("%23", 1))]


def is_file_name(typed: str) -> bool:
    return bool(_FILE_NAME.fullmatch(typed.strip()))


def _only_a_file_name(store: Store, typed: str) -> TsholError:
    ending = f"/{unquote(typed).casefold()}"
    stored = pages.addresses(store).values()
    named = [url for url in stored if unquote(url).partition("?")[0].casefold().endswith(ending)]
    return TsholError(f"{typed} is a file's name. Give its whole address or path.{_hint(named)}")


def _hint(close: list[str]) -> str:
    return " These are close:" + "".join(f"\n  {url}" for url in close[:10]) if close else ""


def _by_key(store: Store, typed: str, key: str) -> Located:
    for url in pages.addresses(store).values():
        if url == typed or page_key(url) == key:
            return Located(url, url)
    for removed in removals.removed_addresses(store):
        for url in (prefix + removed.key for prefix in ("", *ALIAS_PREFIXES)):
            if page_key(url) == key:
                return Located(url, None)
    raise TsholError(f"No stored page has the key {key}. Is that a snapshot of another collection?")


def _leads_to(store: Store, url: str) -> tuple[str | None, bool]:
    """The stored page that a URL redirects to or repeats, and whether it is surely that page."""
    record = next(filter(None, (urls.find(store, spelt) for spelt in spellings_of(url))), None)
    end = record and destination(store, record.verdict)
    if not (record and end and pages.id_of(store, end)):
        return None, False
    if record.outcome is Outcome.DUPLICATE:
        return end, True
    # Sites send their dead addresses to a home page or a notice.
    target = urls.find(store, end)
    is_start = path_of(end) == "/" or (target is not None and target.depth == 0)
    is_shared = len(urls.redirecting_to(store, end)) > _MOST_REDIRECTS_TO_A_MOVED_PAGE
    return end, not (is_start or is_shared)


def _stored_at(store: Store, url: str) -> str | None:
    for spelling in spellings_of(url):
        if pages.id_of(store, spelling):
            return spelling
    end, is_sure = _leads_to(store, url)
    return end if is_sure else None


def stored_page(store: Store, typed: str) -> tuple[int, str]:
    """Its id and URL. The error names any near misses."""
    located = locate(store, typed)
    if located.url and (page_id := pages.id_of(store, located.url)):
        return page_id, located.url
    hint = _hint(near_misses(store, located.given))
    raise TsholError(f"No stored page has the address {located.given}.{hint}")


class _Parts(NamedTuple):
    host: str
    path: str
    query: str


def _parts(url: str) -> _Parts:
    """Without what people leave out or get wrong: case, escapes, a fragment, a usual ending."""
    address, _, query = site_key(url).partition("#")[0].partition("?")
    host, slash, path = address.rstrip("/").partition("/")
    return _Parts(host, _USUAL_ENDING.sub("", slash + unquote(path).casefold()), query.casefold())


def _is_slip(one: str, other: str) -> bool:
    """With other digits it is the next article, and no slip of the keys."""
    if abs(len(one) - len(other)) > 2 or len(one) > _LONGEST_COMPARED:
        return False
    same_numbers = _DIGITS.findall(one) == _DIGITS.findall(other)
    return same_numbers and SequenceMatcher(None, one, other).ratio() >= _LEAST_LIKENESS


def _hosts_are_close(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    is_under = longer.endswith(f".{shorter}") or longer.startswith(f"{shorter}:")
    return is_under or _is_slip(one, other)


def _paths_are_close(typed: _Parts, stored: _Parts) -> bool:
    if typed.path == stored.path:
        # One may have a parameter too many, but ?id=4 is not ?id=5.
        fewer, more = sorted(({*p.query.split("&")} - {""} for p in (typed, stored)), key=len)
        return fewer <= more and bool(fewer or typed.path or not more)
    if not (typed.path and stored.path):
        return False
    is_cut_short = stored.path.startswith(typed.path)
    stray = typed.path.removeprefix(stored.path)
    has_stray_end = stray != typed.path and len(stray) <= 3 and not stray[-1].isalnum()
    return is_cut_short or has_stray_end or _is_slip(typed.path, stored.path)


def near_misses(store: Store, url: str, *, whole_site: bool = False) -> list[str]:
    """Stored pages that may have been meant, the shortest address first."""
    typed, found = _parts(url), set()
    close_hosts = {typed.host: True}
    for stored_url in pages.addresses(store).values():
        host = site_key(stored_url).partition("/")[0]
        if host not in close_hosts:
            close_hosts[host] = _hosts_are_close(typed.host, host)
        if close_hosts[host] and (
            (whole_site and not typed.path) or _paths_are_close(typed, _parts(stored_url))
        ):
            found.add(stored_url)
    if is_web_url(url) and (end := _leads_to(store, url)[0]):
        found.add(end)
    return sorted(found, key=lambda near: (len(near), near))
