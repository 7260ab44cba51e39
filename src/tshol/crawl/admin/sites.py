"""What the operator does with sites. The commands and the console both call this."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from tshol.clock import DAY, iso
from tshol.crawl.admin.empty_sites import Cause, empty_sites, failing_hosts
from tshol.crawl.pipeline.apply_changes import apply_changes
from tshol.crawl.policy import scope
from tshol.errors import TsholError
from tshol.files.file_types import FileType, type_by_name
from tshol.settings.crawl import CrawlSettings
from tshol.store.crawl import candidates, hosts, pending_changes, ranges, sites, url_lists, urls
from tshol.store.crawl.candidates import Candidate
from tshol.store.crawl.sites import Site, SiteOptions
from tshol.store.database import Store
from tshol.store.outcomes import Outcome
from tshol.urls.parts import path_of, split
from tshol.urls.same_site import host_of, is_within, site_key, spellings_of, url_key
from tshol.urls.typed import typed_url


@dataclass(frozen=True)
class SiteReport:
    url: str
    paused: bool
    origin: str
    added_at: str | None
    last_success: str | None
    pages: int
    """How many are kept."""
    tibetan_share: float | None
    """Of the pages read; None before the first."""
    held: int
    """Pages that vanished together and wait for `confirm_losses`."""
    problem: str | None
    """Why its host or its start page fails."""
    why_empty: Cause | None
    outcomes: dict[str, int]
    domains: list[str]
    addresses: list[str]
    encodings: list[str]
    fonts: list[str]
    markers: list[str]
    options: SiteOptions


def find_site(store: Store, address: str) -> Site:
    """By its address, or by its host alone if only one site is there."""
    url = typed_url(address)
    known = sites.all_sites(store)
    on_host = [site for site in known if host_of(site.url) == host_of(url)]
    matching = [site for site in on_host if site_key(site.url) == site_key(url)]
    if not matching and split(url)[1] == "/":
        matching = on_host
    if len(matching) == 1:
        return matching[0]
    if on_host:
        raise TsholError(f"{address} is not a site. Choose: {', '.join(s.url for s in on_host)}")
    raise TsholError(f"{address} is not a site. `tshol sites list` shows them.")


def add_sites(
    store: Store, wanted: Iterable[tuple[str, SiteOptions | None]]
) -> list[tuple[Site, bool]]:
    """Add all of them or none. Returns each site, and whether it is new.

    A known site keeps its options unless some are given, and is tried again if it was failing.
    """
    registry = ranges.all_ranges(store)
    ready = [(typed_url(url), own and scope.checked(own, registry)) for url, own in wanted]
    with store.write():
        known = {site_key(site.url): site for site in sites.all_sites(store)}
        new: set[str] = set()
        for url, options in ready:
            if site := known.get(site_key(url)):
                _add_again(store, site, url, options)
            elif site_key(url) not in new:
                sites.add(store, url, options or SiteOptions(), "operator")
                new.add(site_key(url))
        known = {site_key(site.url): site for site in sites.all_sites(store)}
    return [(known[name], name in new) for name in dict.fromkeys(site_key(url) for url, _ in ready)]


def _add_again(store: Store, site: Site, url: str, options: SiteOptions | None) -> None:
    site.options = options or site.options
    if site.url != url and site.last_success is None:
        # The operator is correcting an address that never worked, say from http to https.
        sites.delete(store, site.id)
        sites.add(store, url, site.options, "operator")
        return
    sites.update(store, site)
    try_again(store, site)


def add_site(store: Store, address: str, options: SiteOptions | None = None) -> tuple[Site, bool]:
    return add_sites(store, [(address, options)])[0]


def changed_options(given: Mapping[str, Any], reset: Iterable[str]) -> dict[str, Any]:
    """The options to set: the defaults of those named in `reset`, then all that have a value."""
    defaults = {option.name: option.default for option in fields(SiteOptions)}
    changes = {}
    for typed in reset:
        stem = typed.strip("-").replace("-", "_")
        name = next((name for name in defaults if name in (stem, f"{stem}s", f"{stem}es")), None)
        if name is None:
            raise TsholError(f"A site has no option {typed!r}. It has: {', '.join(defaults)}.")
        changes[name] = defaults[name]
    for name, default in defaults.items():
        if given.get(name) not in (None, (), []):
            changes[name] = tuple(given[name]) if default == () else given[name]
    return changes


def add_or_change_sites(
    store: Store, addresses: Iterable[str], changes: Mapping[str, Any]
) -> list[tuple[Site, bool]]:
    """Like `add_sites`. A known site keeps the options that `changes` does not name."""
    known = {site_key(site.url): site.options for site in sites.all_sites(store)}
    current = ((url, known.get(site_key(url), SiteOptions())) for url in map(typed_url, addresses))
    return add_sites(store, [(url, replace(options, **changes)) for url, options in current])


def try_again(store: Store, site: Site) -> None:
    with store.write():
        urls.queue_failed(store, site.id)
        hosts.end_postponement(store, site.id)
        sites.mark_changed(store)


def refresh(store: Store) -> None:
    """Make every known page due."""
    with store.write():
        urls.queue_everything(store)
        for site in sites.all_sites(store):
            try_again(store, site)


def set_paused(store: Store, address: str, paused: bool) -> Site:
    site = find_site(store, address)
    site.paused = paused
    with store.write():
        sites.update(store, site)
        if paused:
            urls.park(store, site.id)
        else:
            urls.unpark(store)
    return site


def remove_site(store: Store, address: str) -> Site:
    """Stop crawling it. Its stored pages stay searchable; `Collection.erase` erases them."""
    site = find_site(store, address)
    is_whole_address = "://" in address and address.endswith("/")
    if is_whole_address and site_key(site.url) != site_key(typed_url(address)):
        # Or removing a host's home page twice would take its other site too.
        raise TsholError(f"{address} is not a site. Choose: {site.url}")
    with store.write():
        sites.delete(store, site.id)
        candidates.decide(store, host_of(site.url), candidates.REJECTED)
        for other in sites.all_sites(store):
            if host_of(other.url) == host_of(site.url):
                # It must find again the URLs that the two had in common.
                urls.queue_afresh(store, other.id, Outcome)
    return site


def remove_sites_within(store: Store, starts: list[str]) -> None:
    """Those that a removal has left nothing to crawl."""
    for site in sites.all_sites(store):
        if any(is_within(site.url, start) for start in starts):
            remove_site(store, site.url)


def scopes_of(store: Store, settings: CrawlSettings) -> list[scope.Scope]:
    registry = ranges.all_ranges(store)
    return [scope.Scope(site, settings, registry) for site in sites.all_sites(store)]


def what_goes_on(store: Store, settings: CrawlSettings, removed: Site) -> list[str]:
    """A sentence for each listed site under which the removed one's host is still crawled."""
    sentences = []
    for other in scopes_of(store, settings):
        if other.covers(removed.url) and not other.site.paused:
            extent = f", and that includes {removed.url}" if other.takes(removed.url) else ""
            if other.options.prefixes:
                extent = f", under {', '.join(other.options.prefixes)}{extent}"
            sentences.append(
                f"{host_of(removed.url)} is still crawled for the site {other.site.url}{extent}."
            )
    return sentences


