"""Writing one generation: from the store's changes, from all its pages, or from another one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from tshol.clock import timestamp
from tshol.index.building.analysis import Analyser
from tshol.index.building.counting import FrequencyCounter, hashes_of, whole_page
from tshol.index.building.documents import indexed_page, make_documents, make_version_chains
from tshol.index.building.syllable_keys import with_syllables, without_syllables
from tshol.index.engine import Assets, Engine, Generation, Progress, Scored
from tshol.index.plan import EVERYTHING, Ids, Plan
from tshol.index.session import Session
from tshol.index.statistics import CHANGES, TABLE, Frequencies, key_parts
from tshol.index.stored_fields import Record
from tshol.index.terms import ANALYSER_VERSION, to_word
from tshol.index.word_lists.vocabulary import ASSETS, build_assets
from tshol.store import moves, pages
from tshol.store.database import Store
from tshol.store.page_types import StoredPage
from tshol.store.pages import Damage, OnDamage

_SMALL_COLLECTION = 1000
_IDS_AT_ONCE = 5000


class GenerationWriter:
    """The caller holds the publish lock, and a snapshot of the store."""

    def __init__(
        self,
        store: Store,
        engine: Engine,
        identity: str,
        progress: Progress | None,
        on_damage: OnDamage,
    ) -> None:
        self._store, self._engine = store, engine
        self._progress, self._on_damage = progress, on_damage
        self._destinations = moves.destinations(store)
        self._added = 0
        self._damaged: set[int] = set()
        change = store.last_change()
        self._afresh = Generation(
            engine.last_number() + 1, "", 0, change, ANALYSER_VERSION, identity, 0, built=change
        )

    def write(self, base: Generation | None, stacks: bytes) -> Generation:
        """The store as it stands: `base` with its changes, or without one, all of it."""
        store = self._store
        listed = pages.changed_since(store, base.change) if base else []
        # Old versions take up room and skew the statistics. Rebuilding once they outnumber the
        # pages keeps the cost, on average, in proportion to what changed.
        if base and base.replaced + len(listed) > max(
            pages.count_searchable(store), _SMALL_COLLECTION
        ):
            base = None
        stale = [page_id for page_id, _ in listed] if base else []
        listed = listed if base else sorted(pages.addresses(store).items())
        same_vocabulary = base and store.counter("vocabulary_change") <= base.change

        def assets() -> Assets:
            made = dict.fromkeys(ASSETS) if same_vocabulary else build_assets(store)
            return {**made, "stacks": stacks}

        def describe() -> Generation:
            damaged = self._damaged.union(set(base.left_out).difference(stale) if base else ())
            left_out = tuple(sorted(page for page in damaged if pages.is_searchable(store, page)))
            if base is None:
                return replace(self._afresh, pages=self._added, left_out=left_out)
            return replace(
                self._afresh,
                pages=pages.count_searchable(store) - len(left_out),
                replaced=base.replaced + len(stale),
                built=base.built,
                left_out=left_out,
            )

        stored = (page for page in pages.read(store, listed, self._leave_out) if not page.hidden)
        return self._write(base, stale, self._counted(stored, len(listed)), assets, describe)

    def copy(self, live: Generation) -> Generation:
        """The live generation's pages less those erased, for a removal during a rollback."""
        reader, urls = self._engine.reader(), pages.addresses(self._store)
        indexed = (
            indexed_page(record, url, hit.group)
            for hit, record in self._indexed(EVERYTHING, live.pages)
            if (url := urls.get(hit.id))
        )

        def describe() -> Generation:
            return replace(
                self._afresh, pages=self._added, change=live.change, left_out=live.left_out
            )

        def assets() -> Assets:
            return {name: bytes(reader.asset(name)) for name in ("stacks", *ASSETS)}

        return self._write(None, [], self._counted(indexed, live.pages), assets, describe)

    def _indexed(self, plan: Plan, most: int) -> Iterator[tuple[Scored, Record]]:
        """From the live generation."""
        session = Session(self._engine.reader())
        return session.with_records(session.top(plan, most, "recency").pages)

    def _take_away(self, stale: list[int], counter: FrequencyCounter) -> set[str]:
        """Returns the terms that those pages had."""
        terms: set[str] = set()
        for first in range(0, len(stale), _IDS_AT_ONCE):
            ids = tuple(stale[first : first + _IDS_AT_ONCE])
            for _, record in self._indexed(Ids(ids), len(ids)):
                streams = (record.metadata.title_stream, record.stream)
                counter.add(whole_page(*map(hashes_of, streams)), -1)
                terms.update(*map(str.split, streams))
        return terms

    def _leave_out(self, damage: Damage) -> None:
        self._damaged.add(damage.page)
        self._on_damage(damage)

    def _counted(self, stored: Iterable[StoredPage], total: int) -> Iterator[StoredPage]:
        for page in stored:
            if self._progress and self._added % 256 == 0:
                self._progress(self._added, total)
            self._added += 1
            yield page

    def _former_pages(self, page_id: int) -> list[StoredPage]:
        if page_id not in self._destinations:
            return []
        former = moves.former_pages(self._store, page_id)
        return list(pages.read(self._store, former, self._on_damage))

    def _write(
        self,
        base: Generation | None,
        stale: list[int],
        stored: Iterable[StoredPage],
        make_assets: Callable[[], Assets],
        describe: Callable[[], Generation],
    ) -> Generation:
        inherited = self._engine.reader().asset if base else lambda name: b""
        analyser = Analyser()
        counter = FrequencyCounter(inherited(CHANGES), base.terms if base else 0)
        replaced_terms = list(self._take_away(stale, counter))
        draft = self._engine.draft(self._afresh.number, base)
        try:
            draft.delete(stale)
            draft.add(make_documents(stored, analyser, counter, self._former_pages))
            draft.add_version_chains(
                make_version_chains(self._store, base.change if base else None)
            )
            # Only now, when the engine has work of its own for the other cores.
            assets, table = make_assets(), counter.table()
            assets[TABLE], assets[CHANGES] = (None, table) if base else (table, b"")
            keys = [key_parts(term)[1] for term in replaced_terms]
            counts = map(Frequencies(inherited(TABLE), table).pages_with, keys)
            gone = {
                to_word(t) for t, count in zip(replaced_terms, counts, strict=True) if not count
            }
            tables = without_syllables(
                bytes(inherited("syllables")), bytes(inherited("syllable-keys")), gone
            )
            assets["syllables"], assets["syllable-keys"] = with_syllables(
                *tables, analyser.syllables
            )
            generation = replace(describe(), published_at=timestamp(), terms=counter.terms)
            draft.commit(generation, assets)
        except BaseException:
            draft.abandon()
            raise
        return generation
