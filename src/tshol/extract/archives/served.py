"""An archive that a site serves, as the parts of that one address.

Anyone can write any address into an archive, so none of its pages is stored under its own.
"""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from tshol.extract.archives.mediawiki import read_dump
from tshol.extract.archives.wacz import warc_members
from tshol.extract.archives.warc import (
    PAYLOAD_ERRORS,
    Capture,
    Flaw,
    Record,
    read_capture,
    whole_records,
)
from tshol.extract.extracted import Extracted, Part, Unreadable
from tshol.extract.legacy_encodings import Tables
from tshol.files.file_types import FileType
from tshol.text.language import detect_language
from tshol.urls.parts import as_fragment

MOST_PAGES = 5000
_SUMMARY_CHARACTERS = 500

Extractor = Callable[[bytes, str, str], Extracted]
_Pages = Iterator[tuple[str, Callable[[], Extracted]]]


def read_archive(
    kind: FileType, body: bytes, tables: Tables | None, extract: Extractor
) -> Extracted:
    """Call this in the sandbox. The whole has the start of each part as its text."""
    pages = _wiki_pages(body, tables) if kind is FileType.MEDIAWIKI else _captures(body, extract)
    parts: dict[str, Extracted] = {}
    omissions = []
    for number, (fragment, read) in enumerate(pages):
        if number == MOST_PAGES:
            raise Unreadable(f"the archive has more than {MOST_PAGES:,} pages: import it")
        try:
            page = read()
            if page.unreadable:
                raise Unreadable(page.unreadable)
        except Unreadable as error:
            omissions.append(f"{fragment}: {error}")
        else:
            if page.noindex:
                omissions.append(f"{fragment}: it asks to be left out of search engines")
            elif page.text.strip() and fragment:
                parts[fragment] = replace(page, parts=())
    text = "\n\n".join(page.text[:_SUMMARY_CHARACTERS] for page in parts.values())
    return Extracted(
        text=text,
        language=detect_language(text),
        parts=tuple(Part(*part) for part in parts.items()),
        omissions=tuple(omissions),
        encoding=kind.name.lower(),
    )


def _wiki_pages(body: bytes, tables: Tables | None) -> _Pages:
    for page in read_dump(io.BytesIO(body)):
        if page.is_article:
            yield page.path, partial(page.extract, tables)


def _captures(body: bytes, extract: Extractor) -> _Pages:
    for name, stream in warc_members(io.BytesIO(body)):
        for record in whole_records(stream, name):
            if isinstance(record, Flaw):
                if record.is_tear:
                    raise Unreadable(f"{record.place}: {record.reason}")
                yield record.place, partial(_refuse, record.reason)
            elif record.kind != "revisit":
                yield from _page(record, extract)


def _page(record: Record, extract: Extractor) -> _Pages:
    fragment = as_fragment(record.url)
    try:
        if capture := read_capture(record):
            yield fragment, partial(_extracted, capture, record.url, extract)
    except PAYLOAD_ERRORS as error:
        yield fragment, partial(_refuse, str(error))


def _extracted(capture: Capture, url: str, extract: Extractor) -> Extracted:
    page = extract(capture.body, url, capture.content_type)
    page.noarchive |= capture.noarchive
    return page


def _refuse(reason: str) -> Extracted:
    raise Unreadable(reason)
