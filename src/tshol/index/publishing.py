"""From the store's changes to a new generation, and back to an old one."""

import json
import logging
import secrets
from dataclasses import dataclass

from tshol import locks
from tshol.errors import DamagedIndexError, OutdatedIndexError, TsholError, UnavailableError
from tshol.extract.legacy_encodings import load_tables
from tshol.index.cluster.layout import PARTLY_INDEXED
from tshol.index.engine import Engine, Generation, Progress
from tshol.index.terms import ANALYSER_VERSION
from tshol.store import pages, removals
from tshol.store.database import Store
from tshol.store.pages import OnDamage, log_damage

logger = logging.getLogger(__name__)

KEPT_GENERATIONS = 3
"""The newest and the two before it."""
_PAUSED = "publishing_paused"


@dataclass(frozen=True)
class IndexStatus:
    engine: dict[str, str]
    generation: Generation | None
    index_error: str | None
    """Why the index cannot be used. The two counts of what is unpublished are then None."""
    unpublished_changes: bool | None
    unpublished_pages: int | None
    publishing_paused: bool


def index_status(store: Store, engine: Engine) -> IndexStatus:
    try:
        live = engine.live()
        if live:
            engine.verify()
    except TsholError as error:
        return IndexStatus(engine.describe(), None, str(error), None, None, is_paused(store))
    published = live.change if live else 0
    waiting = (store.last_change() > published, pages.count_changed(store, published))
    return IndexStatus(engine.describe(), live, None, *waiting, is_paused(store))


def partly_indexed(engine: Engine) -> dict[int, str]:
    """The pages that the live generation holds only in part, each with how much and why."""
    listed = json.loads(bytes(engine.reader().asset(PARTLY_INDEXED)) or b"{}")
    return {int(page_id): words for page_id, words in listed.items()}


def is_paused(store: Store) -> bool:
    return bool(store.fact(_PAUSED))


def _identity(store: Store) -> str:
    if not store.fact("identity"):
        store.set_fact("identity", secrets.token_hex(8))
    return str(store.fact("identity"))


def _usable_base(store: Store, engine: Engine, identity: str) -> Generation | None:
    """The live generation, if this store's changes can be applied to it."""
    try:
        live = engine.live()
        if live is None or live.store != identity or live.change > store.last_change():
            return None
        engine.verify()
    except OutdatedIndexError:
        logger.warning("Another version of tshol built the index, so it is being built afresh.")
        return None
    except DamagedIndexError:
        logger.warning("The index is damaged, so it is being built afresh.")
        return None
    return live


def _holds_erased_text(store: Store, generation: Generation) -> bool:
    return removals.has_erased_since(store, generation.built)


def publish(
    store: Store,
    engine: Engine,
    *,
    rebuild: bool = False,
    scheduled: bool = False,
    progress: Progress | None = None,
    on_damage: OnDamage = log_damage,
) -> Generation | None:
    """After a failure the live generation is as it was. None means that nothing was due.

    After a success, no generation holds a text that had been erased before the call.
    """
    with locks.hold(store.directory, "publish"):
        identity = _identity(store)
        withhold_erased(store, engine)
        live = None if rebuild else _usable_base(store, engine, identity)
        rolled_back = live if scheduled and is_paused(store) else None
        if is_paused(store) and not rolled_back:
            if scheduled:
                logger.warning("That ends the rollback: readers will see all that is stored.")
            store.set_fact(_PAUSED, False)
        stacks = "\n".join(sorted(load_tables(store.directory).stacks)).encode()
        base = live if live and not _holds_erased_text(store, live) else None
        generation = None
        if not (base and (rolled_back or _is_up_to_date(store, engine, base, stacks))):
            # Not at the top: commands that publish nothing should not wait for NumPy.
            from tshol.index.building.writer import GenerationWriter

            # A generation must never be ahead of what the store would keep through a power cut.
            store.sync()
            with store.snapshot():
                writer = GenerationWriter(store, engine, identity, progress, on_damage)
                generation = writer.copy(rolled_back) if rolled_back else writer.write(base, stacks)
            logger.info("Published generation %d: %d pages", generation.number, generation.pages)
        _drop_old_generations(store, engine, identity)
        return generation


def purge(store: Store, engine: Engine, progress: Progress | None) -> None:
    """See that no generation holds an erased text. Publishes only if one does."""
    with locks.hold(store.directory, "publish"):  # Waits for one that is being written.
        identity, kept = store.fact("identity"), engine.generations()
        is_clean = engine.last_number() == max((g.number for g in kept), default=0) and not any(
            (g.store, g.analyser) != (identity, ANALYSER_VERSION) or _holds_erased_text(store, g)
            for g in kept
        )
        if is_clean:
            engine.keep_only([generation.number for generation in kept])
            return
    publish(store, engine, scheduled=True, progress=progress)


def _is_up_to_date(store: Store, engine: Engine, live: Generation, stacks: bytes) -> bool:
    return live.change == store.last_change() and stacks == engine.reader().asset("stacks")


def _drop_old_generations(store: Store, engine: Engine, identity: str) -> None:
    live, known = engine.live(), engine.generations()
    usable = [g for g in known if (g.store, g.analyser) == (identity, ANALYSER_VERSION)]
    clean = [g.number for g in usable if not _holds_erased_text(store, g)]
    try:
        engine.keep_only({*clean[-KEPT_GENERATIONS:], *([live.number] if live else ())})
    except UnavailableError:
        # The new one is live, and the next publish drops the others. Only an erasure cannot wait.
        if len(clean) < len(known):
            raise


def rollback(store: Store, engine: Engine, number: int | None) -> Generation:
    """Pauses scheduled publishing, unless it goes forward to the newest generation."""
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
        withhold_erased(store, engine)
        engine.verify(number)
        store.set_fact(_PAUSED, True)
        engine.activate(number)
        if number == max(kept):
            store.set_fact(_PAUSED, False)
        logger.info("Rolled back to generation %d", number)
        return kept[number]


def withhold_erased(store: Store, engine: Engine) -> None:
    """Takes no publish lock: a generation still being written honours the list as well."""
    with locks.hold(store.directory, "withhold"):
        identity = store.fact("identity")
        changes = [g.change for g in engine.generations() if g.store == identity]
        engine.withhold(removals.withheld_since(store, min(changes, default=0)))
