"""What a removal takes away, and what it leaves. `store.erasure` does the erasing."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tshol.crawl.pipeline.find_moves import destination
from tshol.maintenance.addresses import locate, near_misses
from tshol.maintenance.excerpts import pages_with_excerpts
from tshol.store import erasure, moves, near_duplicates, pages, removals, versions
from tshol.store.crawl import sites, urls
from tshol.store.database import Store
from tshol.store.extraction import parts
from tshol.store.near_duplicates import is_same_article
from tshol.store.outcomes import Outcome
from tshol.store.page_types import text_hash
from tshol.store.removals import Removals, RemovedAddress, RemovedText
from tshol.urls.parts import is_web_url, split
from tshol.urls.same_site import host_of, is_within, site_key, spellings_of, url_key

MOST_COPIES_UNASKED = 10
"""Under other titles. More are likely to be pages with a stock text, or listed on a front page."""
_NEAR_DUPLICATES_A_KEY = 1000
_MOST_REDIRECTS_TO_A_PAGE = 3


@dataclass
class Removal:
    """Worked out in full before anything is erased."""

    url: str
    whole_site: bool
    pages: dict[int, str] = field(default_factory=dict)
    """Those that it names, and the same pages at their other addresses."""
    subdomains: list[str] = field(default_factory=list)
    """Their start addresses, if they are to go too."""
    subdomains_left: dict[str, int] = field(default_factory=dict)
    """Hosts that `site:` would include, and how many such pages each has."""
    copies: dict[int, set[str]] = field(default_factory=dict)
    """The site's other pages that have had any of the texts, and the hashes of those."""
    retitled_copies: dict[int, str] = field(default_factory=dict)
    """Those of them with a title of their own, and their URLs."""
    texts: set[tuple[str, str]] = field(default_factory=set)
    """Hashes, each with a host that it is to be kept off."""
    former_copies: dict[int, set[str]] = field(default_factory=dict)
    """Like `copies`, for another article that the address once had. These stay unless taken."""
    sketches: dict[str, bytes] = field(default_factory=dict)
    """Of the texts whose near-duplicates are to be kept out too, by hash."""
    alike: set[int] = field(default_factory=set)
    quoting: list[int] = field(default_factory=list)
    """The site's pages that hold a part of the text."""
    near_misses: list[str] = field(default_factory=list)
    was_listed: bool = False

    def spare_retitled_copies(self) -> None:
        shared = set().union(*(self.copies.pop(page_id) for page_id in self.retitled_copies))
        self.texts = {(sha256, host) for sha256, host in self.texts if sha256 not in shared}
        self.retitled_copies = {}

    def take_former_copies(self, store: Store) -> None:
        addresses = pages.addresses(store)
        for page_id, held in self.former_copies.items():
            self.copies.setdefault(page_id, set()).update(held)
            self.texts.update((sha256, host_of(addresses[page_id])) for sha256 in held)
        self.former_copies = {}


def _is_reused(store: Store, url: str) -> bool:
    """Whether an address now repeats another article than the one stored under it."""
    record = urls.find(store, url)
    if not record or record.outcome is not Outcome.DUPLICATE:
        return False
    own, shown = pages.find(store, url), pages.find(store, destination(store, record.verdict) or "")
    if not (own and shown) or moves.moved_to(store, own.id) == shown.id:
        return False
    return not is_same_article(own.text, shown.text)


def _names_a_site(store: Store, typed: str, url: str) -> bool:
    listed = any(site_key(site.url) == site_key(url) for site in sites.all_sites(store))
    # A home page's full address is that page, unless the site is listed under it.
    is_home_page = "://" in typed and any(pages.id_of(store, u) for u in spellings_of(url))
    return listed or not (split(url)[1] != "/" or is_home_page)


