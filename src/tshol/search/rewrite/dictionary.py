"""The lexicon from its English and Chinese side. Each side is built when a query first needs it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from tshol.index.table import Table, build_table
from tshol.lexicon.entries import Entry, entries
from tshol.search.core.index_view import Words
from tshol.text.grammar.foreign_words import FUNCTION_WORDS, base_form, stem
from tshol.text.grammar.verbs import other_stems
from tshol.text.normalize import normalize_ideograph
from tshol.text.romanization.english import is_english
from tshol.text.romanization.loose_wylie import strip_accents

LONGEST_PHRASE = 8
"""In words or characters."""
_LONGEST_BY_CHANCE = 3
_LONGEST_ACRONYM = 4
_LATER_GLOSS = 0.6
_LATER_FORM = 0.75
"""Each further place in a cell multiplies a translation's weight by this."""
_FURTHER_ENTRY = 0.3
_INFLECTION, _DERIVATIVE = 0.7, 0.25
_ENDING = re.compile("(?:i?e?[sd]|y?ing|e|y)?")
_ENGLISH_WORD = re.compile("[a-z0-9]+")
_KINDS_OF_NAME = frozenset("sutra tantra monastery county prefecture river lake".split())
"""A name is also found without these."""
_IAST = str.maketrans({"ś": "sh", "ṣ": "sh", "ṛ": "ri"})
_UNLISTED = frozenset({"a", "an", "the", "of", "s"})
"""A phrase is found with or without these."""


class Translations(NamedTuple):
    weights: dict[Words, float]
    name: str
    """In English, if it is a name."""


_Listing = tuple[Entry, int, str]
"""An entry, and one of its glosses with its place."""


def _english_words(gloss: str) -> list[str]:
    return _ENGLISH_WORD.findall((gloss if gloss.isascii() else strip_accents(gloss)).lower())


def _english_key(words: Sequence[str]) -> str:
    return " ".join(stem(word) for word in words if word not in _UNLISTED)


def _listings(table: Table, key: str) -> list[_Listing]:
    """The table has three values for each."""
    values = iter(table.get(key))
    return [
        (entries()[int(number)], int(place), gloss)
        for number, place, gloss in zip(values, values, values, strict=True)
    ]


@cache
def _by_initial() -> dict[str, str]:
    """A line for each gloss, with its entry's number and its place."""
    listed = defaultdict(list)
    for number, entry in enumerate(entries()):
        for place, gloss in enumerate(entry.english.split("|")):
            listed[gloss.lstrip()[:1].lower()].append(f"{number}\t{place}\t{gloss}")
    return {letter: "\n".join(lines) for letter, lines in listed.items()}


@lru_cache(maxsize=1 << 8)
def _by_english(initial: str) -> Table:
    """One letter at a time, since stemming them all would hold up a command."""
    listed = defaultdict(list)
    for letter in (letter for letter in _by_initial() if strip_accents(letter) == initial):
        for line in _by_initial()[letter].split("\n"):
            number, place, gloss = line.split("\t")
            typed = _english_words(gloss)
            listed[_english_key(typed)].append(line)
            if len(typed) == 2 and typed[1] in _KINDS_OF_NAME and not is_english(typed[0]):
                short = gloss.rpartition(" ")[0]
                listed[_english_key(typed[:1])] += (number, str(int(place) + 1), short)
    return Table(build_table(listed))


def _english_listings(words: Sequence[str]) -> list[_Listing]:
    return _listings(_by_english(base_form(words[0])[:1]), _english_key(words)) if words else []


@cache
def _by_chinese() -> Table:
    cells = "\n".join(entry.chinese for entry in entries()).replace("·", "").replace(" ", "")
    normal = {ord(c): n for c in set(cells) if (n := normalize_ideograph(c).lower()) != c}
    listed = defaultdict(list)
    for number, cell in enumerate(cells.translate(normal).split("\n")):
        for place, gloss in enumerate(cell.split("|")):
            listed[gloss].append(f"{number}\t{place}\t")
    return Table(build_table(listed))


def _weighed(listings: list[tuple[Entry, float, str]]) -> Translations | None:
    """A form gets the weight of its best entry, and a little for each other one that agrees.

    Each listing is an entry, its weight, and the English gloss that goes with it.
    """
    weights: dict[Words, float] = {}
    listings.sort(key=lambda listing: -listing[1])
    for entry, weight, _ in listings:
        for place, form in enumerate(entry.forms):
            own = weight * _LATER_FORM**place
            known = weights.get(form, 0.0)
            weights[form] = max(own, known) + _FURTHER_ENTRY * min(own, known)
    if not listings:
        return None
    for (*stem_words, last), weight in list(weights.items()):
        # The lexicon cites a verb with its nominaliser, which a page often lacks.
        if last in ("པ", "བ") and stem_words and other_stems(stem_words[-1]):
            weights.setdefault(tuple(stem_words), weight * _LATER_FORM)
    english = listings[0][2]
    return Translations(weights, english if english[:1].isupper() else "")


def _likeness(typed: str, gloss: str) -> float:
    """Of two spellings that have the same stems."""
    listed = " ".join(_english_words(gloss))
    if typed == listed or " " in typed:
        return 1.0
    shorter, longer = sorted((base_form(typed), base_form(listed)), key=len)
    root = shorter.rstrip("ey")
    ending = longer.removeprefix(root)
    if _ENDING.fullmatch(ending) or _ENDING.fullmatch(ending.removeprefix(root[-1:])):
        return _INFLECTION
    # Stemming would make one name of two.
    return 0.0 if gloss[:1].isupper() else _DERIVATIVE


@lru_cache(maxsize=1 << 10)
def from_english(words: Words) -> Translations | None:
    """For one word or a phrase, inflected or not."""
    typed = strip_accents(" ".join(words))
    if words[-1] in _UNLISTED or (words[1:] and words[0] in _UNLISTED):
        return None
    listings = _english_listings(typed.split())
    if not listings and (plain := tuple(word.translate(_IAST) for word in words)) != words:
        return from_english(plain)
    weighed = (
        (e, _likeness(typed, gloss) * _LATER_GLOSS**place, gloss) for e, place, gloss in listings
    )
    return _weighed([listing for listing in weighed if listing[1]])


def from_chinese(characters: Words) -> Translations | None:
    listings = _listings(_by_chinese(), "".join(characters))
    return _weighed(
        [
            (entry, _LATER_GLOSS**place, entry.english.partition("|")[0])
            for entry, place, _ in listings
        ]
    )


def is_english_too(wylie: str) -> bool:
    """Whether it is likelier English that is Wylie by chance, as "song" and "UN" are."""
    if wylie.isupper() and wylie.isalpha() and len(wylie) <= _LONGEST_ACRONYM:
        listed = _english_listings([wylie.lower()])
        return any(gloss == wylie for _, _, gloss in listed)
    typed = wylie.lower().split()
    if len(typed) > _LONGEST_BY_CHANCE or not all(map(is_english, typed)):
        return False
    telling = [word for word in typed if word not in FUNCTION_WORDS]
    return bool(telling) and all(len(word) > 2 and _is_ordinary(word) for word in telling)


def _is_ordinary(word: str) -> bool:
    found = from_english((word,))
    return bool(found and not found.name)
