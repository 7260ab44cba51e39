"""An export: the chosen pages, in order of URL, as JSON Lines or WARC."""

import gzip
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from tshol.errors import TsholError
from tshol.exporting.filters import ExportFilter
from tshol.exporting.jsonl import write_jsonl
from tshol.exporting.warc import write_warc
from tshol.files.atomic_file import atomic_write
from tshol.files.compressed_files import compressing, compression_of
from tshol.store import pages
from tshol.store.database import STORE_FILE, Store, has_store

_SPREADSHEET_SUFFIXES = {".csv", ".tsv", ".xls", ".xlsx", ".ods"}


def export_pages(
    directory: Path,
    selection: ExportFilter,
    output: Path | None,
    file_format: Literal["jsonl", "warc"] | None,
    progress: Callable[[int, int | None], None],
) -> int:
    """Write the store as it stands at the start. Returns the number of pages."""
    if not has_store(directory):
        raise TsholError(f"There is no store in {directory}. Crawl or import something first.")
    if output and output.resolve() == (directory / STORE_FILE).resolve():
        raise TsholError(f"{output} is the store itself. Choose another name.")
    compression = compression_of(output)
    suffixes = {suffix.lower() for suffix in output.suffixes[-2:]} if output else set()
    if suffixes & _SPREADSHEET_SUFFIXES and not file_format:
        raise TsholError(
            "An export is JSON Lines (.jsonl) or WARC (.warc). "
            "For a spreadsheet, use `tshol search QUERY --csv FILE`."
        )
    with Store(directory) as store, store.snapshot(), atomic_write(output) as file:
        chosen = selection.filter(_all_pages(store, progress))
        if file_format == "jsonl" or not (file_format or ".warc" in suffixes):
            with compressing(file, compression) as stream:
                return write_jsonl(chosen, stream)
        with_originals = ((page, pages.original(store, page.id)) for page in chosen)
        if compression == "gz":
            return write_warc(
                with_originals, file, partial(gzip.compress, compresslevel=3, mtime=0)
            )
        with compressing(file, compression) as stream:
            return write_warc(with_originals, stream)


def _all_pages(
    store: Store, progress: Callable[[int, int | None], None]
) -> Iterator[pages.StoredPage]:
    total = pages.count_searchable(store)
    for done, page in enumerate(pages.searchable(store), 1):
        progress(done, total)
        yield page
