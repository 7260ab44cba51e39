"""Stored pages as the documents that an engine indexes: finished terms, and a record."""

from collections.abc import Iterable, Iterator
from datetime import date

from tshol.index.analysis import Analyser, Analysis, halves_of
from tshol.index.engine import Document
from tshol.index.stored_fields import Metadata, pack_record
from tshol.index.tags import page_key, site_tags, tag
from tshol.store.pages import StoredPage
from tshol.text.tokens import BREAK

_ID_BITS = 40
_BATCH_CHARACTERS = 400_000
"""Enough to spread the cost of NumPy's calls."""
_BATCH_PAGES = 500


def _pairs(halves: str) -> str:
    return halves[halves.find(" ") + 1 : halves.rfind(" ")]


def _document(page: StoredPage, title: Analysis, body: Analysis) -> Document:
    key = page_key(page.url)
    site, tags = site_tags(page.url)
    day = date.fromisoformat(page.date).toordinal() if page.date else 0
    metadata = Metadata(
        key,
        page.url,
        site,
        page.title,
        title.stream,
        page.date,
        page.language,
        page.fetched_at,
        page.sha256,
        bool(page.noarchive),
    )
    return Document(
        id=page.id,
        recency=((day + 1) << _ID_BITS) - page.id,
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
        record=pack_record(metadata, body.stream, body.checkpoints, page.packed_text),
    )


def _batches(pages: Iterable[StoredPage]) -> Iterator[tuple[list[StoredPage], list[str]]]:
    """Pages, and the title and the text of each in turn."""
    batch, texts, size = [], [], 0
    for page in pages:
        batch.append(page)
        texts += [page.title, page.text]
        size += len(page.title) + len(texts[-1])
        if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_PAGES:
            yield batch, texts
            batch, texts, size = [], [], 0
    if batch:
        yield batch, texts


def make_documents(pages: Iterable[StoredPage], analyser: Analyser) -> Iterator[Document]:
    for batch, texts in _batches(pages):
        analysed = analyser.analyse(texts)[::-1]
        texts.clear()
        # Popped, so that a large page's analysis is freed before the engine copies its document.
        for page in batch:
            yield _document(page, analysed.pop(), analysed.pop())
