"""The tags of a page's author and work, and the plan that finds an author by them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise

from tshol.index.plan import Combined, Plan, Term
from tshol.index.tags import tag
from tshol.text.editions.details import NAME_JOINT
from tshol.text.editions.work_names import sanskrit_keys, work_number
from tshol.text.grammar.fusion import fuse, fused_forms
from tshol.text.romanization.loose_wylie import strip_accents, without_diacritics
from tshol.text.romanization.wylie import strict_conversions
from tshol.text.tokens import is_ideograph, is_syllable, words

_NEARBY_WORDS = 4


def _is_latin(word: str) -> bool:
    return not (is_syllable(word) or is_ideograph(word))


def _readings(name: str) -> set[tuple[str, ...]]:
    """Its words without accents; with ś as sh; and in Tibetan, if it is Wylie."""
    spellings = {name, re.sub("[śṣŚṢ]", "sh", name)}
    for piece in re.split("[(),]", name):
        spellings.update(strict_conversions(without_diacritics(piece.strip())))
    found = (tuple(strip_accents(w) if _is_latin(w) else w for w in words(s)) for s in spellings)
    return set(filter(None, found))


def _author_tag(*unit: str) -> str:
    """Latin words count in either order, as in "Smith, Gene"."""
    return tag("author", "+".join(sorted(unit) if all(map(_is_latin, unit)) else unit))


def _author_tags(authors: str) -> Iterator[str]:
    for name in authors.split(NAME_JOINT.strip()):
        for reading in _readings(name):
            yield from map(_author_tag, reading)
            yield from (_author_tag(*pair) for pair in pairwise(reading))
            latin = list(filter(_is_latin, reading))
            for first in range(len(latin)):  # A middle name may be left out.
                nearby = combinations(latin[first : first + _NEARBY_WORDS], 2)
                yield from (_author_tag(*pair) for pair in nearby)


def field_tags(fields: Mapping[str, str], marked_works: Sequence[str]) -> list[str]:
    """For the fields that readers see, and the works that the text's markers name."""
    numbers = (work_number(fields.get("work", "")), *marked_works)
    keys = {*numbers, *(number.partition("-")[0] for number in numbers)}
    if title := fields.get("sanskrit_title"):
        keys.update(sanskrit_keys([title]))
    authors = set(_author_tags(fields["author"])) if "author" in fields else ()
    return sorted([*(tag("work", key) for key in keys if key), *authors])


def author_filter(typed: str) -> Plan:
    """For what follows `author:`. ValueError says why there is no plan."""

    def plan(reading: tuple[str, ...]) -> Plan:
        *units, (*start, last) = [reading[at : at + 2] for at in range(len(reading) - 1 or 1)]
        # A byline often ends in -s, "by".
        fused = (*fused_forms(last), fuse(last, "ས")) if is_syllable(last) else ()
        endings = (last, *filter(None, fused))
        ends = Combined(should=tuple(Term("tags", _author_tag(*start, end)) for end in endings))
        return Combined((*(Term("tags", _author_tag(*unit)) for unit in units), ends))

    if not (readings := sorted(_readings(typed))):
        raise ValueError("a name must have letters or digits")
    return Combined(should=tuple(map(plan, readings)))
