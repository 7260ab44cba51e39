"""Places as IP databases name them, and whether one is the region that the operator typed.

The lists here are model-written.
"""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from babel import Locale


class Level(IntEnum):
    """A name means the first of these that has it: 海南 is the province, and NA is Namibia."""

    COUNTRY = 0
    CONTINENT = 1
    PROVINCE = 2
    CITY = 3
    COUNTY = 4


class Division(NamedTuple):
    level: Level
    label: str
    names: frozenset[str]
    """Its codes, and its names with and without a word such as 省; all casefolded."""


Place = tuple[Division, ...]
"""From the largest division to the smallest."""

_OTHER_NAMES = {
    "印尼": "ID",
    "孟加拉": "BD",
    "沙特": "SA",
    "阿联酋": "AE",
    "多米尼加": "DO",
    "巴勒斯坦": "PS",
    "蒙古国": "MN",
    "俄罗斯联邦": "RU",
}
_PROVINCE = re.compile(
    "(?:北京|天津|上海|重庆)市?|(?:香港|澳门)(?:特别行政区)?|"
    "(?:河北|山西|辽宁|吉林(?!市)|黑龙江|江苏|浙江|安徽|福建|江西|山东|河南|湖北|湖南|广东|海南|四川|"
    "贵州|云南|陕西|甘肃|青海|台湾|内蒙古|广西|西藏|宁夏|新疆)(?:省|(?:壮族|回族|维吾尔)?自治区)?"
)
_PEOPLES = "(?:蒙古族?|维吾尔|哈萨克族?|柯尔克孜|(?:土家|撒拉|朝鲜|布依|哈尼|景颇|傈僳|裕固|.)族)*"
_KINDS = {
    Level.PROVINCE: f"省|邦|特别行政区|{_PEOPLES}自治区",
    Level.CITY: f"{_PEOPLES}自治州|地区|市|州|盟|都|府",
    Level.COUNTY: f"{_PEOPLES}自治[县旗]|县|区|旗",
}
_ANY_KIND = "|".join(f"(?P<{level.name}>{words})" for level, words in _KINDS.items())
_DIVISION = re.compile(f"(?P<stem>.{{2,12}}?)(?:{_ANY_KIND})(?![市县区])")
_ENGLISH_KIND = re.compile(
    r" (?:(?:\w+ )?autonomous (?:region|prefecture|county)|province|sheng|shi)$"
)
_SEPARATOR = re.compile(r"\s*(?:[–—/]|(?<=[\u4e00-\u9fff])[-\s])\s*")


@cache
def _countries() -> dict[str, frozenset[str]]:
    """For each code and name of a country, all of them."""
    english, chinese = Locale("en").territories, Locale("zh").territories
    codes = filter(str.isalpha, map(str, chinese))
    names: dict[str, set[str]] = {code: {code, english[code], chinese[code]} for code in codes}
    for name, code in _OTHER_NAMES.items():
        names[code].add(name)
    folded = [frozenset(map(str.casefold, each)) for each in names.values()]
    return {name: each for each in folded for name in each}


def _stem(name: str) -> str:
    found = _DIVISION.fullmatch(name)
    return found["stem"] if found else _ENGLISH_KIND.sub("", name)


def division(level: Level, label: str, others: Iterable[str] = ()) -> Division:
    names = {name.casefold() for name in (label, *others)}
    if level == Level.COUNTRY:
        return Division(level, label, frozenset(names).union(*map(_same_country, names)))
    return Division(level, label, frozenset(names).union(map(_stem, names)))


def label_of(place: Place) -> str:
    """As `Region` reads it, and the same for 西藏 and 西藏自治区."""
    labels = [_stem(part.label) for part in place if part.level != Level.CONTINENT]
    return "/".join(labels) or place[-1].label


def _same_country(name: str) -> frozenset[str]:
    return _countries().get(name, frozenset())


def _country_at_start(text: str) -> str:
    """The longest, since 印度尼西亚 starts with 印度."""
    if text.isascii() or _PROVINCE.match(text):
        return ""
    starts = (text[:end] for end in range(min(len(text), 16), 1, -1))
    return next((s for s in starts if s in _countries() and not _PROVINCE.search(s)), "")


def _lower_divisions(text: str) -> Iterator[Division]:
    while found := _DIVISION.match(text):
        yield division(Level[str(found.lastgroup)], found[0])
        text = text[found.end() :]
    if text:
        yield division(Level.CITY, text)


def read_place(text: str) -> Place:
    """Either of qqwry.dat's wordings: 西藏拉萨市城关区, or 中国–西藏–拉萨–城关区."""
    first, *parts = _SEPARATOR.split(text.strip())
    country = _country_at_start(first)
    parts = list(filter(None, (first.removeprefix(country), *parts)))
    place = [division(Level.COUNTRY, country)] if country else []
    if country in ("", "中国") and parts and (province := _PROVINCE.match(parts[0])):
        rest = parts[0][province.end() :]
        if not re.fullmatch(f"{_KINDS[Level.CITY]}|{_KINDS[Level.COUNTY]}", rest):  # Not 海南州.
            place = [division(Level.COUNTRY, "中国"), division(Level.PROVINCE, province[0])]
            parts[0] = rest
    return (*place, *(each for part in parts for each in _lower_divisions(part)))


class Region:
    """One name, or several from the larger to the smaller: 青海省海南州, India/Punjab."""

    def __init__(self, typed: str) -> None:
        self._whole = typed.strip().casefold()
        self._path = [part for part in read_place(typed) if part.label in typed]

    def within(self, place: Place) -> Place:
        """`place` as far down as the division that is this region; empty if none is."""
        waiting = list(self._path)
        for depth, known in enumerate(place, 1):
            if waiting and _names(waiting[0], known):
                del waiting[0]
                if not waiting:
                    return place[:depth]
            if self._whole in known.names:
                return place[:depth]
        return ()

    def starts_a_name_in(self, place: Place) -> Place:
        """As `within`, for whole words at the start of a name: Himachal for Himachal Pradesh."""
        for depth, known in enumerate(place, 1):
            if any(name.startswith(f"{self._whole} ") for name in known.names):
                return place[:depth]
        return ()


def _names(typed: Division, known: Division) -> bool:
    """拉萨市 names 拉萨, but 海南州 does not name the province of 海南."""
    name = typed.label.casefold()
    return name in known.names or (known.level >= typed.level and _stem(name) in known.names)
