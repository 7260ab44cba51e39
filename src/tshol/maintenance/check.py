"""Checking a data directory: every byte of its store and of its index."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass, field

from tshol.errors import (
    DamagedStoreError,
    NoIndexError,
    OutdatedIndexError,
    UnavailableError,
)
from tshol.index.engine import Engine, Progress
from tshol.index.factory import open_engine
from tshol.settings import Settings
from tshol.store import removals
from tshol.store.database import REMOVALS_FILE, store_for_reading
from tshol.store.integrity import StoreReport, check_store


@dataclass
class CheckReport:
    store: StoreReport
    index_faults: list[str] = field(default_factory=list)
    generations: list[int] = field(default_factory=list)
    """Those that are sound."""
    could_open_store: bool = True

    @property
    def is_sound(self) -> bool:
        return not (self.store.problems or self.index_faults)


def check(settings: Settings, progress: Progress) -> CheckReport:
    try:
        with store_for_reading(settings.directory) as store:
            report = CheckReport(check_store(store, progress))
    except (DamagedStoreError, sqlite3.DatabaseError) as error:
        is_ours = isinstance(error, DamagedStoreError)
        fault = str(error) if is_ours else f"The store cannot be opened: {error!s:.400}."
        report = CheckReport(StoreReport(faults=[fault]), could_open_store=False)
    if (settings.directory / REMOVALS_FILE).exists() and not removals.read_copy(settings.directory):
        report.store.faults.append(f"{REMOVALS_FILE} is damaged")
    _check_index(open_engine(settings), report)
    return report


def _check_index(engine: Engine, report: CheckReport) -> None:
    try:
        # An outdated one is not damaged, and is rebuilt when it is next used.
        with suppress(NoIndexError, OutdatedIndexError):
            engine.verify(thorough=True)
            live = engine.reader().generation.number
            for generation in engine.generations():
                if generation.number != live:
                    engine.verify(generation.number, thorough=True)
                report.generations.append(generation.number)
    except UnavailableError as error:
        report.index_faults.append(str(error))
