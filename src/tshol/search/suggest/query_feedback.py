"""What is said about the query itself: how it was read, and what may have been meant."""

from itertools import islice, product

from tshol.search.core.index_view import IndexView
from tshol.search.core.results import Misspelling, Why
from tshol.search.query.ast import Leaf
from tshol.search.query.parser import ParsedQuery, parse
from tshol.search.query.script_resolution import searched_as
from tshol.search.retrieve.collector import Collector
from tshol.search.retrieve.planner import Planner
from tshol.search.retrieve.tier import Step
from tshol.search.rewrite.synonyms import equivalents, is_name
from tshol.search.suggest.did_you_mean import corrections
from tshol.search.suggest.spellcheck import check_spelling
from tshol.text.tokens import is_syllable, spell

_OTHER_READINGS = 3
_SUGGESTIONS = 3
_CORRECTED_TERMS = 8
_CHECKED_QUERIES = 6
_READINGS = (Why.VOCABULARY, Why.PHONETIC, Why.TRANSLITERATION)


def readings(planner: Planner, collector: Collector) -> list[str]:
    """The exact readings, and the Tibetan that was found for text in another script."""
    exact = searched_as(planner.tree)
    if not planner.foreign:
        return exact
    tibetan = any(is_syllable(word) for leaf in planner.chosen for word in leaf.words)
    others = (
        leaf.words
        for tier in collector.tiers
        for leaf in tier.rewrites
        if is_syllable(leaf.words[0]) and (leaf.why in _READINGS or not tibetan)
    )
    found = list(map(spell, islice(filter(planner.index.count, others), _OTHER_READINGS)))
    return list(dict.fromkeys(exact + found if collector.exact_total else found or exact))


def _leaves_to_check(
    query: ParsedQuery, planner: Planner, collector: Collector, other_readings: tuple[Why, ...]
) -> list[Leaf]:
    """Latin text that matched as something other than Wylie is not spell-checked as Wylie."""
    if not any(leaf.why in other_readings for tier in collector.tiers for leaf in tier.rewrites):
        return planner.chosen
    return [
        leaf for leaf in planner.chosen if leaf.source and is_syllable(query.text[leaf.source[0]])
    ]


def misspellings(query: ParsedQuery, planner: Planner, collector: Collector) -> list[Misspelling]:
    checked = _leaves_to_check(query, planner, collector, _READINGS)
    words = dict.fromkeys(word for leaf in checked for word in leaf.words)
    return check_spelling([word for word in words if is_syllable(word)], planner.index)


def suggestions(query: ParsedQuery, planner: Planner, collector: Collector) -> list[str]:
    """Whole queries that have exact hits, best first."""
    index = planner.index
    plain = len(planner.chosen) == 1 and not query.filters and not query.excluded
    choices = []
    for leaf in _leaves_to_check(query, planner, collector, (Why.VOCABULARY,))[:_CORRECTED_TERMS]:
        if leaf.source and any(map(is_syllable, leaf.words)):
            pages = collector.exact_total if plain else index.count(leaf.words)
            fuzzy = None if pages else planner.expander.fuzzy(leaf.words)
            if corrected := corrections(leaf.words, index, pages, fuzzy):
                # A name that the vocabulary knows is corrected only to another of its names.
                if is_name(leaf.words, index):
                    corrected = [
                        name for name, _, _ in equivalents(leaf.words, index) if name in corrected
                    ]
                if corrected:
                    choices.append([(leaf.source, spell(name)) for name in corrected])
    found = []
    for changes in islice(product(*choices), _CHECKED_QUERIES):
        text = query.text
        for (start, end), written in sorted(changes, reverse=True):
            text = text[:start] + written + text[end:]
        unchecked = plain and not planner.chosen[0].literal and not planner.chosen[0].title_only
        if changes and (unchecked or _has_hits(text, index)):
            found.append(text)
    return found[:_SUGGESTIONS]


def _has_hits(text: str, index: IndexView) -> bool:
    tiers = Planner(parse(text, index.syllables), index).tiers(lambda step: step is Step.EXACT)
    return any(index.reader.count(tier.plan) for tier in tiers)
