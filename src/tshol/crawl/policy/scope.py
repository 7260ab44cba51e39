"""Which URLs belong to a site, and which of them may be fetched."""

from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from w3lib.encoding import resolve_encoding

from tshol.crawl.net.ip_filter import named_ranges, real_address
from tshol.crawl.policy import traps
from tshol.errors import TsholError
from tshol.files.file_types import FileType, suffix_of, type_by_name
from tshol.settings.crawl import CrawlSettings
from tshol.store.crawl.ranges import RangeRecord
from tshol.store.crawl.sites import Site, SiteOptions
from tshol.store.crawl.urls import UrlRecord
from tshol.store.outcomes import Outcome, Reason, Verdict
from tshol.urls.parts import hostname, path_of, split
from tshol.urls.same_site import host_of, in_domains, without_www
from tshol.urls.typed import typed_url

MAX_DETOUR = 2
"""Non-Tibetan pages in a row that the crawler passes through."""
MAX_URL_LENGTH = 4096
UNLINKED = 1_000_000
"""The depth of a page that only a sitemap or a feed names."""
PRIORITIES = range(-5, 6)
_LANGUAGES = {"bo": "bo", "tibetan": "bo", "dz": "dz", "dzongkha": "dz", "other": "other"}


def checked(options: SiteOptions, registry: list[RangeRecord]) -> SiteOptions:
    """The options in their standard spelling. Raises TsholError for one that cannot be used."""
    if options.priority not in PRIORITIES:
        raise TsholError(f"A priority runs from -5 to 5; {options.priority} is outside that.")
    for name in ("delay", "depth", "max_pages"):
        if not 0 <= (getattr(options, name) or 0) < float("inf"):
            raise TsholError(f"The {name.replace('_', ' ')} must be a number from 0 up.")
    for language in options.languages:
        if language.lower() not in _LANGUAGES:
            raise TsholError(f"{language!r} is not a language here. Use bo, dz or other.")
    for charset in filter(None, (*options.charsets, options.encoding)):
        if not resolve_encoding(charset):
            raise TsholError(f"{charset!r} is not a known charset.")
    named_ranges(options.ranges, registry)
    return replace(
        options,
        languages=tuple(_LANGUAGES[language.lower()] for language in options.languages),
        prefixes=tuple(map(_path_prefix, options.prefixes)),
        only_domains=tuple(map(_suffix, options.only_domains)),
        follow_domains=tuple(map(_suffix, options.follow_domains)),
    )


def _path_prefix(typed: str) -> str:
    return split(typed_url(typed))[1] if "://" in typed else "/" + typed.lstrip("/").rstrip("*")


def _suffix(typed: str) -> str:
    return hostname(typed_url(typed if "://" in typed else f"http://{typed.strip('*. ')}"))


def _combined(own: SiteOptions, general: CrawlSettings) -> SiteOptions:
    return replace(
        own,
        delay=general.delay if own.delay is None else own.delay,
        depth=general.depth if own.depth is None and general.depth >= 0 else own.depth,
        max_pages=general.max_pages if own.max_pages is None else own.max_pages,
        languages=own.languages or tuple(general.languages),
        prefixes=own.prefixes or tuple(general.prefixes),
        exclude=(*own.exclude, *general.exclude),
        only_domains=own.only_domains or tuple(general.only_domains),
        follow_domains=(*own.follow_domains, *general.follow_domains),
        charsets=own.charsets or tuple(general.charsets),
        ranges=own.ranges or tuple(general.ranges),
        skip_dynamic=general.skip_dynamic if own.skip_dynamic is None else own.skip_dynamic,
    )


def _matches(pattern: str, url: str) -> bool:
    """A pattern that starts with / is held to the start of the path; * stands for anything."""
    first, *rest = without_www(unquote(pattern.split("://")[-1]).lower()).split("*")
    anchored = pattern.startswith("/")
    text = unquote(split(url)[1] if anchored else url).lower()
    place = text.find(first)
    if place < 0 or (anchored and place > 0):
        return False
    place += len(first)
    for part in rest:
        if (place := text.find(part, place)) < 0:
            return False
        place += len(part)
    return True