def url_to_fetch(store: Store, settings: CrawlSettings, address: str) -> str:
    """As the crawler knows it. Raises TsholError unless a site that is being crawled covers it."""
    url = typed_url(address)
    taker = scope.owner(scopes_of(store, settings), url)
    if taker is None:
        raise TsholError(f"No site covers {url}. `tshol sites add {split(url)[0]}` adds its host.")
    if taker.site.paused:
        site = taker.site.url
        raise TsholError(f"{site} is paused. `tshol sites resume {site}` resumes it.")
    if "://" in address:
        return url
    if host_of(url) == taker.host:
        url = split(taker.site.url)[0] + split(url)[1]
    same = (other for other in spellings_of(url) if url_key(other) == url_key(url))
    return next((other for other in same if urls.find(store, other)), url)


def confirm_losses(store: Store, settings: CrawlSettings, address: str) -> int:
    """Accept what the site shows in place of its held and doubted pages. Publish afterwards."""
    site = find_site(store, address)
    found = pending_changes.on_site(store, site.id)
    apply_changes(store, found, keep_gone=settings.keep_gone)
    # Held pages are seldom read, and may have come back since.
    urls.queue_lost(store, site.id, time.time() - DAY)
    return len(found)


def list_sites(store: Store) -> list[SiteReport]:
    outcomes, held = urls.outcome_counts(store), pending_changes.count_by_site(store, held=True)
    failing = failing_hosts(store)
    empty = empty_sites(store, outcomes)
    reports = []
    for site in sites.all_sites(store):
        counts, facts = outcomes.get(site.id, {}), sites.facts(store, site.id)
        start = urls.find(store, site.url)
        share = round(site.pages_tibetan / site.pages_read, 3) if site.pages_read else None
        reports.append(
            SiteReport(
                url=site.url,
                paused=site.paused,
                origin=site.origin,
                added_at=iso(site.added_at),
                last_success=iso(site.last_success),
                pages=counts.get(Outcome.KEPT, 0) + counts.get(Outcome.IN_DOUBT, 0),
                tibetan_share=share,
                held=held.get(site.id, 0),
                problem=failing.get(host_of(site.url)) or (start.error if start else None),
                why_empty=empty.get(site.id),
                outcomes=dict(sorted(counts.items(), key=lambda item: -item[1])),
                domains=facts.get("domain", []),
                addresses=facts.get("address", []),
                encodings=facts.get("encoding", []),
                fonts=facts.get("font", []),
                markers=facts.get("marker", []),
                options=site.options,
            )
        )
    return reports


