"""What is said about the query itself: how it was read, and what may have been meant."""

from itertools import islice, product

from tshol.search.corpus import Corpus
from tshol.search.ranking import Ranking
from tshol.search.readings import searched_as
from tshol.search.results import Misspelling, Why
from tshol.search.review import review
from tshol.search.steps import Steps
from tshol.search.suggestions import corrections
from tshol.search.syntax import ParsedQuery, parse
from tshol.search.tier import Step
from tshol.search.tree import Leaf
from tshol.search.vocabulary import equivalents, is_name
from tshol.text.tokens import is_syllable, spell

_OTHER_READINGS = 3
_SUGGESTIONS = 3
_CORRECTED_TERMS = 8
_CHECKED_QUERIES = 6
_READINGS = (Why.VOCABULARY, Why.PHONETIC, Why.TRANSLITERATION)


def readings(steps: Steps, ranking: Ranking) -> list[str]:
    """The exact readings, and the Tibetan that was found for text in another script."""
    exact = searched_as(steps.tree)
    if not steps.foreign:
        return exact
    tibetan = any(is_syllable(word) for leaf in steps.chosen for word in leaf.words)
    others = (
        leaf.words
        for tier in ranking.tiers
        for leaf in tier.rewrites
        if is_syllable(leaf.words[0]) and (leaf.why in _READINGS or not tibetan)
    )
    found = list(map(spell, islice(filter(steps.corpus.count, others), _OTHER_READINGS)))
    return list(dict.fromkeys(exact + found if ranking.exact_total else found or exact))


def _reviewed(
    query: ParsedQuery, steps: Steps, ranking: Ranking, excuses: tuple[Why, ...]
) -> list[Leaf]:
    """Latin text that found its pages as something else is not faulted as Wylie."""
    if not any(leaf.why in excuses for tier in ranking.tiers for leaf in tier.rewrites):
        return steps.chosen
    return [
        leaf for leaf in steps.chosen if leaf.source and is_syllable(query.text[leaf.source[0]])
    ]


def misspellings(query: ParsedQuery, steps: Steps, ranking: Ranking) -> list[Misspelling]:
    reviewed = _reviewed(query, steps, ranking, _READINGS)
    words = dict.fromkeys(word for leaf in reviewed for word in leaf.words)
    return review([word for word in words if is_syllable(word)], steps.corpus)


def suggestions(query: ParsedQuery, steps: Steps, ranking: Ranking) -> list[str]:
    """Whole queries that have exact hits, best first."""
    corpus = steps.corpus
    plain = len(steps.chosen) == 1 and not query.filters and not query.excluded
    choices = []
    for leaf in _reviewed(query, steps, ranking, (Why.VOCABULARY,))[:_CORRECTED_TERMS]:
        if leaf.source and any(map(is_syllable, leaf.words)):
            pages = ranking.exact_total if plain else corpus.count(leaf.words)
            near = None if pages else steps.widener.near(leaf.words)
            if mended := corrections(leaf.words, corpus, pages, near):
                # A name that the vocabulary knows is mended only to another of its names.
                if is_name(leaf.words, corpus):
                    mended = [
                        name for name, _, _ in equivalents(leaf.words, corpus) if name in mended
                    ]
                if mended:
                    choices.append([(leaf.source, spell(name)) for name in mended])
    found = []
    for changes in islice(product(*choices), _CHECKED_QUERIES):
        text = query.text
        for (start, end), written in sorted(changes, reverse=True):
            text = text[:start] + written + text[end:]
        unchecked = plain and not steps.chosen[0].literal and not steps.chosen[0].title_only
        if changes and (unchecked or _has_hits(text, corpus)):
            found.append(text)
    return found[:_SUGGESTIONS]


def _has_hits(text: str, corpus: Corpus) -> bool:
    tiers = Steps(parse(text, corpus.syllables), corpus).tiers(lambda step: step is Step.EXACT)
    return any(corpus.reader.count(tier.plan) for tier in tiers)
