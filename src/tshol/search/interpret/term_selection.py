"""The terms by which pages that match a query in part are found and compared."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile
from math import exp
from typing import NamedTuple

from tshol.search.core.index_view import IndexView, Words, index_terms, inflections
from tshol.search.core.results import Why
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.query_words import QueryWord
from tshol.search.query.ast import Leaf
from tshol.search.rewrite.syllable_candidates import variant_options
from tshol.search.rewrite.word_division import Division, Sort
from tshol.text.abbreviations import written_out
from tshol.text.grammar.fusion import fused_forms, unfuse, without_fused
from tshol.text.grammar.numerals import number_forms
from tshol.text.grammar.particles import PARTICLES, is_light
from tshol.text.grammar.questions import question_places
from tshol.text.tokens import BREAK, is_syllable

MOST_TERMS = 40
_TELLING_TERMS = 12
_LEAST_ASKED, _MOST_ASKED = 6, 24
_LONGEST_DIVIDED = 64
_JOINED_WORDINGS = 3
_PIECES = 3
_CORRECTIONS = (Why.TYPO, Why.SOUND, Why.SPELLING, Why.ABBREVIATION)
_SAME_WORD = (Why.SPELLING, Why.ABBREVIATION)
_READINGS = (Why.PHONETIC, Why.TRANSLITERATION, Why.VOCABULARY)


class Group(StrEnum):
    """Terms whose features are summed, and weighed together."""

    TERMS = "terms"
    """The syllables of a Tibetan query, or the words of a translated one."""
    LONE = "lone"
    """Those of them that are words of one syllable."""
    WORDS = "words"
    """Pairs inside a word. Of a translated query, its names."""
    JOINTS = "joints"
    """Pairs across two words."""
    PARTICLES = "particles"
    """Pairs with a particle or its like. Of a translated query, pairs across ordinary words."""
    PIECES = "pieces"
    """The syllables of a word's translations, which other wordings of it tend to share."""


class Term(NamedTuple):
    rarity: float
    units: tuple[tuple[Words, float], ...]
    """The words and pairs of the index that count as it, and how much."""
    groups: tuple[Group, ...]
    weight: float
    """In the search for candidates."""
    shown: tuple[Words, ...]
    """What to highlight."""


class Asked(NamedTuple):
    unit: Words
    weight: float
    pages: int
    term: int


class SelectedTerms(NamedTuple):
    terms: list[Term]
    """Those in Group.TERMS come first."""
    wordings: list[dict[int, float]]
    """Ways of putting the whole query: each term's share in it."""
    asked: list[Asked]
    """The rarest units. The time that the engine takes grows with the postings that it reads."""
    is_translated: bool = False

    @property
    def telling(self) -> list[Term]:
        """Any one of these makes a page match in `broad` mode."""
        own = sorted((t for t in self.terms if Group.TERMS in t.groups), reverse=True)
        rarest = own[:_TELLING_TERMS]
        return [t for t in rarest if not all(map(is_light, t.units[0][0]))] or rarest


def _asked(terms: Sequence[Term], index: IndexView) -> list[Asked]:
    listed = [(number, *unit) for number, term in enumerate(terms) for unit in term.units]
    counts = index.frequencies([unit for _, unit, _ in listed])
    units = [
        Asked(unit, terms[number].weight * share, pages, number)
        for (number, unit, share), pages in zip(listed, counts, strict=True)
        if pages and terms[number].weight
    ]
    units.sort(key=lambda each: (each.pages / each.weight**2, each.unit))
    budget = max(TUNING.least_postings, TUNING.postings * index.size)
    totals = accumulate(unit.pages for unit in units)
    affordable = sum(1 for _ in takewhile(lambda postings: postings <= budget, totals))
    return units[: min(max(affordable, _LEAST_ASKED), _MOST_ASKED + len(listed) - len(terms))]


def _without_questions(phrase: Words) -> Iterator[Words]:
    asking = question_places(phrase) | {at for at, word in enumerate(phrase) if word == BREAK}
    for before, after in pairwise([-1, *sorted(asking), len(phrase)]):
        if after > before + 1:
            yield phrase[before + 1 : after]


def _respellings(word: str, index: IndexView) -> list[Words]:
    if word.isdigit():
        return [words for _, words in number_forms((word,), 0)[:1]]
    return [words for words, _, why in variant_options(word, index) if why in _SAME_WORD]


