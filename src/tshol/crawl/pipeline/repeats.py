"""Pages that only repeat a host's articles: print versions, and lists by tag or date."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from tshol.crawl.policy.page_similarity import Excerpts
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.extract.document import extract_document
from tshol.extract.extracted import Extracted, Unreadable
from tshol.files.zstd_blocks import unpack_text
from tshol.store import near_duplicates, pages
from tshol.store.crawl import pending_changes, urls
from tshol.store.crawl.pending_changes import PendingChange
from tshol.store.crawl.urls import UrlRecord
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Reason, Verdict
from tshol.store.page_types import StoredPage
from tshol.text.clauses import distinct_clauses
from tshol.urls.page_kinds import is_archive_url, is_print_url
from tshol.urls.parts import is_web_url, split
from tshol.urls.same_site import host_of

LEAST_OWN_TEXT = 200
"""Characters. Less is a heading, a byline or a notice that nothing was found."""
_MOST_LINKS = 300
_FEW_LINKS = 2
_SIBLINGS = 20
_LAST_PART = re.compile(r"(?<=[/=])[^/=]*+/?$")
_OPENING = 20_000
"""Characters of each linked page that are compared."""


def repetition(
    buffer: WriteBuffer, record: UrlRecord, document: Extracted, text: str
) -> Verdict | None:
    """The verdict on a page that adds next to nothing to the stored pages.

    `text` is the document's without its site's template, as theirs are.
    """
    if record.depth == 0:
        return None
    if text != document.text:
        document = replace(document, text=text)
    if is_archive_url(record.url) and _is_bare_archive(buffer.committed(), record.url, document):
        return Verdict(Outcome.ARCHIVE)
    original = _original(buffer, record, document)
    return Verdict(Outcome.DUPLICATE, Reason.VERSION, original) if original else None


def _searchable(store: Store, url: str, others: Iterable[str]) -> list[StoredPage]:
    """Those of the `others` that are stored pages of the URL's host."""
    own = (other for other in others if other != url and host_of(other) == host_of(url))
    found = (pages.find(store, other) for other in islice(own, _MOST_LINKS))
    return [page for page in found if page and not page.hidden]


def _alike(store: Store, document: Extracted) -> list[str]:
    sketch = near_duplicates.sketch(document.title, document.text)
    return list(filter(is_web_url, urls.of_near_duplicates(store, sketch)))


def _quoted(text: str, sources: Iterable[StoredPage]) -> int:
    excerpts = Excerpts(f"{page.title}\n\n{page.text[:_OPENING]}" for page in sources)
    return sum(map(len, excerpts.found_in(text)))


def _is_bare_archive(store: Store, url: str, document: Extracted) -> bool:
    length = sum(map(len, distinct_clauses(document.text)))
    if length < LEAST_OWN_TEXT:
        return True
    linked = (link.url for link in document.links if not is_archive_url(link.url))
    articles = [other for other in linked if split(other)[1] != "/"]
    sources = _searchable(store, url, articles)
    # The other months or tags may all show one notice.
    siblings = filter(is_archive_url, urls.stored_under(store, _LAST_PART.sub("", url), _SIBLINGS))
    for other in _searchable(store, url, siblings):
        sources += [other] if near_duplicates.is_same_article(other.text, document.text) else []
    return length - _quoted(document.text, sources) < max(LEAST_OWN_TEXT, length // 4)


def _original(buffer: WriteBuffer, record: UrlRecord, document: Extracted) -> str | None:
    """A version tells itself by its address, by a canonical link, or by its lack of menus."""
    url, canonical = record.url, document.canonical
    others = [canonical] if canonical and canonical != url and split(canonical)[1] != "/" else []
    is_print = is_print_url(url)
    if is_print or (len(document.links) <= _FEW_LINKS and not canonical):
        source = urls.by_id(buffer.store, record.found_on)
        others += [source.url] if source and source.depth and source.outcome is Outcome.KEPT else []
    if is_print:
        others += _alike(buffer.committed(), document)
    for page in _searchable(buffer.store, url, others):
        if is_print_url(page.url) or is_archive_url(page.url) or split(page.url)[1] == "/":
            continue
        is_declared = is_print or page.url == canonical
        is_named_after = (
            page.title and page.title != document.title and page.title in document.title
        )
        if (is_declared or is_named_after) and _adds_little(document.text, page, is_declared):
            return page.url
    return None


def _adds_little(text: str, article: StoredPage, is_declared: bool) -> bool:
    ours, theirs = distinct_clauses(text), distinct_clauses(f"{article.title}\n\n{article.text}")
    own, length = sum(map(len, ours - theirs)), sum(map(len, ours))
    is_most_of_it = near_duplicates.is_edit(article.text, text)
    return is_most_of_it and own < min(LEAST_OWN_TEXT, length // (2 if is_declared else 5))


def is_list_page(store: Store, change: PendingChange) -> bool:
    """Whether a page's new text is mostly taken from the stored pages that it links to."""
    packed = pending_changes.new_version(store, change)
    if not (packed and (original := packed.original) and "html" in original.content_type.lower()):
        return False
    try:
        links = extract_document(original.body, change.url, original.content_type).links
    except Unreadable:
        return False
    text = unpack_text(packed.text)
    linked = _searchable(store, change.url, (link.url for link in links))
    return 2 * _quoted(text, linked) >= len(text)
