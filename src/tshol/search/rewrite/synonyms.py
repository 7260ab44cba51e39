"""Other names for what a query asks for, from the vocabulary that its generation carries."""

import re
from collections.abc import Iterator
from itertools import takewhile
from operator import eq
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tshol.index.table import Table
from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.lattice import Edge, Rewrite, best_paths
from tshol.text.grammar.allomorphs import particles_after
from tshol.text.grammar.fusion import fused_forms, without_fused
from tshol.text.names import changed_key, key_part
from tshol.text.tokens import TSHEG, is_ideograph, is_syllable, words

MOST_EQUIVALENTS = 12
LONGEST_REWRITTEN = 24
"""Words. A longer phrase is rewritten only where all of it is one name."""

_COST = 0.5
_OTHER_NAME_COST = 0.5
_SHORT_FORM_COST = 1.5
_CORRECTED_LENGTHS = range(6, 40)
_MOST_KEYS_COMPARED = 2000
_REMEMBERED_STEPS = 20_000
_COMPLETIONS_TRIED = 60
_GENITIVES = ("ཀྱི", "གི", "གྱི", "ཡི")
_POSSESSIVES = frozenset({"的", "之", "s"})
_PLURAL = re.compile("(?<=[a-z]{3})(?:ies|s)$")


class Term(NamedTuple):
    start: int
    end: int
    names: list[Words]


class _Step(NamedTuple):
    """What the vocabulary knows of a key once one more word is added to it."""

    names: list[Words]
    longer_key: str | None
    """The key with the word, if any name begins so."""


_Steps = dict[tuple[str, str], _Step]
_remembered: WeakKeyDictionary[IndexView, _Steps] = WeakKeyDictionary()


def _plain_form(word: str) -> str:
    """As a name would end: without its particle or its plural."""
    if plural := _PLURAL.search(word):
        return word[: plural.start()] + ("y" if plural[0] == "ies" else "")
    return without_fused(word)


def _step(key: str, word: str, table: Table) -> _Step:
    longer = key + key_part(word)
    following = table.starting_with(longer, 1)
    row = following[0][1] if following and following[0][0] == longer else []
    if not row and (plain := _plain_form(word)) != word:
        row = table.get(key + key_part(plain))
    return _Step([tuple(name.split()) for name in row[1:]], longer if following else None)


def terms_at(phrase: Words, start: int, index: IndexView) -> Iterator[Term]:
    """The names that begin at this word, shortest first."""
    steps = _remembered.get(index)
    if steps is None or len(steps) > _REMEMBERED_STEPS:
        steps = _remembered[index] = {}
    key: str | None = ""
    end = start
    while key is not None and end < len(phrase):
        asked = (key, phrase[end])
        if asked not in steps:
            steps[asked] = _step(*asked, index.table("vocabulary"))
        names, key = steps[asked]
        end += 1
        if names:
            yield Term(start, end, names)


def is_operators(phrase: Words, index: IndexView) -> bool:
    """Whether the operator has added this name to the vocabulary, or removed it."""
    return bool(index.table("vocabulary").get(changed_key(phrase)))


def _longest_terms(phrase: Words, index: IndexView) -> Iterator[Term]:
    start = 0
    while start < len(phrase):
        longest = list(terms_at(phrase, start, index))[-1:]
        yield from longest
        start = longest[0].end if longest else start + 1


def _terms(phrase: Words, index: IndexView) -> list[Term]:
    found = list(_longest_terms(phrase, index))
    named = {position for term in found for position in range(term.start, term.end)}

    def part_of_unknown_word(term: Term) -> bool:
        """马 is a horse, but not in 马列."""
        return (term.end - term.start == 1 and is_ideograph(phrase[term.start])) and any(
            0 <= beside < len(phrase)
            and beside not in named
            and is_ideograph(phrase[beside])
            and phrase[beside] not in _POSSESSIVES
            for beside in (term.start - 1, term.end)
        )

    return [term for term in found if not part_of_unknown_word(term)]


def _occurring(names: list[Words], index: IndexView) -> list[Words]:
    """The names whose pairs are all in the index."""
    return [name for name in names if index.pages_at_most(name)]


def _others(term: Term, phrase: Words) -> list[Words]:
    typed = phrase[term.start : term.end]
    bare = (*typed[:-1], without_fused(typed[-1]))
    return [name for name in term.names if name not in (typed, bare)]


