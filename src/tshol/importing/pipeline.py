"""An import: read and check everything first, then store it in short transactions."""

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tshol.clock import timestamp
from tshol.errors import TsholError
from tshol.extract.legacy_encodings import load_tables
from tshol.importing.inputs import find_inputs, read_input
from tshol.importing.items import ImportContext, Item, Omission, PassedOver, Problem
from tshol.importing.revisits import Revisits
from tshol.importing.spool import Spool
from tshol.importing.storing import link_moves, store_all
from tshol.importing.workers import prepare_all
from tshol.index.engine import Progress
from tshol.store.database import Store
from tshol.store.page_types import PackedPage
from tshol.urls.normalize import normalize_url

# Each commit rewrites most pages of the hash indexes, so shorter ones slow a large import down.
TRANSACTION_SECONDS = 1.0
_CACHE_KILOBYTES = 128_000
MAX_LISTED_PROBLEMS = 10_000


logger = logging.getLogger(__name__)


@dataclass
class ImportReport:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    older: int = 0
    """Kept as earlier versions, since the store has later news of the page."""
    removed: int = 0
    """Left out because the operator has removed the URL, its site or the text."""
    repeated: int = 0
    """Further versions of a URL within this import. Those that differ are kept as earlier ones."""
    revisited: int = 0
    """WARC revisit records of a stored URL. Where it had changed meanwhile, it changes back."""
    skipped: int = 0
    problems: list[Problem] = field(default_factory=list)
    """Why the first of the skipped were skipped."""
    omissions: list[Problem] = field(default_factory=list)
    """What is missing from documents that were stored."""
    passed_over: int = 0
    passed_over_files: list[Problem] = field(default_factory=list)
    """Every file in a folder that was not read."""
    _revisits: Revisits = field(default_factory=Revisits, compare=False, repr=False)
    """They wait for the store. The underscore keeps them out of the report's JSON."""

    @property
    def has_revisits(self) -> bool:
        return bool(self._revisits)

    def note(self, problem: Problem) -> None:
        if isinstance(problem, PassedOver):
            self.passed_over += 1
            self.passed_over_files.append(problem)
        elif isinstance(problem, Omission):
            self.omissions.append(problem)
        else:
            self.skipped += 1
            if self.skipped <= MAX_LISTED_PROBLEMS:
                self.problems.append(problem)


def spool_files(
    paths: Sequence[Path],
    spool: Spool,
    progress: Progress,
    *,
    base_url: str | None = None,
    skip_bad: bool = False,
) -> ImportReport:
    """Read every file into `spool`, touching nothing else. Progress is in kilobytes.

    Raises TsholError at the first bad line or torn record, unless `skip_bad`.
    """
    if base_url and not normalize_url(base_url):
        raise TsholError(f"{base_url!r} is not an address such as https://example.org/.")
    report = ImportReport()
    items = _items(paths, spool.data_directory, base_url, progress)
    context = ImportContext(load_tables(spool.data_directory), timestamp())
    for prepared in prepare_all(items, context):
        if isinstance(prepared, PackedPage):
            spool.add(prepared)
        elif not isinstance(prepared, Problem):
            report._revisits.add(prepared)
        elif prepared.damaged and not skip_bad:
            raise TsholError(
                f"{str(prepared).rstrip('.')}. Nothing was imported. "
                "Mend the file, or add --skip-bad to import what can be read."
            )
        else:
            report.note(prepared)
    report.repeated = spool.repeats
    return report


def _items(
    paths: Sequence[Path], data_directory: Path, base_url: str | None, progress: Progress
) -> Iterator[Item]:
    inputs = find_inputs(paths, data_directory)
    total = sum(found.size for found in inputs) >> 10
    done = 0

    def reached(position: int) -> None:
        progress((done + position) >> 10, total or None)

    for found in inputs:
        logger.info("Reading %s", found.path)
        yield from read_input(found, base_url, reached)
        done += found.size


def store_spooled(spool: Spool, store: Store, report: ImportReport, progress: Progress) -> None:
    """Other writers get a turn between transactions. If cut off, the same import finishes it."""
    (usual_cache,) = store.db.execute("PRAGMA cache_size").fetchone()
    store.db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    stored = store_all(store, spool)
    done = 0
    while done < len(spool):
        with store.write():
            deadline = time.monotonic() + TRANSACTION_SECONDS
            for outcomes in stored:
                for outcome in outcomes:
                    setattr(report, outcome, getattr(report, outcome) + 1)
                done += 1
                if time.monotonic() > deadline:
                    break
        progress(done, len(spool))
    link_moves(store, spool.moves)
    for result in report._revisits.store(store):
        if isinstance(result, Problem):
            report.note(result)
        elif result == "added":
            report.added += 1
        else:
            report.revisited += 1
    store.db.execute(f"PRAGMA cache_size = {usual_cache}")
