"""What became of a URL, and why."""

import time
from dataclasses import dataclass

from tshol.clock import iso
from tshol.crawl.admin.empty_sites import empty_sites
from tshol.crawl.admin.messages import REASONS, reason_text, sentence, short_text
from tshol.crawl.admin.sites import scopes_of
from tshol.crawl.policy.scope import UNLINKED, owner
from tshol.errors import NoIndexError, UnavailableError
from tshol.index.engine import Count, Engine
from tshol.index.plan import Term
from tshol.index.publishing import partly_indexed
from tshol.index.tags import tag
from tshol.settings.crawl import CrawlSettings
from tshol.store import moves, pages, versions
from tshol.store.crawl import candidates, hosts, pending_changes, scans, sites, urls
from tshol.store.crawl.urls import PARKED, QUEUED, UrlRecord
from tshol.store.database import Store
from tshol.store.extraction import parts
from tshol.store.outcomes import Outcome, Reason
from tshol.store.page_types import OMISSIONS
from tshol.store.removals import is_removed
from tshol.text.editions.details import Details
from tshol.urls.page_keys import page_key
from tshol.urls.parts import as_fragment, split
from tshol.urls.same_site import host_of, spellings_of
from tshol.urls.typed import typed_url

_OCR = "OCR, as it is a scan"


@dataclass
class Explanation:
    url: str
    outcome: str = "unknown"
    reason: str = ""
    site: str | None = None
    found_on: str | None = None
    depth: int | None = None
    """Clicks from the start page; None if only a sitemap or a feed names it."""
    last_read: str | None = None
    last_error: str | None = None
    next_due: str | None = None
    waiting_on: str | None = None
    stored: bool = False
    searchable: bool = False
    """Whether the live generation holds it."""
    unpublished: str | None = None
    """How the index differs from the store, if it does."""
    hidden_because: str | None = None
    title: str | None = None
    language: str | None = None
    stored_version_from: str | None = None
    earlier_versions: int = 0
    moved_to: str | None = None
    damaged: bool | None = None
    parts: int | None = None
    """How many pages it is stored as, beside its own."""
    part_of: str | None = None
    omissions: str | None = None
    """What could not be read, and is missing from its text."""
    partly_indexed: str | None = None

    @property
    def is_in_order(self) -> bool:
        """Whether it was read as a page to keep or as a listing, or only waits for OCR."""
        if self.waiting_on == _OCR:
            return True
        is_read = not (self.last_error or self.waiting_on)
        return is_read and self.outcome in (Outcome.KEPT, Outcome.LISTING)


def explain(store: Store, settings: CrawlSettings, address: str, engine: Engine) -> Explanation:
    url = _meant(store, address)
    found = Explanation(url)
    if file := parts.file_of(store, url):
        found.part_of = file.url
    if page := pages.find(store, url):
        found.parts = len(parts.listed(url, page.details)) or None
        if isinstance(missing := Details.decode(page.details).fields.get(OMISSIONS), list):
            found.omissions = "; ".join(map(str, missing))
        found.stored = True
        found.stored_version_from = page.fetched_at
        found.title, found.language = page.title, page.language
        if hidden := pages.hidden_verdict(store, url):
            found.hidden_because = short_text(hidden.outcome, reason_text(hidden, url, settings))
        found.earlier_versions = versions.count(store, page.id)
        if new := pages.by_id(store, moves.moved_to(store, page.id) or 0):
            found.moved_to = new.url
    elif pages.id_of(store, url):
        found.stored = found.damaged = True
    if is_removed(store, url):
        found.outcome, found.reason = Outcome.REMOVED, sentence(Outcome.REMOVED)
    elif record := urls.find(store, url):
        _describe_record(store, settings, record, found)
    elif file and url not in parts.listed(file.url, file.details):
        found.outcome, found.reason = Outcome.GONE, "Its file has no such part."
    elif file and not found.stored:
        found.outcome = Outcome.REMOVED
        found.reason = sentence(Outcome.REMOVED, REASONS[Reason.REMOVED_TEXT])
    elif file and (record := urls.find(store, file.url)):
        _describe_record(store, settings, record, found)
    elif found.stored:
        found.outcome = "stored"
        found.reason = "It was imported, or its site is no longer crawled."
    else:
        _describe_unknown_url(store, settings, found)
    _describe_index(engine, found, is_shown=bool(page and not page.hidden))
    if page and found.searchable:
        found.partly_indexed = partly_indexed(engine).get(page.id)
    return found


