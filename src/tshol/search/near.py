"""Other phrases that a reader would accept for the one typed, in three steps of closeness."""

from collections.abc import Iterator
from itertools import islice

from tshol.search import edits
from tshol.search.alternatives import (
    SPELLING,
    closest_options,
    slip_options,
    variant_options,
)
from tshol.search.corpus import Corpus, Words
from tshol.search.lattice import Edge, Rewrite, best_paths
from tshol.search.repairs import SHORT, Edit, Repairs
from tshol.search.results import Why
from tshol.text.spelling import is_sanskrit

_LIMIT = 8
_LONGEST_LISTED_FORM = 10
_LONGEST_MANTRA = 12
_LONGEST_BY_EAR = 6
_HEARD_ALIKE = (Why.SOUND, Why.SPELLING)
_MOST_PLACES = 12
_VARIANT_BUDGET = 4.5
_SLIP_BUDGET = 20.0
_SLIPS_TRIED = 160
_LIKELY_SLIPS_TRIED = 8
_LIKELY_SLIP = 5.5


class Near:
    """One phrase of one query. Each step gives the likeliest few rewrites, and shares its work.

    At least `floor` pages hold each adjacent pair of a rewrite; the whole may occur in none.
    """

    def __init__(self, phrase: Words, corpus: Corpus, floor: int = 1) -> None:
        self.phrase, self.corpus, self._floor = phrase, corpus, floor
        self._repairs = Repairs(phrase, corpus, floor)
        self._slips: list[Rewrite] | None = None

    def fused(self) -> list[Rewrite]:
        """The same words with a fused particle added, dropped or changed, or a tsheg left out."""
        phrase, corpus, broken = self.phrase, self.corpus, self._repairs.broken
        if broken:
            places = range(broken[-1] - 1, broken[0] + 1)
        else:
            places = range(0 if len(phrase) <= SHORT else len(phrase) - 1, len(phrase))
        found: list[Edit] = [
            (at, at + 1, options)
            for at in places
            if (options := closest_options(phrase[at], corpus))
        ]
        found += edits.run_together(phrase, corpus)
        return self._repairs.once(found)[:_LIMIT]

    def variant(self) -> list[Rewrite]:
        """Other particles, verb stems, spellings, abbreviations and ways to write a number."""
        repairs = self._repairs
        if not repairs.broken:
            found = repairs.once(self._variants_in_window())
        elif repairs.hopeless():
            found = repairs.once(self._listed_in_window())
        else:
            found = repairs.several(self._variants_at, _VARIANT_BUDGET)
        known = {rewrite.words for rewrite in found}
        respelt = [rewrite for rewrite in self._respelt() if rewrite.words not in known]
        return found[: _LIMIT - len(respelt)] + respelt

    def mistaken(self) -> list[Rewrite]:
        """Typos and sound-alikes, in the query or on a page."""
        return self.slips()[:_LIMIT]

    def slips(self) -> list[Rewrite]:
        """All that `mistaken` chooses from."""
        if self._slips is None:
            self._slips = self._find_slips()
        return self._slips

    def _find_slips(self) -> list[Rewrite]:
        repairs = self._repairs
        if repairs.hopeless():
            return []
        found = repairs.once(self._slips_in_window())
        if not found and repairs.broken and self._floor == 1:
            found = repairs.several(self._likely_slips_at, _SLIP_BUDGET)
        if self._floor == 1 and 2 < len(self.phrase) <= _LONGEST_BY_EAR:
            likeliest = (self.phrase, *(rewrite.words for rewrite in found[:_LIMIT]))
            if not any(map(self.corpus.count, likeliest)):
                return self._by_ear() or found
        return found

    def _by_ear(self) -> list[Rewrite]:
        """Whoever spells by ear may slip in every syllable, and break no pair in doing so."""
        edges = [Edge(at, at + 1, (word,)) for at, word in enumerate(self.phrase)]
        for at, word in enumerate(self.phrase):
            alike = [o for o in slip_options(word, self.corpus) if o.why in _HEARD_ALIKE]
            edges += [Edge(at, at + 1, *option) for option in alike[:_LIKELY_SLIPS_TRIED]]
        paths = best_paths(edges, len(self.phrase), self.corpus, _LIMIT, rarity_cost=1.0)
        return [path for path in paths if self.corpus.count(path.words)]

    def _places(self, span: int) -> range:
        """Where one edit of so many words may start."""
        latest_start, earliest_end = self._repairs.window()
        stop = min(latest_start + 1, len(self.phrase))
        return range(max(earliest_end - span, stop - _MOST_PLACES, 0), stop)

    def _variants_in_window(self) -> Iterator[Edit]:
        phrase, corpus = self.phrase, self.corpus
        for at in self._places(1):
            yield from edits.syllable_variants(phrase, at, corpus)
        for at in self._places(0):
            if at:
                yield from edits.gap_variants(phrase, at, corpus, thorough=len(phrase) <= SHORT)
        for at in self._places(2):
            yield from edits.joined_variants(phrase, at, corpus)
        yield from self._listed_in_window()

    def _listed_in_window(self) -> Iterator[Edit]:
        for at in self._places(_LONGEST_LISTED_FORM):
            yield from edits.listed_variants(self.phrase, at, self.corpus)

    def _variants_at(self, gap: int) -> Iterator[Edit]:
        phrase, corpus = self.phrase, self.corpus
        if gap in self._repairs.broken:
            yield from edits.gap_variants(phrase, gap, corpus, thorough=True)
        for at in range(max(gap - _LONGEST_LISTED_FORM, 0), gap + 1):
            yield from edits.listed_variants(phrase, at, corpus)
            if at >= gap - 2:
                yield from edits.joined_variants(phrase, at, corpus)
            if at >= gap - 1:
                yield from edits.syllable_variants(phrase, at, corpus)

    def _respelt(self) -> list[Rewrite]:
        """A mantra or an old text differs in several syllables at once, with no pair broken."""
        phrase = self.phrase
        if len(phrase) > _LONGEST_MANTRA:
            return []
        if len(phrase) > SHORT and not any(map(is_sanskrit, phrase)):
            return []
        edges = [
            Edge(at, at + 1, *option)
            for at, word in enumerate(phrase)
            for option in variant_options(word, self.corpus)
            if option.why == Why.SPELLING and option.cost == SPELLING
        ]
        if len({edge.start for edge in edges}) < 2:
            return []
        edges += [Edge(at, at + 1, (word,)) for at, word in enumerate(phrase)]
        paths = best_paths(edges, len(phrase), self.corpus, 2 * _LIMIT)
        return list(islice((path for path in paths if self.corpus.count(path.words)), _LIMIT // 2))

    def _slips_in_window(self) -> Iterator[Edit]:
        phrase, corpus, broken = self.phrase, self.corpus, self._repairs.broken
        places = self._places(1)
        for at in places:
            most = _SLIPS_TRIED // len(places) if self._floor == 1 else _LIKELY_SLIPS_TRIED
            yield from edits.syllable_slips(phrase, at, corpus, most)
        for at in self._places(2):
            if at + 1 < len(phrase):
                yield from edits.tsheg_slips(phrase, at + 1, corpus, broken=at + 1 in broken)
        if self._floor == 1 and len(broken) == 1:
            yield broken[0], broken[0], edits.DROPPED_SYLLABLES

    def _likely_slips_at(self, gap: int) -> Iterator[Edit]:
        for at in (gap - 1, gap):
            options = slip_options(self.phrase[at], self.corpus)
            by_ear = [option for option in options if option.why == Why.SOUND]
            by_hand = [o for o in options if o.why != Why.SOUND and o.cost <= _LIKELY_SLIP]
            if likely := by_ear[:_LIKELY_SLIPS_TRIED] + by_hand[:_LIKELY_SLIPS_TRIED]:
                yield at, at + 1, likely