class Scope:
    """A site's own options over the general settings."""

    def __init__(
        self, site: Site, general: CrawlSettings, registry: list[RangeRecord], **forced: Any
    ) -> None:
        """`forced` options, the flags of one run, come before both."""
        self.site, self.settings = site, general
        self.host = host_of(site.url)
        self.options = options = checked(
            replace(_combined(site.options, general), **forced), registry
        )
        self.delay = options.delay or 0.0
        self._ranges = named_ranges(options.ranges, registry)
        self._charsets = {resolve_encoding(charset) for charset in options.charsets}
        self._prefixes = tuple(map(unquote, options.prefixes))

    @property
    def signature(self) -> str:
        """Changes when an earlier refusal may no longer hold."""
        return repr(replace(self.options, priority=0, delay=None, note=""))

    @property
    def content_signature(self) -> str:
        """Changes when pages that were read would now be judged otherwise."""
        return repr((self.options.languages, self.options.charsets, self.options.encoding))

    @property
    def score_bonus(self) -> float:
        """What the site's priority and its share of Tibetan pages add to a URL's score."""
        share = (self.site.pages_tibetan + 1) / (self.site.pages_read + 2)
        return 40 * share + 20 * self.options.priority

    def covers(self, url: str) -> bool:
        suffixes = self.options.follow_domains
        return host_of(url) == self.host or (bool(suffixes) and in_domains(hostname(url), suffixes))

    def accepts_charset(self, encoding: str) -> bool:
        return not self._charsets or resolve_encoding(encoding.partition("+")[0]) in self._charsets

    def rules_out(self, url: str, *, listing: bool = False) -> Verdict | None:
        """Why the operator's rules forbid a URL, wherever it was found."""
        options, out = self.options, Outcome.OUT_OF_SCOPE
        if options.only_domains and not in_domains(hostname(url), options.only_domains):
            return Verdict(out, Reason.DOMAINS, ", ".join(options.only_domains))
        if url == self.site.url:
            return None
        if options.skip_dynamic and "?" in url:
            return Verdict(out, Reason.DYNAMIC_URL)
        for pattern in options.exclude:
            if _matches(pattern, url):
                return Verdict(out, Reason.EXCLUDED, pattern)
        if self._prefixes and not listing and not unquote(split(url)[1]).startswith(self._prefixes):
            return Verdict(out, Reason.PREFIXES, ", ".join(self._prefixes))
        return None

    def forbids(self, url: str) -> bool:
        """Whether the operator's rules keep even a page's scripts from loading a URL."""
        domains = self.options.only_domains
        if domains and not in_domains(hostname(url), domains):
            return True
        return any(_matches(pattern, url) for pattern in self.options.exclude)

    def rules_out_addresses(self, addresses: list[str]) -> Verdict | None:
        if self._ranges and not all(real_address(each) in self._ranges for each in addresses):
            return Verdict(Outcome.OUT_OF_SCOPE, Reason.IP_RANGES, ", ".join(self.options.ranges))
        return None

    def takes(self, url: str) -> bool:
        """Whether a page there may be kept."""
        return self.covers(url) and not self.rules_out(url)

    def refusal(self, record: UrlRecord, *, requested: bool = False) -> Verdict | None:
        """Why the URL is not to be fetched, as far as that can be told without a request.

        Limits on how far a crawl goes do not hold for a URL that the operator has `requested`.
        """
        if not (record.named_in_robots or self.covers(record.url)):
            return Verdict(Outcome.OUT_OF_SCOPE, Reason.HOST)
        if (verdict := self.rules_out(record.url, listing=record.listing)) or requested:
            return verdict
        depth, cap = self.options.depth, self.options.max_pages
        if depth is not None and record.depth > depth:
            return Verdict(Outcome.TOO_FAR, Reason.DEPTH, str(depth))
        if record.listing or record.url == self.site.url:
            return None
        path = path_of(record.url)
        if type_by_name(path) in (FileType.MEDIA, FileType.OTHER):
            return Verdict(Outcome.NOT_A_PAGE, Reason.FILE_SUFFIX, suffix_of(path))
        if record.visited_at is not None:
            return None
        if record.detour > MAX_DETOUR:
            return Verdict(Outcome.TOO_FAR, Reason.DETOUR, str(MAX_DETOUR))
        if cap and self.site.pages_read >= cap:
            return Verdict(Outcome.OUT_OF_SCOPE, Reason.PAGE_CAP, str(cap))
        return traps.looping_path(path)


def owner(scopes: list[Scope], url: str) -> Scope | None:
    """The site that takes a URL, if any does."""
    covering = (scope for scope in scopes if scope.covers(url))
    return max(covering, key=lambda s: (s.takes(url), s.host == host_of(url)), default=None)
