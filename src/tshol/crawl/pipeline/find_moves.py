"""Telling where a lost page has moved, so that its snapshot address can follow it."""

from tshol.crawl.policy.page_similarity import is_much_shorter
from tshol.store import moves, pages
from tshol.store.crawl import pending_changes, urls
from tshol.store.crawl.urls import UrlRecord
from tshol.store.database import Store
from tshol.store.near_duplicates import is_edit, is_same_article
from tshol.store.outcomes import Reason, Verdict
from tshol.store.page_types import StoredPage
from tshol.urls.parts import is_web_url
from tshol.urls.same_site import host_of

_POINTERS = (
    Reason.REDIRECT,
    Reason.REDIRECT_OUT_OF_SCOPE,
    Reason.ORIGINAL,
    Reason.SESSION,
    Reason.VERSION,
)
_MOST_HOPS = 12
_LINKED_UP_TO = "moves_linked"


def destination(store: Store, verdict: Verdict) -> str | None:
    """Where a URL's redirects, or its being a duplicate, lead in the end."""
    url = None
    for _ in range(_MOST_HOPS):
        if verdict.reason not in _POINTERS or not verdict.detail:
            break
        url = verdict.detail
        if (record := urls.find(store, url)) is None:
            break
        verdict = record.verdict
    return url


def final_record(store: Store, url: str) -> UrlRecord | None:
    """Where a URL's redirects end, as far as the crawler followed them."""
    record = urls.find(store, url)
    for _ in range(_MOST_HOPS):
        if record and record.verdict.reason in (Reason.REDIRECT, Reason.SESSION):
            record = urls.find(store, record.verdict.detail or "") or record
    return record


def _sound_page(store: Store, url: str | None) -> StoredPage | None:
    page = pages.find(store, url) if url else None
    return page if page and not (page.hidden or pending_changes.find(store, page.url)) else None


def successor(store: Store, old: StoredPage, verdict: Verdict) -> StoredPage | None:
    """The page that has the old one's text, or an edit of it: where it points, or on its host."""
    new = _sound_page(store, destination(store, verdict))
    if new and is_same_article(old.text, new.text):
        return new
    if not is_web_url(old.url):
        return None
    alike = [
        (url, title, sha256)
        for url, title, sha256 in moves.lookalikes(store, old.sha256, old.copy_group)
        if is_web_url(url) and host_of(url) == host_of(old.url)
        if url != old.url
    ]
    alike.sort(key=lambda found: found[2] != old.sha256)
    same_title = [url for url, title, _ in alike if title == old.title]
    # A new template may change the title. Several pages with one text have a stock text.
    same_text = [url for url, _, sha256 in alike if sha256 == old.sha256]
    candidates = same_title or (same_text if len(same_text) == 1 else [])
    return next(filter(None, (_sound_page(store, url) for url in candidates)), None)


def _rewritten_successor(store: Store, old: StoredPage, verdict: Verdict) -> StoredPage | None:
    """A page that only this one redirects to, and that has its title or much of its text.

    Deleted pages lead to a home page, a notice or another article.
    """
    if verdict.reason is not Reason.REDIRECT or not verdict.detail:
        return None
    new = _sound_page(store, destination(store, verdict))
    source, target = urls.find(store, old.url), urls.find(store, verdict.detail)
    if not (new and source and target) or new.id < old.id or is_much_shorter(old.text, new.text):
        return None
    is_its_own = target.found_on == source.id or (new.title == old.title and target.depth > 0)
    if not is_its_own or urls.redirecting_to(store, target.url) != [old.url]:
        return None
    is_related = is_edit(old.text, new.text) or is_edit(new.text, old.text)
    return new if is_related or moves.alone_share_title(store, old, new) else None


def link_moved_pages(store: Store) -> None:
    """For hidden pages, whichever came first: the loss of the old address or the new page."""
    since, now = store.counter(_LINKED_UP_TO), store.last_change()
    if since == now:
        return
    for old in filter(None, (pages.by_id(store, lost) for lost in moves.unlinked(store, since))):
        verdict = pages.hidden_verdict(store, old.url)
        new = verdict and (
            successor(store, old, verdict) or _rewritten_successor(store, old, verdict)
        )
        if new:
            with store.write():
                # A running crawl may have found it at its old address again.
                if pages.hidden_verdict(store, old.url):
                    moves.link(store, old.id, new.id)
                    urls.end_doubt(store, old.url)
    store.set_fact(_LINKED_UP_TO, now)
