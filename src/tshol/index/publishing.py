"""From the store's changes to a new generation, and back to an old one."""

import logging
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tshol import locks
from tshol.clock import timestamp
from tshol.errors import TsholError, UnavailableError
from tshol.extract.legacy_encodings import load_tables
from tshol.index.engine import Engine, Generation
from tshol.index.lexicon import extend_lexicon
from tshol.index.terms import ANALYSER_VERSION
from tshol.index.vocabulary import build_asset
from tshol.store import pages, removals
from tshol.store.database import Store

Progress = Callable[[int, int | None], None]

logger = logging.getLogger(__name__)

_PAUSED = "publishing_paused"
_SMALL_COLLECTION = 1000


@dataclass(frozen=True)
class IndexStatus:
    engine: dict[str, str]
    generation: Generation | None
    index_error: str | None
    """Why the index cannot be reached. The two counts of what is unpublished are then None."""
    unpublished_changes: bool | None
    unpublished_pages: int | None
    publishing_paused: bool


def index_status(store: Store, engine: Engine) -> IndexStatus:
    try:
        live = engine.live()
    except TsholError as error:
        return IndexStatus(engine.describe(), None, str(error), None, None, is_paused(store))
    published = live.change if live else 0
    waiting = (store.last_change() > published, pages.count_changed(store, published))
    return IndexStatus(engine.describe(), live, None, *waiting, is_paused(store))


def is_paused(store: Store) -> bool:
    return bool(store.fact(_PAUSED))


def _identity(store: Store) -> str:
    if not store.fact("identity"):
        store.set_fact("identity", secrets.token_hex(8))
    return str(store.fact("identity"))


def _usable_base(store: Store, engine: Engine, identity: str) -> Generation | None:
    """The live generation, if this store's changes can be applied to it."""
    live = engine.live()
    if live and (live.store, live.analyser) == (identity, ANALYSER_VERSION):
        return live if live.change <= store.last_change() else None
    return None


def publish(
    store: Store,
    engine: Engine,
    *,
    rebuild: bool = False,
    scheduled: bool = False,
    progress: Progress | None = None,
) -> Generation | None:
    """After a failure the live generation is as it was. None means that nothing was due."""
    with locks.hold(store.directory, "publish"):
        if is_paused(store):
            if scheduled:
                return None
            store.set_fact(_PAUSED, False)
        identity = _identity(store)
        withhold_erased(store, engine)
        base = None if rebuild else _usable_base(store, engine, identity)
        stacks = "\n".join(sorted(load_tables(store.directory).stacks)).encode()
        if (
            base
            and base.change == store.last_change()
            and stacks == engine.reader().asset("stacks")
        ):
            return None
        # A generation must never be ahead of what the store would keep through a power cut.
        store.sync()
        with store.snapshot():
            return _write(store, engine, base, identity, stacks, progress)


def _write(
    store: Store,
    engine: Engine,
    base: Generation | None,
    identity: str,
    stacks: bytes,
    progress: Progress | None,
) -> Generation:
    # Not at the top: commands that publish nothing should not wait for NumPy.
    from tshol.index.analysis import Analyser
    from tshol.index.documents import make_documents

    total = pages.count_searchable(store)
    stale: list[int] = []
    if base:
        stale = [*pages.changed_ids(store, base.change), *removals.erased_since(store, base.change)]
        # Old versions take up room and skew the statistics. Rebuilding once they outnumber the
        # pages keeps the cost, on average, in proportion to what changed.
        if base.replaced + len(stale) > max(total, _SMALL_COLLECTION):
            base, stale = None, []
    inherited = engine.reader().asset if base else lambda name: b""
    number = max((generation.number for generation in engine.generations()), default=0) + 1
    analyser = Analyser()

    def changed() -> Iterator[pages.StoredPage]:
        for done, page in enumerate(pages.changed(store, base.change if base else None)):
            if progress and done % 256 == 0:
                progress(done, len(stale) or total)
            yield page

    draft = engine.draft(number, base)
    try:
        draft.delete(stale)
        draft.add(make_documents(changed(), analyser))
        assets = {"stacks": stacks}
        assets["syllables"], assets["lexicon"] = extend_lexicon(
            inherited("syllables"), inherited("lexicon"), analyser.syllables
        )
        same_vocabulary = base and store.fact("vocabulary_change", 0) <= base.change
        assets["vocabulary"] = inherited("vocabulary") if same_vocabulary else build_asset(store)
        generation = Generation(
            number=number,
            published_at=timestamp(),
            pages=total,
            change=store.last_change(),
            analyser=ANALYSER_VERSION,
            store=identity,
            replaced=base.replaced + len(stale) if base else 0,
        )
        draft.commit(generation, assets)
    except BaseException:
        draft.abandon()
        raise
    logger.info("Published generation %d: %d pages", number, total)
    return generation


def rollback(store: Store, engine: Engine, number: int | None) -> Generation:
    with locks.hold(store.directory, "publish"):
        live = engine.live()
        if live is None:
            raise UnavailableError("Nothing has been published, so there is nothing to go back to.")
        made_by = (store.fact("identity"), ANALYSER_VERSION)
        kept = {g.number: g for g in engine.generations() if (g.store, g.analyser) == made_by}
        if number is None:
            number = max((n for n in kept if n < live.number), default=None)
            if number is None:
                raise TsholError(f"No generation before {live.number} is kept.")
        if number not in kept:
            listed = ", ".join(map(str, kept)) or "none"
            raise TsholError(f"There is no generation {number} to go to. Kept: {listed}.")
        store.set_fact(_PAUSED, True)
        withhold_erased(store, engine)
        engine.activate(number)
        logger.info("Rolled back to generation %d", number)
        return kept[number]


def withhold_erased(store: Store, engine: Engine) -> None:
    """Takes no publish lock: a generation still being written honours the list as well."""
    with locks.hold(store.directory, "withhold"):
        identity = store.fact("identity")
        changes = [g.change for g in engine.generations() if g.store == identity]
        engine.withhold(removals.erased_since(store, min(changes, default=0)))