def segments(phrase: Words, index: IndexView) -> list[tuple[int, int, list[Words]]]:
    """Each longest known term: its start, its end, and those of its other names that occur."""
    return [
        (term.start, term.end, _occurring(_others(term, phrase), index))
        for term in _terms(phrase, index)
    ]


def with_genitive(name: Words) -> Iterator[Words]:
    if is_syllable(name[-1]):
        yield from ((*name[:-1], fused) for fused in fused_forms(name[-1])[:1])
        yield from ((*name, word) for word in particles_after(name[-1]) if word in _GENITIVES)


def _edges(phrase: Words, found: list[tuple[int, int, list[Words]]]) -> Iterator[Edge]:
    for position, word in enumerate(phrase):
        yield Edge(position, position + 1, (word,))
    for start, end, names in found:
        following = phrase[end] if end < len(phrase) - 1 else ""
        ends = (end, end + 1) if following in _POSSESSIVES or following in _GENITIVES else (end,)
        for name in names:
            for last in ends:
                yield Edge(start, last, name, _COST, Why.VOCABULARY)
            # 拉萨历史 is ལྷ་སའི་ལོ་རྒྱུས, and the genitive follows the name that stands before it.
            if end < len(phrase):
                for form in with_genitive(name):
                    yield Edge(start, ends[-1], form, _COST, Why.VOCABULARY)


def cost_among(name: Words, names: list[Words]) -> float:
    """The preferred name comes first. A shorter one in its script is likelier to be another's."""
    first = next(other for other in names if is_syllable(other[0]) == is_syllable(name[0]))
    return _COST + (name != first) * (
        _OTHER_NAME_COST + _SHORT_FORM_COST * (len(name) < len(first))
    )


def equivalents(phrase: Words, index: IndexView) -> list[Rewrite]:
    """The phrase with other names for its known terms; only those whose pairs all occur."""
    found = segments(phrase, index)
    if not any(names for _, _, names in found):
        return []
    if found[0][:2] == (0, len(phrase)):
        names = found[0][2][:MOST_EQUIVALENTS]
        return [Rewrite(name, cost_among(name, names), Why.VOCABULARY) for name in names]
    if len(phrase) > LONGEST_REWRITTEN:
        return []
    return best_paths(_edges(phrase, found), len(phrase), index, MOST_EQUIVALENTS)


def is_name(phrase: Words, index: IndexView) -> bool:
    first = next(_longest_terms(phrase, index), None)
    return first is not None and first[:2] == (0, len(phrase))


def misspelt_names(phrase: Words, index: IndexView) -> list[Rewrite]:
    """The other names of a Latin name that lies one letter away, as Lhasa does from "Lhassa"."""
    key = "".join(map(key_part, phrase))
    if len(key) not in _CORRECTED_LENGTHS or not key.isascii() or is_name(phrase, index):
        return []
    # A typo is seldom in the first letter, so only keys with the same one are compared.
    rows = index.table("vocabulary").starting_with(key[0], _MOST_KEYS_COMPARED)
    close = [names for other, (_, *names) in rows if _one_edit_apart(key, other)]
    found = _occurring([tuple(name.split()) for names in close for name in names], index)
    return [Rewrite(name, _COST, Why.TYPO) for name in found[:MOST_EQUIVALENTS]]


def _one_edit_apart(typed: str, name: str) -> bool:
    if abs(len(typed) - len(name)) > 1:
        return False
    same = sum(1 for _ in takewhile(bool, map(eq, typed, name)))
    typed, name = typed[same:], name[same:]
    swapped = typed[1::-1] + typed[2:] == name
    return swapped or typed[1:] in (name, name[1:]) or typed == name[1:]


def completions(prefix_text: str, index: IndexView, limit: int) -> list[str]:
    """Names that begin with the text and would find something, shortest first."""
    prefix = "".join(map(key_part, words(prefix_text)))
    if not prefix:
        return []
    # Until its tsheg is typed, the last syllable may be unfinished.
    if prefix_text.rstrip()[-1] not in "་༌།":
        prefix = prefix.removesuffix(TSHEG)
    rows = index.table("vocabulary").starting_with(prefix, _COMPLETIONS_TRIED)
    names = {written: [tuple(name.split()) for name in others] for _, (written, *others) in rows}
    present = set(_occurring([name for listed in names.values() for name in listed], index))
    useful = [written for written, listed in names.items() if not present.isdisjoint(listed)]
    return sorted(useful, key=len)[:limit]