def _usually_spelt(phrases: list[Words], index: IndexView) -> list[Words]:
    """The phrases that change if each word is given the commonest of its spellings."""
    options = {word: [(word,), *_respellings(word, index)] for p in phrases for word in p}
    asked = [option[:2] for listed in options.values() if len(listed) > 1 for option in listed]
    pages = dict(zip(asked, index.frequencies(asked), strict=True))
    usual = {
        word: listed[-1] if word.isdigit() else max(listed, key=lambda o: pages.get(o[:2], 0))
        for word, listed in options.items()
    }
    respelt = [tuple(part for word in phrase for part in usual[word]) for phrase in phrases]
    return [phrase for phrase in respelt if phrase not in phrases]


@lru_cache(maxsize=1 << 13)
def _plain(unit: Words) -> Words:
    return tuple(written_out(without_fused(word)) for word in unit)


@lru_cache(maxsize=1 << 13)
def _forms(unit: Words) -> tuple[Words, ...]:
    """A page may have a word without the particle that the query fused to it, or with one."""
    *before, last = plain = _plain(unit)
    others = [stem for stem, _ in unfuse(unit[-1])] + [*fused_forms(last)[:1]] if before else []
    return tuple(dict.fromkeys((unit, plain, *((*before, o) for o in others), *inflections(plain))))


def _rarest(
    units: Iterable[Words], index: IndexView
) -> list[tuple[float, Words, tuple[Words, ...]]]:
    """Each unit's rarity, its plain form, and the forms that pages have of it."""
    forms: dict[Words, dict[Words, None]] = {}
    for unit in units:
        if not PARTICLES.issuperset(unit):
            forms.setdefault(_plain(unit), {}).update(dict.fromkeys(_forms(unit)))
    counts = iter(index.frequencies([form for listed in forms.values() for form in listed]))
    found = []
    for plain, listed in forms.items():
        if held := {form: pages for form in listed if (pages := next(counts))}:
            found.append((index.rarity(min(sum(held.values()), index.size)), plain, tuple(held)))
    return sorted(found, reverse=True)[:MOST_TERMS]


def _shares(halves: list[dict[Words, float]], places: dict[Words, int]) -> dict[int, float]:
    """Each half counts alike. A unit that no page has still takes its share."""
    halves = list(filter(None, halves))
    return {
        places[unit]: weight / (total * len(halves))
        for half in halves
        if (total := sum(half.values()))
        for unit, weight in half.items()
        if unit in places
    }


def select_terms(
    chosen: Sequence[Leaf],
    rewrites: Sequence[Leaf],
    index: IndexView,
    divide: Callable[[Words], Division],
) -> SelectedTerms:
    """For a query in Tibetan: its syllables and their pairs."""
    typed = [leaf.words for leaf in chosen]
    wordings = [[part for phrase in typed for part in _without_questions(phrase)] or typed]
    for reasons in (_READINGS, _CORRECTIONS):
        others = [
            leaf.words for leaf in rewrites if leaf.why in reasons and BREAK not in leaf.words
        ]
        wordings += [others[:1]] if others else []
    phrases = [phrase for wording in wordings for phrase in wording]
    phrases += _usually_spelt(wordings[0], index)
    words = (word for phrase in typed for word in divide(phrase[:_LONGEST_DIVIDED]).words)
    lone = {
        _plain(word.plain) for word in words if not word.plain[1:] and word.sort is not Sort.LIGHT
    }
    pairs: list[Words] = [pair for phrase in phrases for pair in pairwise(phrase)]

    terms, places = list[Term](), dict[Words, int]()
    for rarity, plain, forms in (
        *_rarest(((word,) for phrase in phrases for word in phrase), index),
        *_rarest(pairs, index),
    ):
        groups: tuple[Group, ...] = (Group.TERMS, Group.LONE) if plain in lone else (Group.TERMS,)
        weight = TUNING.word_weight * rarity**TUNING.word_idf_power
        if plain[1:]:
            between = Group.PARTICLES if any(map(is_light, plain)) else Group.JOINTS
            groups = (Group.WORDS if index.known.kind(plain) else between,)
            weight = rarity**TUNING.pair_idf_power
        places[plain] = len(terms)
        terms.append(Term(rarity, tuple((form, 1.0) for form in forms), groups, weight, forms))

    def weighed(units: Iterable[Words]) -> dict[Words, float]:
        usual = index.rarity(1) / 2
        plain = [_plain(unit) for unit in units if not PARTICLES.issuperset(unit)]
        kept = plain if len(plain) <= MOST_TERMS else [unit for unit in plain if unit in places]
        return {u: (terms[places[u]].rarity if u in places else usual) ** 0.5 for u in kept}

    shares = []
    for wording in wordings:
        telling = [word for phrase in wording for word in phrase if not is_light(word)]
        singles = weighed((word,) for word in telling or wording[0])
        shares.append(
            _shares([singles, weighed(p for ph in wording for p in pairwise(ph))], places)
        )
    return SelectedTerms(terms, shares, _asked(terms, index))


