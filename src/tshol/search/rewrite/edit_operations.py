"""The edits that can be made at one place in a phrase."""

from collections.abc import Iterator
from operator import add

from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.edit_search import Edit
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.syllable_candidates import (
    ALLOMORPH,
    FUSED,
    PARTICLE,
    SPELLING,
    TSHEG,
    added_particles,
    known_syllables,
    typo_options,
    variant_options,
)
from tshol.text import typo_model
from tshol.text.abbreviations import abbreviations, respellings
from tshol.text.grammar.allomorphs import CASE_MARKERS, OMISSIBLE, SEPARATE_FORMS
from tshol.text.grammar.fusion import fuse
from tshol.text.grammar.numerals import number_forms
from tshol.text.normalize import normalize_syllable
from tshol.text.structure import FUSED_LETTERS, is_letter, split_onset
from tshol.text.tokens import is_syllable
from tshol.text.variants import lenient_key

DROPPED_SYLLABLES = tuple(
    Rewrite((letter,), typo_model.ANY_LETTER, Why.TYPO) for letter in "པབལནསངད"
)
"""Common syllables of one letter, which one missed key leaves out. Never the negation."""

_LIKELIEST_PARTICLES = 3
_LEFT_OUT = (Rewrite((), PARTICLE, Why.PARTICLE),)
_REPEATED = (Rewrite((), typo_model.ADDED_AFFIX, Why.TYPO),)
_FUSED_FORM = {
    separate: particle for particle, forms in SEPARATE_FORMS.items() for separate in forms
}


def _join(first: str, second: str) -> str:
    return first + second if is_letter(second[0]) else normalize_syllable(first + second)


def run_together(phrase: Words, index: IndexView) -> Iterator[Edit]:
    """Two syllables that some page has without their tsheg, where that makes no other syllable."""
    for at, joined in enumerate(map(add, phrase, phrase[1:])):
        if joined in index.syllables and not split_onset(joined):
            yield at, at + 2, (Rewrite((joined,), TSHEG, Why.SPELLING),)


def syllable_variants(phrase: Words, at: int, index: IndexView) -> Iterator[Edit]:
    """Another form of one syllable, or a particle left out."""
    word = phrase[at]
    if options := variant_options(word, index):
        yield at, at + 1, options
    if at and word in (OMISSIBLE if at < len(phrase) - 1 else CASE_MARKERS):
        yield at, at + 1, _LEFT_OUT


def gap_variants(phrase: Words, gap: int, index: IndexView, *, thorough: bool) -> Iterator[Edit]:
    """A particle put in, or the two syllables as one Sanskrit word."""
    first, second = phrase[gap - 1 : gap + 1]
    if options := added_particles(first, index):
        yield gap, gap, options if thorough else options[:_LIKELIEST_PARTICLES]
    if thorough and is_syllable(first) and is_syllable(second):
        key = lenient_key(_join(first, second))
        if not split_onset(key) and (joined := index.syllables_by_key("l:" + key)):
            yield gap - 1, gap + 1, [Rewrite((word,), SPELLING, Why.SPELLING) for word in joined]


def joined_variants(phrase: Words, at: int, index: IndexView) -> Iterator[Edit]:
    """This syllable and the next written as one, where that cannot be another word."""
    if at + 1 == len(phrase):
        return
    first, second = phrase[at : at + 2]
    known = known_syllables(index)
    if (particle := _FUSED_FORM.get(second)) and (fused := fuse(first, particle)) in known:
        yield at, at + 2, (Rewrite((fused,), ALLOMORPH, Why.PARTICLE),)
    joined = _join(first, second)
    if joined in known and not all(map(split_onset, (joined, first, second))):
        yield at, at + 2, (Rewrite((joined,), SPELLING, Why.SPELLING),)
    if first[-1] == second[0] and (shared := first + second[1:]) in known and shared != first:
        yield at, at + 2, (Rewrite((shared,), ALLOMORPH, Why.ABBREVIATION),)
    if second == "སོ" and (short := first + "\u0fb7\u0f7c") in known:
        yield at, at + 2, (Rewrite((short,), SPELLING, Why.ABBREVIATION),)
    if at + 2 < len(phrase) and (three := joined + phrase[at + 2]) in known:
        yield at, at + 3, (Rewrite((three,), 2 * SPELLING, Why.SPELLING),)


def listed_variants(phrase: Words, at: int, index: IndexView) -> Iterator[Edit]:
    """Other forms of an abbreviation, a respelt word or a number that starts here."""
    found = [
        (at + len(form), other, why)
        for table, why in ((abbreviations(), Why.ABBREVIATION), (respellings(), Why.SPELLING))
        for form, other in table.get(phrase[at], ())
        if phrase[at : at + len(form)] == form
    ]
    found += [(end, words, Why.NUMBER) for end, words in number_forms(phrase, at)]
    for end, words, why in found:
        if index.syllables.issuperset(word for word in words[:-1] if is_syllable(word)):
            options = [Rewrite(words, SPELLING, why)]
            for particle in FUSED_LETTERS if end == len(phrase) else ():
                if (fused := fuse(words[-1], particle)) in index.syllables:
                    options.append(Rewrite((*words[:-1], fused), SPELLING + FUSED, why))
            yield at, end, options


def syllable_typos(phrase: Words, at: int, index: IndexView, most: int) -> Iterator[Edit]:
    """The likeliest corrections of one syllable."""
    if options := typo_options(phrase[at], index):
        yield at, at + 1, options[:most]
    if at and phrase[at] == phrase[at - 1] and len(phrase) > 2:
        yield at, at + 1, _REPEATED


def tsheg_typos(phrase: Words, gap: int, index: IndexView, *, broken: bool) -> Iterator[Edit]:
    """The tsheg at a gap is one too many, stands for a letter, or is one letter out of place."""
    first, second = phrase[gap - 1 : gap + 1]
    known = known_syllables(index)
    if (joined := _join(first, second)) in known:
        yield gap - 1, gap + 1, (Rewrite((joined,), typo_model.EXTRA_TSHEG, Why.SPELLING),)
    if broken and (whole := sorted(typo_model.joined_by_a_letter(first, second, known))):
        yield gap - 1, gap + 1, [Rewrite((word,), typo_model.ANY_SIGN, Why.TYPO) for word in whole]
    for moved in ((first[:-1], first[-1] + second), (first + second[0], second[1:])):
        if known.issuperset(moved):
            yield gap - 1, gap + 1, (Rewrite(moved, typo_model.MOVED_TSHEG, Why.SPELLING),)
