"""Sanskrit as Tibetan letters write it and as people type it, brought to the same keys.

Both are first spelt in IAST with one character for each letter: a capital is an aspirate, ś is
also ṣ, b is also v, and c is also ch. A key then leaves out what scribes and typists leave out.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import ne
from typing import NamedTuple

from tshol.text.structure import parse, split_onset, stacks, subjoined

VOWELS = "aiueoāīū"
HEAD, TAIL = ">", "<"
"""Before the key of a syllable's first or last stacks, which may be of another word."""
ByKey = Callable[[str], list[str]]

_CONSONANTS = dict(
    zip("ཀཁགངཅཆཇཉཊཋཌཎཏཐདནཔཕབམཙཚཛཝཡརལཤཥསཧ", "kKgnccjnṭTḍṇtTdnpPbmccjbyrlśśsh", strict=True)
)
_FROM_TIBETAN = str.maketrans(
    _CONSONANTS
    | {subjoined(letter): latin for letter, latin in _CONSONANTS.items()}
    | dict(zip("\u0f71\u0fb0\u0f72\u0f80\u0f74\u0f7a\u0f7b\u0f7c\u0f7d", "āāiiueeoo", strict=True))
    | dict.fromkeys("\u0f7e\u0f82\u0f83", "m")
    | dict.fromkeys("ཨ\u0f84\u0f39", "")
    | {"\u0f7f": "ḥ"}
)
_INHERENT_A = re.compile(
    "([\u0f40-\u0f6c][\u0f39\u0f8d-\u0fbc]*+)(?![\u0f71-\u0f7d\u0f80\u0f84])(?<!\u0fb0)"
)
_SANSKRIT_SYLLABLE = re.compile(f"[{''.join(map(chr, _FROM_TIBETAN))}]+")
_MOST_STACKS = 6

_TO_LETTERS = str.maketrans(
    dict(zip("vwṣçṃṁṅñēō", "bbśśmmnneo", strict=True)) | {"ṛ": "ri", "ṝ": "rī", "ḷ": "li"}
)
_DIGRAPHS = {"āi": "ī", "āu": "ū", "sh": "ś", "ch": "c", "ṭh": "T", "ḍh": "D"} | {
    letter + "h": letter.upper() for letter in "kgjtdpb"
}
_DIGRAPH = re.compile("|".join(_DIGRAPHS))
_UNMARKED = str.maketrans("āīūṭḍṇś", "aiutdns", "ḥ")
_ASPIRATES = frozenset("KGJTDPBḥ")
_DIACRITICS = frozenset("āīūṭḍṇś")
_MARKED = _ASPIRATES | _DIACRITICS
_NASAL = re.compile(f"[mṇ](?![{VOWELS}y])")
_DOUBLED = re.compile(r"(.)\1+")

_BETWEEN_WORDS = re.compile(r"[\s,.|/'’\u00ad\u2010-\u2014-]+")
_IAST_MARK = re.compile("[āīūṛṝḷṃṁḥṅṭḍṇśṣ]|jñ|ñ[cj]")
_VOCALIC_R = re.compile(f"(?<![{VOWELS}])r(?![{VOWELS}ṛ])")
_WORD = re.compile(f"[{VOWELS}ēōṛṝḷṃṁḥṅñṭḍṇśṣçbcdghjklmnprstvwy]+")
# Spellings that are common in English, and that Sanskrit does not have.
_FOREIGN = re.compile(
    "[eo][aeiou]|[iu][aeou]|ui|a[eo]|c[^aeiouchy]|[eo]w|w(?![aei])|y(?![aeiou])|ght|l[dst]"
    "|(?:[^aeiou][^aeiouh]|[bcgjlpv])$|^(?:[bcgp]l|s[cl]|wh|wr)"
)
_SANSKRIT_ENDING = re.compile("(?:[aiu]h?|am)$")
_SANSKRIT_SIGN = re.compile(r"bh|dh[^e]|j[nr]|ksh[aeiu]|\bsv|\b(?:om|hum|phat|namo)\b|a.+a.+a.+a")
_SHORTEST_PLAIN = 5
# Model-written: English words that those rules let through, and that a mantra may hold.
_ENGLISH_WORDS = """
agenda alpha alumni antenna arena aroma asthma banana bikini camera chili cinema cobra comma delta
diploma dogma drama enigma gamma gonna gorilla gotta henna hurrah kinda llama madam magma mamma
manna opera panda panorama papaya pasta plasma rabbi retina salami saliva salsa samba samurai santa
sauna sigma sonata stamina stigma trauma tsunami tundra ultra vanilla villa vista wanna
"""
_ENGLISH = frozenset(_ENGLISH_WORDS.split())