def _word_term(word: QueryWord, importance: float, index: IndexView) -> Term:
    """A wording of three or more syllables is told by its rarest pair."""
    units: dict[Words, float] = {}
    shown: list[Words] = []
    pages, least = 0.0, min(wording.cost for wording in word.wordings)
    for phrase, cost, _ in word.wordings:
        share = exp((least - cost) / TUNING.translation_scale)
        forms = index.inflected_forms(phrase)
        shown += forms
        for form in forms:
            own = index_terms(form)
            count, unit = min(zip(index.frequencies(own), own, strict=True))
            if unit not in units:
                units[unit] = share
                pages += share * count
    rarity = importance * index.rarity(min(pages, index.size))
    is_lone = len(word.wordings[0].words) == 1 and not word.is_name
    groups = (Group.TERMS, *[Group.WORDS] * word.is_name, *[Group.LONE] * is_lone)
    return Term(rarity, tuple(units.items()), groups, rarity**0.8, tuple(shown))


def _pieces(word: QueryWord, index: IndexView) -> Term | None:
    shares: dict[Words, float] = defaultdict(float)
    for phrase, cost, _ in word.wordings:
        for syllable in phrase if phrase[1:] and not word.is_name else ():
            if is_syllable(syllable) and not is_light(syllable):
                shares[syllable,] += exp(-cost / TUNING.translation_scale)
    if not (commonest := sorted(shares.items(), key=lambda item: -item[1])[:_PIECES]):
        return None
    units = tuple((unit, share / commonest[0][1]) for unit, share in commonest)
    pages = sum(index.frequencies([unit])[0] * share for unit, share in units)
    return Term(index.rarity(min(pages, index.size)), units, (Group.PIECES,), 0.0, ())


def _joint(first: QueryWord, second: QueryWord, index: IndexView) -> Term | None:
    orders = (
        [(first, second)]
        if first.is_name and second.is_name
        else [(first, second), (second, first)]
    )
    pairs = {
        (before.words[-1], after.words[0]): None
        for one, other in orders
        for before in one.wordings[:_JOINED_WORDINGS]
        for after in other.wordings[:_JOINED_WORDINGS]
    }
    counts = zip(pairs, index.frequencies(list(pairs)), strict=True)
    held: dict[Words, int] = {p: pages for p, pages in counts if pages and not is_light(p[0])}
    if not held:
        return None
    rarity = index.rarity(sum(held.values()))
    weight = rarity**0.8 * (1.0 if len(orders) == 1 else 0.3)
    group = Group.JOINTS if len(orders) == 1 else Group.PARTICLES
    return Term(rarity, tuple((pair, 1.0) for pair in held), (group,), weight, ())


def translated_terms(words: Sequence[QueryWord], index: IndexView) -> SelectedTerms:
    """Each word's translations count as one term."""
    telling = [word for word in words if word.wordings]
    distinct = {word.wordings[0].words: word for word in telling}
    terms = [
        _word_term(w, 1 if w.is_sure else TUNING.part_of_phrase, index) for w in distinct.values()
    ]
    terms = sorted(terms, reverse=True)[:MOST_TERMS]
    total = sum(term.rarity**0.5 for term in terms)
    shares = {number: term.rarity**0.5 / total for number, term in enumerate(terms)}
    parts = [p for word in telling for p in word.parts if p.wordings]
    parts = [part for part in parts if part.wordings[0].words not in distinct]
    terms += [_word_term(p, TUNING.part_of_phrase, index) for p in parts[: MOST_TERMS - len(terms)]]
    joints = (_joint(*pair, index) for pair in pairwise(telling[:MOST_TERMS]))
    terms += filter(None, (*joints, *(_pieces(word, index) for word in telling[:MOST_TERMS])))
    return SelectedTerms(terms, [shares], _asked(terms, index), is_translated=True)