def plan_removal(
    store: Store, typed: str, *, whole_site: bool | None = None, subdomains: bool = False
) -> Removal:
    """With `whole_site` None, a listed site or a host is a site, and anything else a page."""
    given, stored, may_be_site = locate(store, typed)
    if whole_site is None:
        whole_site = may_be_site and _names_a_site(store, typed, given)
    plan = Removal(given, whole_site, was_listed=removals.is_removed(store, given))
    addresses = pages.addresses(store)
    if whole_site:
        plan.pages = removals.covered(store, "pages", given, True)
        _find_subdomains(store, plan, addresses, take=subdomains)
    elif stored:
        for page_id, url in removals.covered(store, "pages", stored, False).items():
            if not _is_reused(store, url):
                page_id = moves.moved_to(store, page_id) or page_id
            plan.pages |= removals.covered(store, "pages", addresses[page_id], False)
    for page_id in list(plan.pages):
        former = moves.former_pages(store, page_id)
        plan.pages.update((old, url) for old, url in former if not _is_reused(store, url))
    for page_id, url in list(plan.pages.items()):
        plan.pages |= parts.ever_listed(store, page_id, url)
    _find_copies(store, plan, addresses, subdomains)
    hosts = _hosts(plan.pages.values())
    hosts |= {h for h in _hosts(addresses.values()) if any(_is_under(h, own) for own in hosts)}
    on_site = {i: url for i, url in addresses.items() if is_web_url(url) and host_of(url) in hosts}
    plan.quoting = pages_with_excerpts(store, plan.pages, on_site)
    if not (plan.pages or plan.was_listed):
        plan.near_misses = near_misses(store, given, whole_site=whole_site)
    return plan


def _hosts(addresses: Iterable[str]) -> set[str]:
    return {host_of(url) for url in addresses if is_web_url(url)}


def _is_under(host: str, parent: str) -> bool:
    """As `site:` has it, which takes in other ports too."""
    return host.endswith(f".{parent}") or host.startswith(f"{parent}:")


def _find_subdomains(store: Store, plan: Removal, addresses: dict[int, str], take: bool) -> None:
    if not is_web_url(plan.url):
        return
    parent, path = host_of(plan.url), split(plan.url)[1]
    known = (*addresses.values(), *(site.url for site in sites.all_sites(store)))
    for host in sorted(_hosts(known)):
        if _is_under(host, parent):
            found = removals.covered(store, "pages", start := f"http://{host}{path}", True)
            if take:
                plan.subdomains.append(start)
                plan.pages |= found
            elif found:
                plan.subdomains_left[host] = len(found)


def _find_copies(store: Store, plan: Removal, addresses: dict[int, str], subdomains: bool) -> None:
    titles: set[str] = set()
    hashes: set[str] = set()
    present: set[str] = set()  # The versions of the articles that the pages now have.
    for page_id, url in plan.pages.items():
        moved_here = moves.versions_moved_to(store, page_id)
        own = (erasure.all_hashes(store, page_id) | moved_here) - {text_hash("")}
        hashes |= own
        if is_web_url(url):
            plan.texts.update((sha256, host_of(url)) for sha256 in own)
        page, is_reused = pages.by_id(store, page_id), _is_reused(store, url)
        text = page.text if page and not is_reused else None
        if not is_reused:
            present |= {pages.recorded_hash(store, page_id), *moved_here}
        for version in versions.every(store, page_id, url):
            titles.add(version.title)
            sketch = near_duplicates.sketch(version.title, version.text)
            if text and is_same_article(version.text, text):
                present.add(version.sha256)
            if version.text == text and not plan.whole_site:
                plan.sketches[version.sha256] = sketch
            found = near_duplicates.similar(store.db, sketch, _NEAR_DUPLICATES_A_KEY)
            plan.alike.update(other for other, _ in found)
    plan.alike |= near_duplicates.group_members(store.db, plan.pages)
    hosts = {host for _, host in plan.texts}
    fronts: set[str] = set()
    for page_id, held in erasure.holders(store, hashes).items():
        plan.alike.add(page_id)
        url = addresses.get(page_id, "")
        if page_id in plan.pages or not is_web_url(url):
            continue
        if subdomains and any(_is_under(host_of(url), host) for host in hosts):
            plan.texts.update((sha256, host_of(url)) for sha256 in held)
        copied = {sha256 for sha256 in held if (sha256, host_of(url)) in plan.texts}
        if parts.listed(url, pages.details(store, url)):
            fronts |= copied  # Two volumes may have one title page.
            continue
        if copied - present:
            plan.former_copies[page_id] = copied - present
        if copied & present:
            plan.copies[page_id] = copied & present
            if not ((page := pages.by_id(store, page_id)) and page.title in titles):
                plan.retitled_copies[page_id] = url
    spared = fronts.union(*plan.former_copies.values())
    plan.texts = {(sha256, host) for sha256, host in plan.texts if sha256 not in spared}


