"""Writing the next generation: the last one's files are linked, and only changes are added."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import tantivy

from tshol.errors import TsholError
from tshol.files.atomic_file import replace_file
from tshol.files.checked_json import write_checked
from tshol.index.embedded import folder
from tshol.index.embedded.integrity import describe_files
from tshol.index.engine import FACETS, TEXT_FIELDS, Assets, Document, Generation, VersionChain

_HEAP_BYTES = 400_000_000
_VERSIONS_HEAP_BYTES = 50_000_000
_BUFFER_BYTES = 1 << 18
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
    schema.add_unsigned_field("arrival", fast=True)
    schema.add_unsigned_field("day", fast=True)
    schema.add_unsigned_field("record", fast=True)
    tantivy.Index(schema.build(), str(path))


def _create_versions(path: Path) -> None:
    schema = tantivy.SchemaBuilder()
    for name in ("id", "terms"):
        schema.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    schema.add_unsigned_field("record", fast=True)
    path.mkdir()
    tantivy.Index(schema.build(), str(path))


def _append(records: BinaryIO, record: bytes) -> int:
    """Returns where it starts."""
    offset = records.tell()
    records.write(folder.RECORD_LENGTH.pack(len(record)))
    records.write(record)
    return offset


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # A file system without hard links.
        shutil.copyfile(source, target)


def _link_generation(source: Path, manifest: folder.Manifest, target: Path) -> None:
    for name in manifest:
        if not name.startswith(folder.ASSETS):
            (target / name).parent.mkdir(exist_ok=True)
            _link(source / name, target / name)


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
        self._inherited = folder.read_description(root, base.number)[1] if base else {}
        self._base_path = root / str(base and base.number)
        with _writing():
            if base:
                _link_generation(self._base_path, self._inherited, self._path)
            else:
                _create(terms)
                (self._path / folder.RECORDS).touch()
            index = tantivy.Index.open(str(terms))
            index.config_reader("manual")
            self._schema = index.schema
            self._inherited_bytes = (self._path / folder.RECORDS).stat().st_size
            # One keeps up with the Python that feeds it, and more would leave more segments.
            self._writer = index.writer(_HEAP_BYTES, 1)
        self._finishing: Future[None] | None = None

    def delete(self, ids: Iterable[int]) -> None:
        # Deleting by term would read each id as signed, and match nothing.
        with _writing():
            if listed := list(ids):
                stale = tantivy.Query.term_set_query(self._schema, "id", listed)
                self._writer.delete_documents_by_query(stale)

    @contextmanager
    def _records(self) -> Iterator[BinaryIO]:
        with (self._path / folder.RECORDS).open("ab", _BUFFER_BYTES) as records:
            yield records
            records.flush()
            os.fsync(records.fileno())

    def add(self, documents: Iterable[Document]) -> None:
        """Once, with all the documents."""
        with self._records() as records:
            self._add(documents, records)
            self._finish()

    def _finish(self) -> Future[None]:
        """Once: tantivy writes out its segments, while the caller goes on to make the assets."""

        def finish() -> None:
            self._writer.commit()
            self._writer.wait_merging_threads()

        if self._finishing is None:
            thread = ThreadPoolExecutor(1)
            self._finishing = thread.submit(finish)
            thread.shutdown(wait=False)
        return self._finishing

    def _add(self, documents: Iterable[Document], records: BinaryIO) -> None:
        queued = 0
        for document in documents:
            fields = tantivy.Document()
            for name in (*TEXT_FIELDS, *FACETS):
                if value := getattr(document, name):
                    fields.add_text(name, value)
            for name in ("id", "group", "arrival", "day"):
                fields.add_unsigned(name, getattr(document, name))
            # The last bit says whether it has a group, so most queries never open that column.
            fields.add_unsigned("recency", document.recency << 1 | bool(document.group))
            fields.add_unsigned("record", _append(records, document.record))
            queued += len(document.pairs)
            with _writing():
                self._writer.add_document(fields)
                if queued > _COMMIT_AFTER_CHARACTERS:
                    self._writer.commit()
                    queued = 0

    def add_version_chains(self, chains: Iterable[VersionChain]) -> None:
        with self._records() as records:
            placed = [(chain.id, chain.terms, _append(records, chain.record)) for chain in chains]
        if not placed:
            return
        path = self._path / folder.VERSIONS
        with _writing():
            if not path.exists():
                _create_versions(path)
            index = tantivy.Index.open(str(path))
            index.config_reader("manual")
            writer = index.writer(_VERSIONS_HEAP_BYTES, 1)
            for chain_id, terms, offset in placed:
                fields = tantivy.Document(id=chain_id, terms=terms)
                fields.add_unsigned("record", offset)
                writer.delete_documents_by_term("id", chain_id)
                writer.add_document(fields)
            writer.commit()
            writer.wait_merging_threads()

    def commit(self, generation: Generation, assets: Assets) -> None:
        (self._path / folder.ASSETS).mkdir()
        for name, content in assets.items():
            asset = f"{folder.ASSETS}/{name}"
            if content is None:
                _link(self._base_path / asset, self._path / asset)
            else:
                replace_file(self._path / asset, content)
                self._inherited.pop(asset, None)
        with _writing():
            self._finish().result()
        files = describe_files(self._path, self._inherited)
        listed = {name: tuple(state) for name, state in files.items()}
        write_checked(self._path / folder.DESCRIPTION, (generation, listed))
        final = self._root / str(generation.number)
        shutil.rmtree(final, ignore_errors=True)
        self._path.rename(final)
        self._activate(generation.number)

    def abandon(self) -> None:
        if self._finishing:
            self._finishing.exception()
        with suppress(ValueError, RuntimeError):
            self._writer.wait_merging_threads()
        with suppress(OSError):  # Once committed, the file is no longer here.
            os.truncate(self._path / folder.RECORDS, self._inherited_bytes)
        shutil.rmtree(self._path, ignore_errors=True)
