"""The Tibetan words of the lexicon and the vocabulary, as a table in each generation.

A query in Tibetan script reads this, and never the lexicon itself.
"""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cache, lru_cache

from tshol.index.table import Table, build_table
from tshol.index.terms import to_term, to_word
from tshol.text.pronunciation import rough_sound

Words = tuple[str, ...]
ASSET = "words"
_BY_SOUND = "|"
_REMEMBERED = 20_000
_term = lru_cache(maxsize=1 << 13)(to_term)
_sound = lru_cache(maxsize=1 << 13)(lambda syllable: to_term(rough_sound(syllable)))


class Known(StrEnum):
    NAME = "n"
    WORD = "w"


def _key(phrase: Words) -> str:
    return " ".join(map(_term, phrase))


def _sound_key(phrase: Words) -> str:
    return _BY_SOUND + " ".join(map(_sound, phrase))


def _table(words: dict[Words, Known], base: bytes = b"") -> bytes:
    rows: dict[str, list[str]] = defaultdict(list)
    for phrase, kind in words.items():
        rows[key := _key(phrase)].append(kind)
        if len(phrase) > 1:
            rows[_sound_key(phrase)].append(key)
    return build_table(rows, base)


@cache
def _lexicon_table() -> bytes:
    from tshol.lexicon.entries import entries

    ordinary_last = sorted(entries(), key=lambda entry: not entry.is_name)
    return _table(
        {
            form: Known.NAME if entry.is_name else Known.WORD
            for entry in ordinary_last
            for form in entry.forms
        }
    )


def build_asset(vocabulary: Iterable[Words]) -> bytes:
    return _table(dict.fromkeys(vocabulary, Known.WORD), _lexicon_table())


class KnownWords:
    def __init__(self, asset: bytes | memoryview) -> None:
        self._table = Table(asset)
        self._kinds: dict[Words, Known | None] = {}
        self._beginnings: dict[Words, bool] = {}

    def kind(self, phrase: Words) -> Known | None:
        try:
            return self._kinds[phrase]
        except KeyError:
            if len(self._kinds) > _REMEMBERED:
                self._kinds = {}
            found = self._table.get(_key(phrase))
            kind = self._kinds[phrase] = Known(found[0]) if found else None
            return kind

    def begins_a_word(self, phrase: Words) -> bool:
        """Whether a longer word starts with it."""
        try:
            return self._beginnings[phrase]
        except KeyError:
            if len(self._beginnings) > _REMEMBERED:
                self._beginnings = {}
            found = self._beginnings[phrase] = self._table.has_prefix(_key(phrase) + " ")
            return found

    def sounding_like(self, phrase: Words) -> list[Words]:
        """Those of as many syllables, each of them roughly alike."""
        keys = dict.fromkeys(self._table.get(_sound_key(phrase)))
        return [found for key in keys if (found := tuple(map(to_word, key.split()))) != phrase]
