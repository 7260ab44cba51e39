"""An export: the chosen pages, in order of URL, as JSON Lines, WARC or plain text."""

import gzip
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from tshol.errors import TsholError
from tshol.exporting.filters import ExportFilter
from tshol.exporting.items import ExportedPage
from tshol.exporting.jsonl import write_jsonl
from tshol.exporting.text import write_text
from tshol.exporting.warc import write_warc
from tshol.files.atomic_file import atomic_write
from tshol.files.compressed_files import compressing, compression_of
from tshol.files.file_types import type_by_name
from tshol.index.engine import Progress
from tshol.store import moves, pages, versions
from tshol.store.database import STORE_FILE, Store, has_store, store_for_reading
from tshol.store.page_types import Version, VersionState
from tshol.store.pages import OnDamage, log_damage

Format = Literal["jsonl", "warc", "text"]
_FORMATS: dict[str, Format] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".txt", ".text"), "text"),
    ".warc": "warc",
}
_SPREADSHEET_SUFFIXES = {".csv", ".tsv", ".xls", ".xlsx", ".ods"}
_OTHER_SUFFIXES = """
    .parquet .pq .arrow .feather .avro .orc .h5 .hdf5 .pkl .pickle .npy .npz .rds .msgpack .bson
    .sqlite .sqlite3 .db .duckdb .sql .yaml .yml .toml .tex .bib .ris .rst .conll .conllu .tmx
    .rdf .ttl .arc .wat .cdx .mobi .lz4 .lzma .br .zstd .gzip .bzip2
""".split()


def format_by_name(output: Path | None) -> Format | None:
    """None if the name asks for no format. Raises TsholError for one that is not written."""
    for suffix in reversed([suffix.lower() for suffix in output.suffixes[-2:]] if output else []):
        if suffix in _FORMATS:
            return _FORMATS[suffix]
        is_known = suffix in _OTHER_SUFFIXES or type_by_name(suffix)
        if suffix in _SPREADSHEET_SUFFIXES or (is_known and not compression_of(Path(f"a{suffix}"))):
            remedy = (
                "For a spreadsheet, use `tshol search QUERY --csv FILE`."
                if suffix in _SPREADSHEET_SUFFIXES
                else "Choose one of those, or keep the name and give --format."
            )
            raise TsholError(
                f"tshol does not write {suffix} files. An export is JSON Lines (.jsonl), "
                f"WARC (.warc) or plain text (.txt). {remedy}"
            )
    return None


def export_pages(
    directory: Path,
    selection: ExportFilter,
    output: Path | None,
    file_format: Format | None,
    progress: Progress,
    on_damage: OnDamage = log_damage,
) -> int:
    """Write the store as it stands at the start. Returns the number of pages or versions."""
    if not has_store(directory):
        raise TsholError(f"There is no store in {directory}. Crawl or import something first.")
    if output and output.resolve() == (directory / STORE_FILE).resolve():
        raise TsholError(f"{output} is the store itself. Choose another name.")
    compression = compression_of(output)
    file_format = file_format or format_by_name(output)
    is_warc = file_format == "warc"
    with store_for_reading(directory) as store, store.snapshot(), atomic_write(output) as file:
        chosen = _chosen(store, selection, is_warc, progress, on_damage)
        if is_warc and compression == "gz":
            return write_warc(chosen, file, partial(gzip.compress, compresslevel=3, mtime=0))
        with compressing(file, compression) as stream:
            if is_warc:
                return write_warc(chosen, stream)
            return (write_text if file_format == "text" else write_jsonl)(chosen, stream)


def _chosen(
    store: Store,
    selection: ExportFilter,
    with_originals: bool,
    progress: Progress,
    on_damage: OnDamage,
) -> Iterator[ExportedPage]:
    listed, admits = pages.in_url_order(store), selection.predicate()
    url_of = dict(listed) if selection.all_versions else {}
    for done, (page_id, url) in enumerate(listed, 1):
        progress(done, len(listed))
        page = next(pages.read(store, [(page_id, url)], on_damage), None)
        if not (admits(page) if page else selection.admits_every_page):
            continue
        # The earlier versions of a damaged page are all that is left of it.
        if selection.all_versions:
            moved = moves.moved_versions(store, page_id)
            for version in versions.earlier(
                store, page_id, url, on_damage, with_originals=with_originals
            ):
                moved_to = url_of.get(moved.get(version.sha256, 0))
                yield ExportedPage(url, version, VersionState.EARLIER, moved_to)
        if page:
            original = pages.original(store, page_id, on_damage) if with_originals else None
            state = VersionState.HIDDEN if page.hidden else VersionState.CURRENT
            version = Version.of(page, page.source, original)
            moved_to = url_of.get(moves.moved_to(store, page_id) or 0) if page.hidden else None
            yield ExportedPage(url, version, state if selection.all_versions else None, moved_to)
