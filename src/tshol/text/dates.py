"""Gregorian dates as Tibetan, Chinese and English pages write them, and as people type them."""

import datetime
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

# Years of the Tibetan royal era (2144 for 2017) lie beyond these.
_YEAR = r"(?<!\d)(?P<y>(?:19|20|༡༩|༢༠|１９|２０)\d\d)(?!\d)"
_NUMBER = r"\d{1,2}+(?!\d)"
_ENGLISH_MONTHS = (
    "january february march april may june july august september october november december"
)
_MONTH_NAME = (
    r"(?<![a-z])(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_TIBETAN_UNITS = "གཅིག གཉིས གསུམ བཞི ལྔ དྲུག བདུན བརྒྱད དགུ"
_CHINESE_DIGITS = "〇一二三四五六七八九"
_LONGEST_VALUE = 100


class _Spelling(NamedTuple):
    pattern: re.Pattern[str]
    either_order: bool = False
    """Whether the day and the month may be in each other's place."""


@cache
def _number_words() -> dict[str, int]:
    """Tibetan and Chinese numbers up to 31, and the English months by their first letters."""
    words = {"དང་པོ": 1, "བཅུ": 10, "བཅོ་ལྔ": 15, "བཅོ་བརྒྱད": 18, "ཉི་ཤུ": 20, "སུམ་ཅུ": 30}
    words |= {"སུམ་བཅུ": 30, "སོ་གཅིག": 31, "སུམ་ཅུ་སོ་གཅིག": 31, "元": 1}
    tens = {"": 0, "བཅུ་": 10, "ཉེར་": 20, "ཉི་ཤུ་རྩ་": 20}
    for unit, word in enumerate(_TIBETAN_UNITS.split(), 1):
        words |= {prefix + word: ten + unit for prefix, ten in tens.items()}
    for prefix, ten in {"": 0, "十": 10, "二十": 20, "廿": 20, "三十": 30}.items():
        for unit, digit in enumerate(["", *_CHINESE_DIGITS[1:]]):
            if 0 < ten + unit <= 31:
                words[prefix + digit] = ten + unit
    return words | {name[:3]: month for month, name in enumerate(_ENGLISH_MONTHS.split(), 1)}


@cache
def _spellings() -> tuple[_Spelling, ...]:
    longest_first = sorted(_number_words(), key=len, reverse=True)
    tibetan = "|".join([_NUMBER, *(word for word in longest_first if "ༀ" <= word < "က")])
    chinese = rf"{_NUMBER}|[元十廿{_CHINESE_DIGITS}]{{1,3}}"
    gap = r"[\s་༌།,.:/-]{0,5}+"
    month = rf"(?:(?:ཕྱི|སྤྱི)་)?ཟླ(?:་བ)?{gap}(?P<m>{tibetan}){gap}(?:[པབ](?:འི|ར)?|འི)?{gap}"
    day = rf"(?:(?:(?:ཕྱི|སྤྱི)་)?ཚེས(?:་པ)?|ཉིན)?{gap}(?P<d>{tibetan})"
    year_word = rf"(?:(?:(?:ཕྱི|སྤྱི)་)?ལོ(?:འི|ར)?{gap})?"
    english_day = rf"(?<!\d)(?P<d>{_NUMBER})(?:st|nd|rd|th)?"
    separator = r" ?(?P<s>[-/.།་–_／．－]) ?"
    again = " ?(?P=s) ?"
    sources = [
        # Not part of a longer run of numbers, such as a phone number or a version.
        rf"(?<!\d[-.]){_YEAR}{separator}(?P<m>{_NUMBER}){again}(?P<d>{_NUMBER})",
        rf"{_YEAR}{gap}{year_word}{month}{day}",
        rf"(?<!བོད་){month}{day}{gap}(?:ཉིན{gap})?{year_word}{_YEAR}",
        rf"ཚེས{gap}(?P<d>{tibetan}){gap}{month}{year_word}{_YEAR}",
        rf"{_YEAR}{gap}ལོ(?:འི)?{gap}(?P<m>{_NUMBER}){gap}ཟླ{gap}(?:བ?འི{gap})?{day}",
        rf"(?P<y>(?<!\d)(?:19|20|༡༩|༢༠|１９|２０)\d\d|[一二][零○OＯ{_CHINESE_DIGITS}]{{3}}) ?年 ?"
        rf"(?P<m>{chinese}) ?月 ?(?P<d>{chinese})(?: ?[日号號])?",
        rf"{_MONTH_NAME}{gap}{english_day}{gap}{_YEAR}",
        rf"{english_day}{gap}(?:of )?{_MONTH_NAME}{gap}{_YEAR}",
        rf"{_YEAR}{gap}{_MONTH_NAME}{gap}{english_day}",
    ]
    year_last = rf"(?<!\d)(?<!\d[-./])(?P<d>{_NUMBER}){separator}(?P<m>{_NUMBER}){again}{_YEAR}"
    return (
        *(_Spelling(re.compile(source, re.IGNORECASE)) for source in sources),
        _Spelling(re.compile(year_last), either_order=True),
    )


@cache
def _any_year() -> re.Pattern[str]:
    return re.compile(r"[12༡༢１２][09༠༩０９]\d\d|[一二][九〇零○OＯ]\w\w ?年")


def _number(written: str) -> int:
    if written.isdecimal():
        return int(written)
    words = _number_words()
    if written.isascii():
        return words.get(written[:3].lower(), 0)
    return words.get(written, 0)


def _readings(match: re.Match[str], either_order: bool) -> set[datetime.date]:
    """The real days that a match can mean."""
    digits = match["y"]
    if not digits.isdecimal():
        digits = "".join(str(max(_CHINESE_DIGITS.find(digit), 0)) for digit in digits)
    month, day = _number(match["m"]), _number(match["d"])
    readings = set()
    for month_and_day in [(month, day), (day, month)] if either_order else [(month, day)]:
        try:
            readings.add(datetime.date(int(digits), *month_and_day))
        except ValueError:
            continue
    return readings


def find_dates(text: str) -> Iterator[tuple[datetime.date, int, int]]:
    """Each whole, unambiguous date in a text, in order, with its start and end."""
    taken = 0
    for year in _any_year().finditer(text):
        # Every spelling holds a year, so the patterns run only around one.
        if year.start() < taken:
            continue
        for spelling in _spellings():
            match = spelling.pattern.search(text, max(taken, year.start() - 70), year.end() + 70)
            if match and match.start("y") == year.start():
                readings = _readings(match, spelling.either_order)
                if len(readings) == 1:
                    taken = match.end()
                    yield readings.pop(), *match.span()
                    break


def find_date(text: str) -> datetime.date | None:
    """The first whole date in a text. A year alone is none, and nor is 01/02/2024."""
    return next((date for date, _, _ in find_dates(text)), None)


def parse_date(value: str) -> datetime.date:
    """A value that is one date, with or without a weekday and a time. Raises ValueError."""
    written = " ".join(value.split())
    shown = repr(written[:_LONGEST_VALUE])
    if len(written) <= _LONGEST_VALUE:
        # ISO 8601 also covers 20170622, and years before 1900.
        if iso := re.fullmatch(r"(\d{4})(-?)(\d\d)\2(\d\d)(?:[T ]\d[\d:.,+Z -]*)?", written):
            try:
                return datetime.date(int(iso[1]), int(iso[3]), int(iso[4]))
            except ValueError:
                raise ValueError(f"{shown} is not a day of the calendar") from None
        for spelling in _spellings():
            match = spelling.pattern.search(written)
            if match and _is_weekday_or_time(
                f"{written[: match.start()]} {written[match.end() :]}"
            ):
                return _only_reading(shown, _readings(match, spelling.either_order))
    if re.fullmatch(r"\d\d?[-/.]\d\d?[-/.]\d\d", written):
        raise ValueError(f"{shown} has no four-digit year: write it as YYYY-MM-DD")
    raise ValueError(f"{shown} is not a date with year, month and day: write it as YYYY-MM-DD")


def _only_reading(shown: str, readings: set[datetime.date]) -> datetime.date:
    if not readings:
        raise ValueError(f"{shown} is not a day of the calendar")
    if len(readings) > 1:
        choices = " or ".join(map(str, sorted(readings)))
        raise ValueError(f"{shown} could be {choices}: write it as YYYY-MM-DD")
    return readings.pop()


def _is_weekday_or_time(rest: str) -> bool:
    harmless = (
        r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?:星期|周|週)\w|(?:རེས་)?གཟའ་[ཀ-ྼ]+(?:་[ཀ-ྼ]+)?"
        r"|(?:ཕྱི|སྤྱི)་ལོ|ཉིན|[上下]午|(?:at |t)?\d\d?[:：时時]\d\d(?:[:：分]\d\d|分)?(?:[.,]\d+)?秒?"
        r" ?(?:[ap]\.?m\.?)? ?(?:z|ut|[a-z]{2,3}[tc])? ?(?:[+-]\d\d?:?\d{0,2})?"
    )
    return not re.sub(harmless, "", rest, flags=re.IGNORECASE).strip(" ,.()（）་།")
