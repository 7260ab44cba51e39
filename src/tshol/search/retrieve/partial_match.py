"""Ranked partial matching, so that a whole question or a pasted sentence finds its page."""

from tshol.index.plan import Combined, Plan
from tshol.index.terms import to_stream
from tshol.search.core.highlighter import Needle
from tshol.search.core.index_view import any_of, phrase_plan
from tshol.search.core.results import Why
from tshol.search.retrieve.term_selection import SelectedTerms, WeightedTerm
from tshol.search.retrieve.tier import Step, Tier
from tshol.text.grammar.particles import PARTICLES, is_light
from tshol.text.tokens import is_ideograph, is_syllable

_PAIRS_ASKED = 16
_WORDS_ASKED = 12
_TITLE_UNITS = 4
_LEAST_RARITY = 0.2
_RARE = 4.0
_TITLE_WEIGHT = 0.5
_WORD_WEIGHT = 0.7


def _scored(unit: WeightedTerm, *, title: bool = False) -> Plan:
    """IDF counts for less than in BM25, since a rare pair is often just two adjacent words."""
    boost = unit.rarity**-0.5 if len(unit.words) == 2 else _WORD_WEIGHT * unit.rarity**-0.3
    return phrase_plan(unit.words, boost * _TITLE_WEIGHT if title else boost, title=title)


def _stands_alone(unit: WeightedTerm, selected: SelectedTerms) -> bool:
    """Whether this term alone puts a page in the PHRASES tier."""
    if len(unit.words) == 2:
        return PARTICLES.isdisjoint(unit.words) and not all(map(is_light, unit.words))
    (word,) = unit.words
    whole_word = unit.words in selected.phrases or not (is_syllable(word) or is_ideograph(word))
    return not is_light(word) and (unit.rarity > _RARE or (whole_word and not word.isdigit()))


def partial_tier(step: Step, selected: SelectedTerms) -> tuple[Tier, Plan] | None:
    """A tier, and the plan that says which pages are in it.

    PHRASES takes pages with a pair or a rare word of the query, WORDS those with any word.
    """
    words = [unit for unit in selected.words[:_WORDS_ASKED] if unit.rarity > _LEAST_RARITY]
    units = selected.pairs[:_PAIRS_ASKED] + (words or selected.words[:_WORDS_ASKED])
    if step is Step.PHRASES:
        needed = [unit for unit in units if _stands_alone(unit, selected)]
    else:
        single = selected.words[:_WORDS_ASKED]
        needed = [unit for unit in single if not is_light(unit.words[0])] or single
    if not needed:
        return None
    matching = any_of([_scored(unit) for unit in needed])
    others = [_scored(unit) for unit in units if unit not in needed]
    in_title = [_scored(unit, title=True) for unit in needed[:_TITLE_UNITS]]
    shown = sorted({*needed, *(u for u in units if len(u.words) == 2)}, reverse=True)
    needles = [Needle(to_stream(u.words), number, u.rarity) for number, u in enumerate(shown)]
    plan = Combined((matching,), (*others, *in_title))
    return Tier(step, plan, needles, why=Why.PARTIAL), matching
