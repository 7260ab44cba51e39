"""Pages whose match only cuts across other words, as མོ་དི does in ཨ་ནུ་མོ་དི་ཏེ."""

from tshol.index.stored_fields import Record
from tshol.index.terms import to_word
from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.results import Why
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.interpretation import Interpretation
from tshol.search.query.ast import Leaf, PatternLeaf, alternatives
from tshol.search.rewrite.word_division import belongs_outward
from tshol.text.grammar.particles import PARTICLES
from tshol.text.tokens import is_syllable

_LENGTHS = range(2, 5)
"""One syllable cuts across nothing, and more than four seldom do."""
_PLACES_EXAMINED = 8
_CONTEXT = 40
_NAMED = (Why.VOCABULARY, Why.PHONETIC)


def _is_doubtful(leaf: Leaf) -> bool:
    return len(leaf.words) in _LENGTHS and is_syllable(leaf.words[0])


def _may_be_a_name(leaf: Leaf) -> bool:
    return not leaf.why and len(leaf.words) == 2 and PARTICLES.isdisjoint(leaf.words)


class WordBoundaries:
    def __init__(self, meaning: Interpretation, index: IndexView) -> None:
        """It has a say only on a query of one term."""
        self._index = index
        self._leaves = list(alternatives(meaning.levels[-1].tree)) if meaning.levels else []
        doubtful = list(filter(_is_doubtful, self._leaves))
        self.pages_examined = 0
        if any(isinstance(leaf, PatternLeaf) for leaf in self._leaves):
            return
        if any(leaf.why in _NAMED or index.known.kind(leaf.words) for leaf in doubtful):
            self.pages_examined = TUNING.examined_for_cuts
        elif any(map(_may_be_a_name, doubtful)):
            # It may be no word, and then every page cuts.
            self.pages_examined = TUNING.exact_window

    def only_cuts(self, record: Record) -> bool:
        title, stream, is_found = record.metadata.title_stream, record.stream, False
        for leaf in self._leaves:
            for form, needle in zip(leaf.forms, leaf.needles, strict=True):
                if needle in title:
                    return False
                at = stream.find(needle)
                for _ in range(_PLACES_EXAMINED):
                    if at < 0:
                        break
                    if not (_is_doubtful(leaf) and self._cuts(form, stream, at, at + len(needle))):
                        return False
                    is_found, at = True, stream.find(needle, at + 1)
        return is_found

    def _cuts(self, form: Words, stream: str, start: int, end: int) -> bool:
        before = stream[max(0, start - _CONTEXT) : start].split()[-2:]
        after = stream[end : end + _CONTEXT].split()[:2]
        outside = tuple(map(to_word, before)), tuple(map(to_word, after))
        return self._cuts_between(form, *outside)

    def _cuts_between(self, form: Words, before: Words, after: Words) -> bool:
        index, is_known = self._index, self._index.known.kind
        first_pair, last_pair = index.frequencies([form[:2], form[-2:]])
        # A neighbour that is part of a word of its own, or of one with the whole match, is no cut.
        if (
            before
            and belongs_outward((before[-1], form[0]), first_pair, index)
            and not ((before[1:] and is_known(before)) or is_known((before[-1], *form)))
        ):
            return True
        if after and belongs_outward((form[-1], after[0]), last_pair, index):
            return not (after[1:] and is_known(after)) and not is_known((*form, after[0]))
        return False
