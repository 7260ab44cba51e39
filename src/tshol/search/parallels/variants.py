"""Which differences between two copies are only of spelling or of a particle's form."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from tshol.index.terms import to_word
from tshol.text.grammar.allomorphs import SEPARATE_FORMS, allomorphs
from tshol.text.grammar.fusion import unfuse
from tshol.text.tokens import is_syllable
from tshol.text.variants import lenient_key

_LONGEST_SYLLABLE = 64
_MOST_JOINED = 6


def _word(term: str) -> str | None:
    word = to_word(term)
    return word if is_syllable(word) and len(word) <= _LONGEST_SYLLABLE else None


@lru_cache(maxsize=1 << 15)
def variant_key(term: str) -> int:
    """Equal for a syllable's spellings, with any fused particle, and for a particle's forms."""
    if word := _word(term):
        word = lenient_key(word)
        if not allomorphs(word) or word[0] in "པབ":
            word = next((stem for stem, _ in unfuse(word)), word)
        while (least := min([word, *allomorphs(word)])) != word:
            word = least
        term = lenient_key(word)
    return crc32(term.encode())


def _written_apart(fused: Sequence[str], apart: Sequence[str]) -> bool:
    return (len(fused), len(apart)) == (1, 2) and any(
        lenient_key(stem) == lenient_key(apart[0]) and apart[1] in SEPARATE_FORMS.get(particle, ())
        for stem, particle in unfuse(fused[0])
    )


def _joined(words: Sequence[str]) -> str:
    stem = next((stem for stem, _ in unfuse(words[-1])), words[-1])
    return "".join(map(lenient_key, [*words[:-1], stem]))


def are_variants(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether terms differ by a tsheg, as པདྨ and པད་མ do, or by fusion, as སའི and ས་ཡི."""
    if not (0 < len(ours) <= _MOST_JOINED and 0 < len(theirs) <= _MOST_JOINED):
        return False
    one, other = ([word for word in map(_word, terms) if word] for terms in (ours, theirs))
    if (len(one), len(other)) != (len(ours), len(theirs)):
        return False
    return (
        _written_apart(one, other)
        or _written_apart(other, one)
        or "".join(map(lenient_key, one)) == "".join(map(lenient_key, other))
        or _joined(one) == _joined(other)
    )
