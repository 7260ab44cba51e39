"""Tibetan dictionary order."""

from functools import lru_cache

from tshol.text.structure import PREFIXES, SUPERSCRIPTS, full_form, parse

SortKey = tuple[str | int, ...]
# The retroflex letters of Sanskrit go with their plain ones.
_PLAIN = str.maketrans("ཊཋཌཎཥ", "ཏཐདནཤ")


@lru_cache(maxsize=1 << 14)
def sort_key(word: str) -> SortKey:
    """By root letter, and then ཀ ཀུ ཀྱ དཀ བཀ རྐ ལྐ སྐ བརྐ བསྐ. Other scripts go by code point.

    A syllable that breaks the native rules goes after the longest start of it that keeps them.
    """
    plain = word.translate(_PLAIN)
    for end in range(min(len(plain), 12), 0, -1):
        if parts := parse(plain[:end]):
            return (
                parts.root,
                bool(parts.superscript),
                ("", *PREFIXES).index(parts.prefix),
                ("", *SUPERSCRIPTS).index(parts.superscript),
                parts.subscript,
                parts.wazur,
                parts.vowel,
                parts.suffix + parts.second_suffix + parts.ending,
                "".join(map(full_form, plain[end:])),
                word,
            )
    return (word[:1], 0, 0, 0, "", 0, "", "", "", word)
