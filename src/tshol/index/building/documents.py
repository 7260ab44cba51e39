"""Stored pages as the documents that an engine indexes: finished terms, and a record."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import takewhile

import numpy as np

from tshol.files.version_deltas import Content, pack_delta
from tshol.index.building.analysis import Analyser, Analysis, halves_of
from tshol.index.building.counting import FrequencyCounter, whole_page
from tshol.index.engine import Document, VersionChain, recency_of
from tshol.index.field_tags import field_tags
from tshol.index.stored_fields import Metadata, Record, pack_record
from tshol.index.tags import site_tags, tag
from tshol.index.version_chains import Link, pack_chain
from tshol.store import moves, pages, versions
from tshol.store.database import Store
from tshol.store.page_types import NOSNIPPET, StoredPage
from tshol.text.editions.details import Details
from tshol.text.editions.places import has_markers
from tshol.text.editions.work_names import works_marked
from tshol.text.tokens import BREAK
from tshol.urls.page_keys import page_key, public_url

_BATCH_CHARACTERS = 400_000
"""Enough to spread the cost of NumPy's calls."""
_BATCH_PAGES = 500


def _pairs(halves: str) -> str:
    return halves[halves.find(" ") + 1 : halves.rfind(" ")]


def _document(
    page: StoredPage,
    former: Sequence[StoredPage],
    title: Analysis,
    body: Analysis,
    counter: FrequencyCounter,
    is_marked: bool,
    works: Sequence[str],
) -> Document:
    hashes = whole_page(title.hashes, body.hashes)
    counter.add(hashes)
    first = min((page, *former), key=lambda each: each.id)
    key, url = page_key(page.url), public_url(page.url)
    site, tags = site_tags(url)
    tags += [tag("former", page_key(old.url)) for old in former]
    details = Details.decode(page.details).public() if page.details else None
    if details or works:
        tags += field_tags(details.fields if details else {}, works)
    day = date.fromisoformat(page.date).toordinal() if page.date else 0
    metadata = Metadata(
        key,
        url,
        site,
        page.title,
        title.stream,
        page.date,
        page.language,
        page.fetched_at,
        page.sha256,
        bool(page.noarchive),
        page.id,
        [old.id for old in former if not old.noarchive],
        page_key(first.url) if former else key,
        first.first_stored_at,
        details.encode() if details else "",
        is_marked,
        page.noarchive == NOSNIPPET,
    )
    codes = np.frombuffer(hashes, np.uint32).astype("<u2").tobytes()
    return Document(
        id=page.id,
        recency=recency_of(day, page.id),
        arrival=first.id,
        group=page.copy_group,
        day=day,
        words=(title.stream + body.stream).replace(BREAK, " "),
        # No query holds two BREAKs in a row, so no phrase runs from the title into the body.
        pairs=_pairs(title.halves + halves_of(BREAK) * 2 + body.halves),
        title_words=title.stream.replace(BREAK, " ").strip(),
        title_pairs=_pairs(title.halves),
        tags=" ".join((tag("key", key), tag("language", page.language), *tags)),
        site=site,
        year=page.date[:4] if page.date else "",
        language=page.language,
        record=pack_record(metadata, codes, body.stream, body.checkpoints, page.packed_text),
    )


def _batches(stored: Iterable[StoredPage]) -> Iterator[tuple[list[StoredPage], list[str]]]:
    """Pages, and the title and the text of each in turn."""
    batch, texts, size = [], [], 0
    for page in stored:
        batch.append(page)
        texts += [page.title, page.text]
        size += len(page.title) + len(texts[-1])
        if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_PAGES:
            yield batch, texts
            batch, texts, size = [], [], 0
    if batch:
        yield batch, texts


def make_documents(
    stored: Iterable[StoredPage],
    analyser: Analyser,
    counter: FrequencyCounter,
    former_pages: Callable[[int], Sequence[StoredPage]] = lambda page_id: (),
) -> Iterator[Document]:
    for batch, texts in _batches(stored):
        analysed = analyser.analyse(texts)[::-1]
        marked = [(has_markers(text), works_marked(text)) for text in texts[1::2]]
        texts.clear()
        # All are made before the engine gets any, so that each step's code stays in the CPU's
        # cache. Popped, so that a large page's analysis is freed before the engine copies it.
        yield from [
            _document(page, former_pages(page.id), analysed.pop(), analysed.pop(), counter, *marks)
            for page, marks in zip(batch, marked, strict=True)
        ]


def indexed_page(record: Record, url: str, group: int) -> StoredPage:
    """A page as the store had it when it was indexed, less the fields that readers do not see."""
    about = record.metadata
    fields = (about.title, about.date, about.language, about.fetched_at, about.sha256)
    text = bytes(record.packed_text())
    noarchive = NOSNIPPET if about.nosnippet else int(about.noarchive)
    page = StoredPage(about.id, url, *fields, noarchive, None, group, text)
    return page._replace(first_stored_at=about.first_stored_at, details=about.details)


def make_version_chains(store: Store, since: int | None) -> Iterator[VersionChain]:
    """Those that have changed; with None, all. A moved page's last text is a chain of its own."""
    for page_id, chain in versions.chains(store, since):
        sound = filter(None, takewhile(bool, versions.rows(store, page_id, chain)))
        links = [
            Link(None if row.noarchive else row.sha256.hex(), row.fetched_at, row.content)
            for row in sound
        ]
        yield pack_chain(page_id, chain, links)
    for page_id in moves.moved_since(store, since or 0):
        if (old := pages.by_id(store, page_id)) and not old.noarchive:
            content = Content(old.title, old.date, old.language, old.text, old.details)
            whole = pack_delta(content.encode(), b"")
            yield pack_chain(page_id, "last", [Link(old.sha256, old.fetched_at, whole)])