def _meant(store: Store, address: str) -> str:
    # An imported page's URL need not be a web address.
    if pages.id_of(store, address):
        return address
    url, _, fragment = address.strip().partition("#")
    if not parts.file_of(store, f"{url}#"):
        spellings = spellings_of(typed_url(address))
        known = (u for u in spellings if urls.find(store, u) or pages.id_of(store, u))
        url = next(known, spellings[0])
    is_part = fragment and "#" not in url and parts.file_of(store, f"{url}#")
    return f"{url}#{as_fragment(fragment)}" if is_part else url


def _describe_index(engine: Engine, found: Explanation, *, is_shown: bool) -> None:
    try:
        (held,) = engine.reader().run([Count(Term("tags", tag("key", page_key(found.url))))])
    except NoIndexError:
        held = 0
    except UnavailableError as error:
        found.unpublished = f"the index cannot be asked: {error}"
        return
    found.searchable = bool(held)
    if found.searchable != is_shown and not found.damaged:
        change = "enters" if is_shown else "leaves"
        found.unpublished = f"it {change} the results at the next publish; `tshol index` does that"


def _describe_record(
    store: Store, settings: CrawlSettings, record: UrlRecord, found: Explanation
) -> None:
    site = next((site for site in sites.all_sites(store) if site.id == record.site), None)
    source = urls.by_id(store, record.found_on)
    pending = pending_changes.find(store, record.url)
    reason = reason_text(record.verdict, record.url, settings)
    if record.outcome is Outcome.FAILED:
        reason = record.error or ""
    elif record.outcome is Outcome.IN_DOUBT and pending and not reason:
        reason = "" if pending.verdict.outcome is Outcome.KEPT else pending.verdict.outcome
    elif (
        record.outcome is Outcome.IN_DOUBT
        and pending
        and pending.verdict.outcome is Outcome.REDIRECTED
    ):
        reason = f"it redirects {reason}"
    found.outcome, found.reason = record.outcome, sentence(record.outcome, reason)
    found.site, found.found_on = site.url if site else None, source.url if source else None
    found.depth = record.depth if record.depth < UNLINKED else None
    found.last_read, found.last_error = iso(record.visited_at), record.error
    if scans.has(store, record.id):
        found.waiting_on = "its site is paused" if site and site.paused else _OCR
        if record.outcome is Outcome.WAITING:
            found.reason = "It has been fetched. It is a scan, and waits for OCR."
    if record.due is None:
        return
    host = next(host for host in hosts.all_hosts(store) if host.id == record.host)
    found.next_due = iso(max(record.due, host.rest_until, time.time()))
    if record.due == PARKED or (site and site.paused):
        found.next_due, found.waiting_on = None, "its site is paused"
    elif pending and pending.held:
        found.waiting_on = f"most of its site vanished; `tshol sites confirm {found.site}` drops it"
    elif pending:
        found.waiting_on = f"whether that lasts; `tshol sites confirm {found.site}` accepts it now"
    elif host.rest_until > time.time():
        found.waiting_on = f"its host rests: {host.reason}"
    elif record.due == QUEUED:
        found.waiting_on = "its turn in the queue"


def _describe_unknown_url(store: Store, settings: CrawlSettings, found: Explanation) -> None:
    scope = owner(scopes_of(store, settings), found.url)
    if scope is None:
        found.found_on = candidates.links_to(store, host_of(found.url)).get(found.url)
        found.outcome = Outcome.OUT_OF_SCOPE
        found.reason = f"Its host is not a site. `tshol sites add {split(found.url)[0]}` adds it."
        return
    found.site = scope.site.url
    if found.url == scope.site.url:
        found.outcome, found.reason = Outcome.WAITING, "It is a start page, and waits for a crawl."
    elif verdict := scope.rules_out(found.url):
        found.outcome = verdict.outcome
        found.reason = sentence(verdict.outcome, reason_text(verdict, found.url, settings))
    elif cause := empty_sites(store, urls.outcome_counts(store), settings).get(scope.site.id):
        found.reason = f"It was not reached, and its site has given no page: {cause.text}."
    else:
        found.reason = "No page, sitemap or feed that was read and followed links to it."
