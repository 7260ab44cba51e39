"""A query as typed, cut into terms, operators and filters."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from tshol.errors import QueryError
from tshol.index.offsets import Span
from tshol.search.rewrite.transliteration import wylie_readings
from tshol.text.grammar.asides import without_asides
from tshol.text.legacy import convert_query
from tshol.text.normalize import strip_invisible
from tshol.text.romanization.wylie import from_wylie

LONGEST_QUERY = 4000

QUOTES = '"“”„＂「」『』«»〝〞'
_PIECE = re.compile(
    r"(?:(?P<minus>[-－−](?=\S))|(?P<plus>[+＋](?=\S)))?"
    r"(?:(?P<name>(?i:site|title|after|before|year|lang|author))[:：]\s*)?"
    rf"(?:[{QUOTES}](?P<quoted>[^{QUOTES}]*)(?P<closing>[{QUOTES}])?"
    rf"|(?P<bare>[^\s{QUOTES}]+))?"
)
_FULL_WIDTH_LETTERS = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}
_OPERATORS = ("OR", "AND", "NOT")
_SPACE = re.compile(r"\s*")
# As 7, it stays in its run of Wylie, and is judged once that is Tibetan.
_SEVEN_BEFORE_WYLIE = re.compile(r"(?<!\d)༧(?= ?['’]?[A-Za-z])")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Anything but the scripts that have their own rules: Tibetan, Chinese and their neighbours.
_LATIN = re.compile("[\0-\u0eff\u1000-\u2e7f]+")


@dataclass(slots=True)
class Part:
    """Text to look for. A run of Latin words is one part, as its spaces may be tshegs."""

    text: str
    start: int
    quoted: bool
    title_only: bool
    latin: bool
    span: Span
    """Where it is written, with its `title:` and quotes but without a sign."""


@dataclass(slots=True)
class Filter:
    name: str
    value: str
    negated: bool
    span: Span
    written: str
    """As typed, with its minus sign or NOT."""


@dataclass(slots=True)
class ParsedQuery:
    text: str
    """The query with legacy codes converted and no asides; `Part.start` counts in this."""
    required: list[list[Part]] = field(default_factory=list)
    """One part of each list must match."""
    excluded: list[Part] = field(default_factory=list)
    narrowing: list[Part] = field(default_factory=list)
    """Terms after a plus sign. Like filters, they only take pages away."""
    filters: list[Filter] = field(default_factory=list)
    is_open_ended: bool = False
    """Whether a term put after it would fall inside a quote, or under an operator or `title:`."""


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
    return _SEVEN_BEFORE_WYLIE.sub("7", without_asides(text)).strip() or text


def _is_filter(piece: re.Match[str] | None) -> bool:
    return bool(piece and piece["name"] and piece["name"].lower() != "title")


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
        span = (piece.start() + bool(piece["minus"] or piece["plus"]), piece.end())
        # In lower case an operator may be a word of the Latin text that it follows.
        after_other_script = query.required and not query.required[-1][-1].latin
        operator = piece[0].upper() if after_other_script else piece[0]
        is_unfinished = not piece["closing"] if quoted else not value
        query.is_open_ended = is_unfinished or operator in _OPERATORS
        if _is_filter(piece):
            written = f"NOT {piece[0]}" if negated and not piece["minus"] else piece[0]
            query.filters.append(Filter(name, value, negated, span, written))
            run, alternative = None, False
            continue
        if operator in _OPERATORS and position < len(text):
            negates_filter = operator == "NOT" and _is_filter(_PIECE.match(text, position))
            if query.required or query.narrowing or query.filters or negates_filter:
                run, alternative = None, operator == "OR" and bool(query.required)
                negate_next = operator == "NOT"
                continue
        operated = negated or bool(name or piece["plus"])
        latin = bool(_LATIN.fullmatch(value))
        if (
            run
            and latin
            and not quoted
            and not operated
            and _continues(run, value, governed, known)
        ):
            run.text, run.span = text[run.start : piece.end()], (run.span[0], piece.end())
            continue
        start = piece.start("quoted" if quoted else "bare")
        part = Part(value, start, quoted, name == "title", latin, span)
        run, governed = (part if latin and not quoted else None), operated
        if negated:
            query.excluded.append(part)
        elif piece["plus"] and not alternative:
            query.narrowing.append(part)
        elif alternative:
            query.required[-1].append(part)
        else:
            query.required.append([part])
        alternative = False
    return query


def wylie_preview(typed: str) -> str:
    """The Tibetan for a query that is being typed; empty unless it is one run of Wylie."""
    return "" if " OR " in typed else from_wylie(typed)