def _find_candidate(store: Store, address: str) -> Candidate:
    host = host_of(typed_url(address))
    for candidate in candidates.ranked(store):
        if candidate.host == host:
            return candidate
    raise TsholError(f"{address} is not a candidate. `tshol sites candidates` shows them.")


def approve_candidate(store: Store, address: str) -> Site:
    """`address` is a candidate's host, or a URL there. The site starts where the links led."""
    host, given = _find_candidate(store, address).host, typed_url(address)
    linked = list(candidates.links_to(store, host))
    if split(given)[1] != "/":
        start = next((url for url in linked if url_key(url) == url_key(given)), given)
    else:
        pages = (url for url in linked if type_by_name(path_of(url)) in (None, FileType.HTML))
        start = next(pages, f"{split(linked[0])[0]}/")
    return add_site(store, start)[0]


def reject_candidate(store: Store, address: str) -> None:
    candidates.decide(store, _find_candidate(store, address).host, candidates.REJECTED)


def reconsider_candidate(store: Store, address: str) -> None:
    """Undo a rejection. The host is a candidate again while a page links to it."""
    host = host_of(typed_url(f"http://{address}" if "://" not in address else address))
    if host not in candidates.rejected(store):
        raise TsholError(f"{address} is not among the rejected hosts.")
    candidates.forget_verdict(store, host)


def without_failed_guesses(store: Store, reports: list[SiteReport]) -> list[SiteReport]:
    """That a site has no /sitemap.xml is no fault of it."""
    counts = {report.url: Counter(report.outcomes) for report in reports}
    for site, _, outcome in url_lists.failed_guesses(store):
        counts.get(site, Counter())[outcome] -= 1
    return [
        replace(report, outcomes=dict((+counts[report.url]).most_common())) for report in reports
    ]
