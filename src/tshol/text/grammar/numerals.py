"""Numbers in Tibetan words, read and written."""

from collections.abc import Iterator
from functools import cache, lru_cache

_Phrase = tuple[str, ...]

_UNITS = ("ཀླད་ཀོར", "གཅིག", "གཉིས", "གསུམ", "བཞི", "ལྔ", "དྲུག", "བདུན", "བརྒྱད", "དགུ")
# For 20 to 90: the whole ten, and the syllables that join it to a unit.
_TENS = (
    "ཉི་ཤུ རྩ ཉེར", "སུམ་ཅུ སོ", "བཞི་བཅུ ཞེ", "ལྔ་བཅུ ང", "དྲུག་ཅུ རེ", "བདུན་ཅུ དོན", "བརྒྱད་ཅུ གྱ", "དགུ་བཅུ གོ",
)  # fmt: skip
_POWERS = {"འབུམ": 100_000, "ཁྲི": 10_000, "སྟོང": 1000, "བརྒྱ": 100}
_SHORT_UNITS = {1: ("ཆིག",), 2: ("ཉིས", "ཉི"), 3: ("སུམ",)}
_FIRST = ("དང", "པོ")
_LARGEST = 999_999
_MOST_SPELLINGS = 24
_MOST_SYLLABLES = 14


def _below_hundred(value: int) -> list[str]:
    tens, unit = divmod(value, 10)
    if tens == 0:
        return [_UNITS[unit]]
    if tens == 1 and unit:
        return [f"{ten}་{_UNITS[unit]}" for ten in (("བཅོ", "བཅུ") if unit in (5, 8) else ("བཅུ",))]
    whole, *joiners = _TENS[tens - 2].split() if tens > 1 else ["བཅུ"]
    if not unit:
        return [whole, f"{whole}་ཐམ་པ"]
    heads = dict.fromkeys((f"{whole}་{joiners[0]}", joiners[-1], f"{whole}་རྩ"))
    return [f"{head}་{_UNITS[unit]}" for head in heads]


def _multiples(times: int, power: str) -> list[str]:
    before = [f"{unit}་{power}" for unit in (*_SHORT_UNITS.get(times, ()), _UNITS[times])]
    after = [f"{power}་{_UNITS[times]}", f"{power}་ཕྲག་{_UNITS[times]}"]
    return [power, before[0], *after] if times == 1 else before + after


def _written(value: int) -> list[str]:
    for power, size in _POWERS.items():
        times, rest = divmod(value, size)
        if times and not rest:
            return _multiples(times, power)
        if times:
            heads = _multiples(times, power)[: 2 if times == 1 else 1]
            tails = _written(rest)[:_MOST_SPELLINGS]
            return [f"{h}{link}{t}" for link in ("་", "་དང་") for t in tails for h in heads]
    return _below_hundred(value)


@lru_cache(maxsize=1024)
def spellings(value: int) -> tuple[_Phrase, ...]:
    """The usual ways to write a number in words; a year also digit by digit."""
    if value > _LARGEST:
        return ()
    written = _written(value)[:_MOST_SPELLINGS]
    if 1000 < value < 3000:
        written.append("་".join(_UNITS[int(digit)] for digit in str(value)))
    return tuple(tuple(text.split("་")) for text in written)


@cache
def _pieces() -> dict[_Phrase, tuple[int, int]]:
    """Each part of a number in words, with its value and the bound on what may follow it."""
    found = {text: (value, 0) for value in range(100) for text in _below_hundred(value)}
    for power, size in _POWERS.items():
        for times in range(1, 10):
            found |= dict.fromkeys(_multiples(times, power), (times * size, size))
    return {tuple(text.split("་")): piece for text, piece in found.items()}


@cache
def _openers() -> frozenset[str]:
    return frozenset(piece[0] for piece in _pieces())


def _read(words: _Phrase, start: int, bound: int) -> Iterator[tuple[int, int]]:
    """Each (end, value) of a number below `bound` that starts here."""
    for end in range(start + 1, min(start + 4, len(words)) + 1):
        value, rest_bound = _pieces().get(words[start:end], (bound, 0))
        if value < bound:
            yield end, value
            if rest_bound:
                after = end + (words[end : end + 1] == ("དང",))
                yield from ((last, value + rest) for last, rest in _read(words, after, rest_bound))


def number_forms(phrase: _Phrase, start: int) -> list[tuple[int, _Phrase]]:
    """Other ways to write a number that starts here, each with where the number ends."""
    word = phrase[start]
    if word.isascii() and word.isdigit() and len(word) < 10:
        forms = [(start + 1, words) for words in spellings(int(word))]
        if word[0] == "0" and len(word) > 1:
            forms.append((start + 1, (str(int(word)),)))
        if int(word) == 1:
            forms.append((start + 1 + (phrase[start + 1 : start + 2] == ("པ",)), _FIRST))
        return forms
    if phrase[start : start + 2] == _FIRST:
        return [(start + 2, ("1", "པ")), (start + 2, ("1",))]
    if word not in _openers():
        return []
    words = phrase[start : start + _MOST_SYLLABLES]
    readings = set(_read(words, 0, _LARGEST + 1))
    if len(words) >= 4 and all(digit in _UNITS for digit in words[:4]):
        readings.add((4, int("".join(str(_UNITS.index(digit)) for digit in words[:4]))))
    longest = max(readings, default=(0, 0))[0]
    return [
        (start + end, form)
        for end, value in sorted(readings)
        if end >= longest - 1
        for form in ((str(value),), *spellings(value))
        if form != words[:end]
    ]