# Costs are in nats.
_MARK_LOST, _MARK_ADDED, _BREATH_ADDED, _MARK_UNTYPED = 1.2, 1.0, 1.8, 0.6
_CLOSED, _CLOSED_BY_RA, _TIBETAN_SPELLING = 0.2, 0.9, 2.0
_VOWELLESS_STACK, _CONFUSION = 2.3, 1.8
_LONG_SYLLABLE, _LONG_SLIP = 4, 0.6
"""A slip is likelier among this many letters, and less likely to fit by chance."""
_WRONG_NASAL = 0.8
_BEFORE_NASAL = {"ང": "kKgGsśh", "ན": "cjJṭḍtTdDnsy", "མ": "pPbBmnsy" + VOWELS}
_CONFUSED = str.maketrans("eop", "iub")
_SLIPS = [
    (re.compile(typed), written, cost)
    for typed, written, cost in (
        ("j(?=n)|j$", "d", 0.5),  # པྲད་ཉཱ
        ("ny", "n", 1.0),  # For ñ
        ("(?<=[aiueo])$", "n", 1.2),  # A closing ṃ, or the next word's n
        ("(?<=[aiueo])n(?![aiueo])", "", 2.0),
        ("[iueo]", "a", 1.8),
        ("a$", "e", 2.2),
        ("(?<=[^aiueo])[yrb]|r(?=[^aiueo])", "", 2.4),
    )
]


def _joined(iast: str) -> str:
    return _DIGRAPH.sub(lambda match: _DIGRAPHS[match[0]], iast)


def has_marks(text: str) -> bool:
    """Whether the text is IAST rather than plain letters."""
    return _IAST_MARK.search(unicodedata.normalize("NFC", text.lower())) is not None


def typed_words(text: str) -> list[str]:
    """The words, one character for each letter; none if the text does not look like Sanskrit."""
    text = unicodedata.normalize("NFC", text.lower())
    words = [_VOCALIC_R.sub("ri", word) for word in _BETWEEN_WORDS.split(text) if word]
    if not all(map(_WORD.fullmatch, words)):
        return []
    if not has_marks(text):
        ends_so = len(text) >= _SHORTEST_PLAIN and all(map(_SANSKRIT_ENDING.search, words))
        foreign = _ENGLISH.issuperset(words) or any(map(_FOREIGN.search, words))
        if foreign or not (ends_so or _SANSKRIT_SIGN.search(text)):
            return []
    spelt = (_joined(word.translate(_TO_LETTERS).replace("chh", "ch")) for word in words)
    return [re.sub("h$", "ḥ", word) for word in spelt]


@lru_cache(maxsize=1 << 10)
def _written(stack: str) -> str:
    return _joined(_INHERENT_A.sub(r"\1a", stack).translate(_FROM_TIBETAN))


def _key(letters: str) -> str:
    plain = _NASAL.sub("n", letters).translate(_UNMARKED).lower()
    return _DOUBLED.sub(r"\1", plain).replace("ai", "e").replace("au", "o")


class _Spelling(NamedTuple):
    keys: dict[str, str]
    """Each key as the index has it, and as it was before confused letters were merged."""
    letters: frozenset[str]
    cost: float


def _oddness(syllable: str) -> float:
    """Sanskrit is mostly written in open syllables, and never with ཅ, ཆ or ཇ by rule."""
    native = parse(syllable)
    if native and (native.prefix or native.second_suffix or native.root in "ཅཆཇ"):
        return _TIBETAN_SPELLING
    if not native or not native.suffix:
        return 0.0
    return _CLOSED_BY_RA if (native.vowel, native.suffix) == ("", "ར") else _CLOSED