def _other_addresses(store: Store, erased: Iterable[str]) -> set[str]:
    """That would give the same text: the other final slash, duplicates and old addresses."""
    found = set()
    for url in filter(is_web_url, erased):
        if "#" not in url:
            found.update(spellings_of(url))
        found.update(urls.duplicates_of(store, url))
        if len(sources := urls.redirecting_to(store, url)) <= _MOST_REDIRECTS_TO_A_PAGE:
            found.update(sources)
    # An address that has a stored page of its own loses only the removed texts.
    return {url for url in found if not removals.covered(store, "pages", url, False)}


def to_list(store: Store, plan: Removal) -> Removals:
    """The rows that put a removal on the list."""
    root, starts = url_key(plan.url), [plan.url, *plan.subdomains] if plan.whole_site else []
    addresses = pages.addresses(store) if plan.copies else {}
    erased = [*plan.pages.values()]
    for page_id, copied in plan.copies.items():
        url = addresses[page_id]
        if erasure.all_hashes(store, page_id) <= copied and not _is_reused(store, url):
            erased.append(url)
    whole_hosts = {host_of(s) for s in starts if is_web_url(s) and split(s)[1] == "/"}
    erased = [url for url in erased if not (is_web_url(url) and host_of(url) in whole_hosts)]
    if not plan.whole_site:
        erased.append(plan.url)
    single = {*erased, *_other_addresses(store, erased)}
    keys = {url_key(url) for url in single if not any(is_within(url, start) for start in starts)}
    return Removals(
        [RemovedAddress(url_key(start), True, root) for start in starts]
        + [RemovedAddress(key, False, root) for key in sorted(keys)],
        [
            RemovedText(sha256, host, root, plan.sketches.get(sha256, b"").hex())
            for sha256, host in plan.texts
            if host not in whole_hosts
        ],
    )


class Remaining(NamedTuple):
    """The URLs of pages that a removal leaves. Each is in one list."""

    former_copies: list[str]
    alike: list[str]
    quoting: list[str]


def remaining(store: Store, plans: list[Removal], trimmed: Iterable[str]) -> Remaining:
    """After the erasure. `trimmed` pages have lost their exact copy."""
    addresses = pages.addresses(store)

    def stored(groups: Iterable[Iterable[int]]) -> set[str]:
        return {addresses[i] for group in groups for i in group if i in addresses}

    former = stored(plan.former_copies for plan in plans)
    alike = stored(plan.alike for plan in plans) - former - {*trimmed}
    quoting = stored(plan.quoting for plan in plans) - former - alike
    return Remaining(sorted(former), sorted(alike), sorted(quoting))


def reread_quoting_pages(store: Store, plans: Iterable[Removal]) -> None:
    """Their site may have taken the text off them too."""
    addresses = pages.addresses(store)
    with store.write():
        for page_id in {page_id for plan in plans for page_id in plan.quoting} & addresses.keys():
            urls.queue_whole(store, addresses[page_id])
