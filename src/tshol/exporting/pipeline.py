"""An export: the chosen pages, in order of URL, as JSON Lines or WARC."""

import gzip
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from tshol.errors import TsholError
from tshol.exporting.filters import ExportFilter
from tshol.exporting.items import ExportedPage
from tshol.exporting.jsonl import write_jsonl
from tshol.exporting.warc import write_warc
from tshol.files.atomic_file import atomic_write
from tshol.files.compressed_files import compressing, compression_of
from tshol.index.engine import Progress
from tshol.store import moves, pages, versions
from tshol.store.database import STORE_FILE, Store, has_store, store_for_reading
from tshol.store.page_types import Version, VersionState
from tshol.store.pages import OnDamage, log_damage

_SPREADSHEET_SUFFIXES = {".csv", ".tsv", ".xls", ".xlsx", ".ods"}


def export_pages(
    directory: Path,
    selection: ExportFilter,
    output: Path | None,
    file_format: Literal["jsonl", "warc"] | None,
    progress: Progress,
    on_damage: OnDamage = log_damage,
) -> int:
    """Write the store as it stands at the start. Returns the number of pages or versions."""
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
    is_warc = file_format == "warc" or (not file_format and ".warc" in suffixes)
    with store_for_reading(directory) as store, store.snapshot(), atomic_write(output) as file:
        chosen = _chosen(store, selection, is_warc, progress, on_damage)
        if is_warc and compression == "gz":
            return write_warc(chosen, file, partial(gzip.compress, compresslevel=3, mtime=0))
        with compressing(file, compression) as stream:
            return write_warc(chosen, stream) if is_warc else write_jsonl(chosen, stream)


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
