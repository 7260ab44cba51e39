"""A query as typed, cut into terms, operators and filters."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from tshol.errors import QueryError
from tshol.search.rewrite.transliteration import wylie_readings
from tshol.text.legacy import convert_query
from tshol.text.normalize import strip_invisible

LONGEST_QUERY = 4000

_QUOTES = '"“”„＂「」『』«»〝〞'
_PIECE = re.compile(
    r"(?P<minus>[-－−](?=\S))?"
    r"(?:(?P<name>(?i:site|title|after|before|year|lang))[:：]\s*)?"
    rf"(?:[{_QUOTES}](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]?|(?P<bare>[^\s{_QUOTES}]+))?"
)
_FULL_WIDTH_LETTERS = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}
_OPERATORS = ("OR", "AND", "NOT")
_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Anything but the scripts that have their own rules: Tibetan, Chinese and their neighbours.
_LATIN = re.compile("[^\u0f00-\u0fff\u2e80-\U0010ffff]+")


@dataclass(slots=True)
class Part:
    """Text to look for. A run of Latin words is one part, as its spaces may be tshegs."""

    text: str
    start: int
    quoted: bool
    title_only: bool
    latin: bool


@dataclass(slots=True)
class Filter:
    name: str
    value: str
    negated: bool


@dataclass(slots=True)
class ParsedQuery:
    text: str
    """The query with legacy codes converted; `Part.start` counts in this."""
    required: list[list[Part]] = field(default_factory=list)
    """One part of each list must match."""
    excluded: list[Part] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)


def _clean(typed: str) -> str:
    if len(typed) > LONGEST_QUERY:
        raise QueryError(
            f"The query has {len(typed):,} characters; the limit is {LONGEST_QUERY:,}."
        )
    if _SURROGATE.search(typed):
        raise QueryError("The query is not valid Unicode text.")
    text = convert_query(strip_invisible(typed)).translate(_FULL_WIDTH_LETTERS).strip()
    if not text:
        raise QueryError("The query is empty. Type a word or phrase to search for.")
    return text


def _continues(run: Part, word: str, governed: bool, known: Container[str]) -> bool:
    """An operator governs one word, or as many as read together as Wylie."""
    return not governed or bool(wylie_readings(run.text, known) and wylie_readings(word, known))


def parse(typed: str, known: Container[str] = ()) -> ParsedQuery:
    """`known` holds the index's syllables, which decide whether a loan word is Wylie."""
    query = ParsedQuery(text := _clean(typed))
    run: Part | None = None
    governed = alternative = negate_next = False
    position = 0
    while position < len(text):
        piece = _PIECE.match(text, position)
        space = _SPACE.match(text, piece.end()) if piece else None
        assert piece and space
        position = space.end()
        name, negated = (piece["name"] or "").lower(), bool(piece["minus"]) or negate_next
        negate_next = False
        quoted = piece["quoted"] is not None
        value = piece["quoted"] or piece["bare"] or ""
        if name and name != "title":
            query.filters.append(Filter(name, value, negated))
            run, alternative = None, False
            continue
        # In lower case an operator may be a word of the Latin text that it follows.
        after_other_script = query.required and not query.required[-1][-1].latin
        operator = piece[0].upper() if after_other_script else piece[0]
        if operator in _OPERATORS and (query.required or query.filters) and position < len(text):
            run, alternative = None, operator == "OR" and bool(query.required)
            negate_next = operator == "NOT"
            continue
        operated = negated or bool(name)
        latin = bool(_LATIN.fullmatch(value))
        if (
            run
            and latin
            and not quoted
            and not operated
            and _continues(run, value, governed, known)
        ):
            run.text = text[run.start : piece.end()]
            continue
        start = piece.start("quoted" if quoted else "bare")
        part = Part(value, start, quoted, name == "title", latin)
        run, governed = (part if latin and not quoted else None), operated
        if negated:
            query.excluded.append(part)
        elif alternative:
            query.required[-1].append(part)
        else:
            query.required.append([part])
        alternative = False
    return query
