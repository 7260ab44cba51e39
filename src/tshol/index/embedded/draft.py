"""Writing the next generation: the last one's files are linked, and only changes are added."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import orjson
import tantivy

from tshol.errors import TsholError
from tshol.files.atomic_file import replace_file
from tshol.index.embedded import folder
from tshol.index.engine import FACETS, KEPT_GENERATIONS, TEXT_FIELDS, Document, Generation

_HEAP_BYTES = 400_000_000
_MOST_THREADS = 2  # One Python thread feeds them, and each leaves segments of its own.
# tantivy queues 10,000 documents whatever their size; a commit drains the queue.
_COMMIT_AFTER_CHARACTERS = 400_000_000
_INDEX_OPTIONS = {"docs": "basic", "freqs": "freq", "positions": "position"}


def _create(path: Path) -> None:
    schema = tantivy.SchemaBuilder()
    for name, detail in TEXT_FIELDS.items():
        schema.add_text_field(
            name, tokenizer_name="whitespace", index_option=_INDEX_OPTIONS[detail]
        )
    for name in FACETS:
        schema.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    schema.add_unsigned_field("id", indexed=True)
    schema.add_unsigned_field("group", indexed=True, fast=True)
    schema.add_unsigned_field("recency", fast=True)
    schema.add_unsigned_field("day", fast=True)
    schema.add_unsigned_field("record", fast=True)
    tantivy.Index(schema.build(), str(path))


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # A file system without hard links.
        shutil.copyfile(source, target)


def _link_generation(source: Path, target: Path) -> None:
    _link(source / folder.RECORDS, target / folder.RECORDS)
    for path in (source / folder.TERMS).iterdir():
        if path.suffix != ".lock":
            _link(path, target / folder.TERMS / path.name)


@contextmanager
def _writing() -> Iterator[None]:
    """tantivy reports a full disk, like every failure, as a ValueError."""
    try:
        yield
    except ValueError as error:
        raise TsholError(
            f"The index could not be written, and the live one is unchanged. Is the disk full? "
            f"({error})"
        ) from None


class EmbeddedDraft:
    def __init__(self, root: Path, base: Generation | None, activate: Callable[[int], None]):
        self._root, self._activate = root, activate
        self._path = root / folder.DRAFT
        shutil.rmtree(self._path, ignore_errors=True)
        terms = self._path / folder.TERMS
        terms.mkdir(parents=True)
        with _writing():
            if base:
                _link_generation(root / str(base.number), self._path)
            else:
                _create(terms)
                (self._path / folder.RECORDS).touch()
            index = tantivy.Index.open(str(terms))
            index.config_reader("manual")
            self._schema = index.schema
            self._inherited_bytes = (self._path / folder.RECORDS).stat().st_size
            threads = 1 if base else min(_MOST_THREADS, os.cpu_count() or 1)
            self._writer = index.writer(_HEAP_BYTES, threads)

    def delete(self, ids: Iterable[int]) -> None:
        # Deleting by term would read each id as signed, and match nothing.
        with _writing():
            if listed := list(ids):
                stale = tantivy.Query.term_set_query(self._schema, "id", listed)
                self._writer.delete_documents_by_query(stale)

    def add(self, documents: Iterable[Document]) -> None:
        with (self._path / folder.RECORDS).open("ab") as records:
            self._add(documents, records)
            records.flush()
            os.fsync(records.fileno())

    def _add(self, documents: Iterable[Document], records: BinaryIO) -> None:
        queued, offset = 0, records.tell()
        for document in documents:
            fields = tantivy.Document()
            for name in (*TEXT_FIELDS, *FACETS):
                if value := getattr(document, name):
                    fields.add_text(name, value)
            for name in ("id", "group", "day"):
                fields.add_unsigned(name, getattr(document, name))
            # The last bit says whether it has a group, so most queries never open that column.
            fields.add_unsigned("recency", document.recency << 1 | bool(document.group))
            fields.add_unsigned("record", offset)
            offset += records.write(
                folder.RECORD_LENGTH.pack(len(document.record)) + document.record
            )
            queued += len(document.pairs)
            with _writing():
                self._writer.add_document(fields)
                if queued > _COMMIT_AFTER_CHARACTERS:
                    self._writer.commit()
                    queued = 0

    def commit(self, generation: Generation, assets: Mapping[str, bytes]) -> None:
        with _writing():
            self._writer.commit()
            self._writer.wait_merging_threads()
        (self._path / folder.ASSETS).mkdir()
        for name, content in assets.items():
            replace_file(self._path / folder.ASSETS / name, content)
        replace_file(self._path / folder.DESCRIPTION, orjson.dumps(generation))
        final = self._root / str(generation.number)
        shutil.rmtree(final, ignore_errors=True)
        self._path.rename(final)
        self._activate(generation.number)
        for number in folder.generation_numbers(self._root)[:-KEPT_GENERATIONS]:
            # Without its description a half-deleted generation is never offered for rollback.
            (self._root / str(number) / folder.DESCRIPTION).unlink(missing_ok=True)
            shutil.rmtree(self._root / str(number))

    def abandon(self) -> None:
        with suppress(ValueError, RuntimeError):
            self._writer.wait_merging_threads()
        with suppress(OSError):  # Once committed, the file is no longer here.
            os.truncate(self._path / folder.RECORDS, self._inherited_bytes)
        shutil.rmtree(self._path, ignore_errors=True)