@lru_cache(maxsize=1 << 13)
def _spelling(syllable: str) -> _Spelling:
    parts = [_written(stack) for stack in stacks(syllable)]
    whole = "".join(parts)
    # A bare letter after the first may only close the vowel before it.
    closed = [
        "".join([*parts[:at], part[0], *parts[at + 1 :]])
        for at, part in enumerate(parts)
        if at and part[1:] == "a"
    ]
    return _Spelling(
        {key.translate(_CONFUSED): key for key in map(_key, [whole, *closed])},
        frozenset(_NASAL.sub("n", whole)),
        _oddness(syllable),
    )


def sanskrit_keys(syllable: str) -> set[str]:
    """The keys of a syllable, and of its parts; none if Sanskrit is never written so."""
    parts = stacks(syllable)
    if not _SANSKRIT_SYLLABLE.fullmatch(syllable) or len(parts) > _MOST_STACKS:
        return set()
    keys = set(_spelling(syllable).keys)
    if not split_onset(syllable):
        for cut in range(1, len(parts)):
            keys.add(HEAD + _key("".join(map(_written, parts[:cut]))))
            keys.add(TAIL + _key("".join(map(_written, parts[cut:]))))
    return keys


def _typed_keys(letters: str) -> Iterator[tuple[str, float]]:
    yield (key := _key(letters)), 0.0
    if letters[-1] not in VOWELS:
        yield _key(letters + "a"), _VOWELLESS_STACK  # ནི་ར་དེ་ཤ
    for typed, written, cost in _SLIPS:
        for match in typed.finditer(key):
            yield _key(key[: match.start()] + written + key[match.end() :]), cost


def _marks_cost(typed: str, written: frozenset[str], *, marked: bool) -> float:
    added = written.difference(typed)
    cost = _MARK_LOST * len(_MARKED.intersection(typed) - written)
    cost += _BREATH_ADDED * len(added & _ASPIRATES)
    if marked:
        return cost + _MARK_ADDED * len(added & _DIACRITICS)
    return cost + _MARK_UNTYPED * ("ś" in added)


def nasal_cost(syllable: str, following: str) -> float:
    """Keys have one nasal before all consonants. Of ང, ན and མ, scribes choose by the next one."""
    fitting = _BEFORE_NASAL.get(syllable[-1]) if syllable[1:] else None
    return _WRONG_NASAL if fitting and following and following not in fitting else 0.0


def key_start(letters: str) -> str:
    """How the key begins of any syllable that writes these letters and more, with no slip."""
    return _key(letters).translate(_CONFUSED)[:-1]


def spelt_by(letters: str, by_key: ByKey, *, marked: bool) -> list[tuple[float, str]]:
    """The syllables that may write the letters, each after its cost, cheapest first.

    Only `marked` letters are taken to show every long vowel and retroflex.
    """
    costs: dict[str, float] = {}
    typed = _NASAL.sub("n", letters)
    for key, slip in _typed_keys(letters):
        for syllable in by_key(merged := key.translate(_CONFUSED)):
            keys, written, cost = _spelling(syllable)
            slips = slip + _CONFUSION * sum(map(ne, key, keys[merged]))
            cost += slips * (_LONG_SLIP if len(key) >= _LONG_SYLLABLE else 1)
            cost += _marks_cost(typed, written, marked=marked)
            costs[syllable] = min(cost, costs.get(syllable, cost))
    return sorted((cost, syllable) for syllable, cost in costs.items())


def glued_to(letters: str, by_key: ByKey, side: str) -> set[str]:
    """The syllables whose HEAD or TAIL writes the letters."""
    key = _key(letters)
    # The next word's vowel may have changed a last a.
    keys = [key[:-1] + vowel for vowel in "aeo"] if side == HEAD and key[-1:] == "a" else [key]
    return {syllable for key in keys for syllable in by_key(side + key)}
