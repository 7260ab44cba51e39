"""Fuzzy matching of one phrase, in three steps: fused particles, variants and typos."""

from collections.abc import Iterator

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.rewrite import edit_operations
from tshol.search.rewrite.edit_search import SHORT, Edit, EditSearch
from tshol.search.rewrite.lattice import Edge, Rewrite, best_paths
from tshol.search.rewrite.syllable_candidates import (
    SPELLING,
    closest_options,
    typo_options,
    variant_options,
)
from tshol.text.spelling import is_sanskrit
from tshol.text.tokens import is_syllable

_LIMIT = 8
_LONGEST_LISTED_FORM = 10
_LONGEST_MANTRA = 12
_LONGEST_BY_EAR = 6
_SHORTEST_SENTENCE = 8
_SLIP = 2
"""The most adjacent words that one edit changes."""
_HEARD_ALIKE = (Why.SOUND, Why.SPELLING)
_MOST_PLACES = 12
_VARIANT_BUDGET = 4.5
_TYPO_BUDGET = 20.0
_TYPOS_TRIED = 160
_LIKELY_TYPOS_TRIED = 8
_LIKELY_TYPO_COST = 5.5
_KNOWN_WORD = 0.7


class FuzzyPhrase:
    """One phrase of one query. Each step gives the likeliest few rewrites, and shares its work.

    At least `min_pages` pages hold each adjacent pair of a rewrite; the whole may occur in none.
    """

    def __init__(self, phrase: Words, index: IndexView, min_pages: int = 1) -> None:
        self.phrase, self.index, self._min_pages = phrase, index, min_pages
        self._search = EditSearch(phrase, index, min_pages)
        self._variants: list[Rewrite] | None = None
        self._typos: list[Rewrite] | None = None
        self._heard: list[Rewrite] | None = None

    def is_sentence(self, count: PhraseCount) -> bool:
        """Whether it is long, of known words, and shows no one slip that keeps it from a page."""
        phrase, broken = self.phrase, self._search.broken
        if len(phrase) < _SHORTEST_SENTENCE or not any(map(is_syllable, phrase)):
            return False
        is_one_slip = broken and broken[-1] - broken[0] <= _SLIP
        if is_one_slip and count.but_for(phrase, broken[0] - 1, broken[-1] + 1):
            return False
        return all(self.index.frequencies([(word,) for word in phrase[:-1]]))

    def fused(self) -> list[Rewrite]:
        """The same words with a fused particle added, dropped or changed, or a tsheg left out."""
        phrase, index, broken = self.phrase, self.index, self._search.broken
        if broken:
            places = range(broken[-1] - 1, broken[0] + 1)
        else:
            places = range(0 if len(phrase) <= SHORT else len(phrase) - 1, len(phrase))
        found: list[Edit] = [
            (at, at + 1, options)
            for at in places
            if (options := closest_options(phrase[at], index))
        ]
        found += edit_operations.run_together(phrase, index)
        return self._search.once(found)[:_LIMIT]

    def listed(self) -> list[Rewrite]:
        """Of the variants, only abbreviations and numbers."""
        return self._search.once(self._listed_in_window())[:_LIMIT] if self._search.broken else []

    def variant(self) -> list[Rewrite]:
        """Other particles, verb stems, spellings, abbreviations and ways to write a number."""
        if self._variants is None:
            self._variants = self._find_variants()
        return self._variants

    def _find_variants(self) -> list[Rewrite]:
        search = self._search
        if not search.broken:
            found = search.once(self._variants_in_window())
        elif search.too_broken():
            found = search.once(self._listed_in_window())
        else:
            found = search.several(self._variants_at, _VARIANT_BUDGET)
        known = {rewrite.words for rewrite in found}
        respelt = [rewrite for rewrite in self._respelt() if rewrite.words not in known]
        return found[: _LIMIT - len(respelt) // 2] + respelt

    def typos(self, count: PhraseCount) -> list[Rewrite]:
        """Typos and sound-alikes, in the query or on a page."""
        return [
            typo._replace(cost=typo.cost - _KNOWN_WORD)
            if self.index.known.kind(typo.words)
            else typo
            for typo in self.all_typos(count)[:_LIMIT]
        ]

    def likely_typos(self) -> list[Rewrite]:
        """For a phrase that has hits, and so needs no thorough search."""
        return self._search.once(self._typos_in_window(thorough=False))[:_LIMIT]

    def all_typos(self, count: PhraseCount) -> list[Rewrite]:
        """Every candidate, of which `typos` gives the first few."""
        if self._min_pages == 1 and self.is_sentence(count):
            return []
        if self._typos is None:
            self._typos = self._find_typos()
        is_short = 2 < len(self.phrase) <= _LONGEST_BY_EAR
        if self._min_pages == 1 and is_short and not self._search.too_broken():
            likeliest = (self.phrase, *(rewrite.words for rewrite in self._typos[:_LIMIT]))
            if not any(map(count, likeliest)):
                if self._heard is None:
                    self._heard = self._by_ear()
                return [path for path in self._heard if count(path.words)] or self._typos
        return self._typos

    def _find_typos(self) -> list[Rewrite]:
        search = self._search
        if search.too_broken():
            return []
        found = search.once(self._typos_in_window(thorough=self._min_pages == 1))
        if not found and search.broken and self._min_pages == 1:
            found = search.several(self._likely_typos_at, _TYPO_BUDGET)
        return found

    def _by_ear(self) -> list[Rewrite]:
        """A phrase spelt by ear can be wrong in every syllable, though all its pairs occur."""
        edges = [Edge(at, at + 1, (word,)) for at, word in enumerate(self.phrase)]
        for at, word in enumerate(self.phrase):
            alike = [o for o in typo_options(word, self.index) if o.why in _HEARD_ALIKE]
            edges += [Edge(at, at + 1, *option) for option in alike[:_LIKELY_TYPOS_TRIED]]
        return best_paths(edges, len(self.phrase), self.index, _LIMIT, rarity_cost=1.0)

    def _places(self, span: int) -> range:
        """Where one edit of so many words may start."""
        latest_start, earliest_end = self._search.window()
        stop = min(latest_start + 1, len(self.phrase))
        return range(max(earliest_end - span, stop - _MOST_PLACES, 0), stop)

    def _variants_in_window(self) -> Iterator[Edit]:
        phrase, index = self.phrase, self.index
        for at in self._places(1):
            yield from edit_operations.syllable_variants(phrase, at, index)
        for at in self._places(0):
            if at:
                yield from edit_operations.gap_variants(
                    phrase, at, index, thorough=len(phrase) <= SHORT
                )
        for at in self._places(2):
            yield from edit_operations.joined_variants(phrase, at, index)
        yield from self._listed_in_window()

    def _listed_in_window(self) -> Iterator[Edit]:
        for at in self._places(_LONGEST_LISTED_FORM):
            yield from edit_operations.listed_variants(self.phrase, at, self.index)

    def _variants_at(self, gap: int) -> Iterator[Edit]:
        phrase, index = self.phrase, self.index
        if gap in self._search.broken:
            yield from edit_operations.gap_variants(phrase, gap, index, thorough=True)
        for at in range(max(gap - _LONGEST_LISTED_FORM, 0), gap + 1):
            yield from edit_operations.listed_variants(phrase, at, index)
            if at >= gap - 2:
                yield from edit_operations.joined_variants(phrase, at, index)
            if at >= gap - 1:
                yield from edit_operations.syllable_variants(phrase, at, index)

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
            for option in variant_options(word, self.index)
            if option.why == Why.SPELLING and option.cost == SPELLING
        ]
        if len({edge.start for edge in edges}) < 2:
            return []
        edges += [Edge(at, at + 1, (word,)) for at, word in enumerate(phrase)]
        return best_paths(edges, len(phrase), self.index, _LIMIT)

    def _typos_in_window(self, *, thorough: bool) -> Iterator[Edit]:
        phrase, index, broken = self.phrase, self.index, self._search.broken
        places = self._places(1)
        for at in places:
            most = _TYPOS_TRIED // len(places) if thorough else _LIKELY_TYPOS_TRIED
            yield from edit_operations.syllable_typos(phrase, at, index, most)
        for at in self._places(2):
            if at + 1 < len(phrase):
                yield from edit_operations.tsheg_typos(
                    phrase, at + 1, index, broken=at + 1 in broken
                )
        if self._min_pages == 1 and len(broken) == 1:
            yield broken[0], broken[0], edit_operations.DROPPED_SYLLABLES

    def _likely_typos_at(self, gap: int) -> Iterator[Edit]:
        for at in (gap - 1, gap):
            options = typo_options(self.phrase[at], self.index)
            by_ear = [option for option in options if option.why == Why.SOUND]
            by_hand = [o for o in options if o.why != Why.SOUND and o.cost <= _LIKELY_TYPO_COST]
            if likely := by_ear[:_LIKELY_TYPOS_TRIED] + by_hand[:_LIKELY_TYPOS_TRIED]:
                yield at, at + 1, likely
