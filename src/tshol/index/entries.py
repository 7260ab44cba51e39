"""Stored pages as the finished terms and the records that an engine receives."""

from collections.abc import Iterable, Iterator
from datetime import date

from tshol.index.analysis import Analyser, Analysis, halves_of
from tshol.index.engine import Entry
from tshol.index.records import Heading, pack_record
from tshol.index.tags import page_key, site_tags, tag
from tshol.store.pages import StoredPage
from tshol.text.tokens import BREAK

_ID_BITS = 40
_BATCH_BYTES = 200_000
"""Of compressed text: enough to spread the cost of NumPy's calls."""
_BATCH_PAGES = 500


def _pairs(halves: str) -> str:
    return halves[halves.find(" ") + 1 : halves.rfind(" ")]


def _entry(page: StoredPage, title: Analysis, body: Analysis) -> Entry:
    key = page_key(page.url)
    site, tags = site_tags(page.url)
    day = date.fromisoformat(page.date).toordinal() if page.date else 0
    heading = Heading(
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
    return Entry(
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
        record=pack_record(heading, body.stream, body.checkpoints, page.packed_text),
    )


def _batches(pages: Iterable[StoredPage]) -> Iterator[list[StoredPage]]:
    batch, size = [], 0
    for page in pages:
        batch.append(page)
        size += len(page.packed_text)
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_PAGES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def make_entries(pages: Iterable[StoredPage], analyser: Analyser) -> Iterator[Entry]:
    for batch in _batches(pages):
        analysed = analyser.analyse([text for page in batch for text in (page.title, page.text)])
        yield from map(_entry, batch, analysed[0::2], analysed[1::2])
