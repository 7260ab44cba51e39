"""A query as typed, cut into terms, operators and filters."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from tshol.errors import QueryError
from tshol.index.offsets import Span
from tshol.index.plan import Plan
from tshol.search.query import operators
from tshol.search.query.operators import NEAR, NEAR_NEEDS_TERMS, QUOTES, STAR
from tshol.search.rewrite.transliteration import wylie_readings
from tshol.text.grammar.asides import without_asides
from tshol.text.legacy import convert_query
from tshol.text.normalize import strip_invisible
from tshol.text.romanization.wylie import from_wylie
from tshol.text.tokens import words

LONGEST_QUERY = 4000
MOST_PATTERNS = 16

_PIECE = re.compile(
    r"(?:(?P<minus>[-－−](?=\S))|(?P<plus>[+＋](?=\S)))?"
    r"(?:(?P<name>(?i:site|title|after|before|year|lang|author))[:：]\s*)?"
    rf"(?:[{QUOTES}](?P<quoted>[^{QUOTES}]*)(?P<closing>[{QUOTES}])?"
    rf"|(?P<bare>[^\s{QUOTES}]+))?"
)
_FULL_WIDTH_LETTERS = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}
_OPERATORS = ("OR", "AND", "NOT")
# A bullet, a footnote's sign, Markdown's bold, and multiplication.
_NO_WILDCARD = r"^\*+ | \*+$|^\*\*.*\*\*$|[!-)+-༊༌-ྼ]\*\*|\*\*[!-)+-༊༌-ྼ]|\*\d|\d \* \d"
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
    wild: bool = False
    """Whether it has a star that is a wildcard."""
    near: list[tuple[int, "Part"]] = field(default_factory=list)
    """What follows it in a chain of `NEAR/n`, each with its n. `span` takes these in."""


@dataclass(slots=True)
class Filter:
    name: str
    value: str
    negated: bool
    span: Span
    written: str
    """As typed, with its minus sign or NOT."""
    plan: Plan | None = None
    """Set where it takes the index to say what the value stands for."""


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
    passed_over: list[str] = field(default_factory=list)
    """Signs that might have been operators, and were taken for punctuation."""
    within: str | None = None
    """The name of a work, if that was taken out of the text and made a filter."""

    @property
    def parts(self) -> list[Part]:
        chains = (*(p for either in self.required for p in either), *self.excluded, *self.narrowing)
        return [part for chain in chains for part in (chain, *(other for _, other in chain.near))]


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
    return operators.regularised(_SEVEN_BEFORE_WYLIE.sub("7", without_asides(text)).strip() or text)


def _is_filter(piece: re.Match[str] | None) -> bool:
    return bool(piece and piece["name"] and piece["name"].lower() != "title")


def _continues(run: Part, word: str, governed: bool, known: Container[str]) -> bool:
    """An operator governs one word, or as many as read together as Wylie."""
    return not governed or _reads_together(run.text, word, known)


def _reads_together(first: str, second: str, known: Container[str]) -> bool:
    """As Wylie, or because a lone star joins them."""
    if not (first.split()[-1].strip(STAR) and second.split()[0].strip(STAR)):
        return True
    whole_words = (" ".join(w for w in text.split() if STAR not in w) for text in (first, second))
    return all(not text or wylie_readings(text, known) for text in whole_words)


def _last_term(run: Part, known: Container[str]) -> Part | None:
    """Cuts off the end of a run of Latin words, which is all that `NEAR/n` governs of it."""
    starts = [word.start() for word in re.finditer(r"\S+", run.text)]
    while starts[1:] and _reads_together(
        run.text[starts[-2] : starts[-1]], run.text[starts[-1] :], known
    ):
        del starts[-1]
    if not (cut := starts[-1]):
        return None
    start = run.start + cut
    last = Part(run.text[cut:], start, False, False, True, (start, run.span[1]))
    run.text = run.text[:cut].rstrip()
    run.span = (run.span[0], run.start + len(run.text))
    return last


def _find_wildcards(query: ParsedQuery, known: Container[str]) -> None:
    """A star is punctuation where it has no word to go with, and mostly in a pasted passage."""
    parts = query.parts
    is_passage = STAR in query.text and operators.is_passage(query.text)
    for part in (part for part in parts if STAR in part.text):
        text = part.text
        is_wylie = text.islower() and bool(wylie_readings(text.replace(STAR, " "), known))
        is_doubtful = is_passage or (re.search(_NO_WILDCARD, text) and not is_wylie)
        part.wild = bool(words(text)) and (part.quoted or f"་{STAR}་" in text or not is_doubtful)
        if not part.wild:
            query.passed_over.append(STAR)
    if sum(part.text.count(STAR) * part.wild + len(part.near) for part in parts) > MOST_PATTERNS:
        raise QueryError(f"A query may have at most {MOST_PATTERNS} of * and NEAR/n together.")


def parse(typed: str, known: Container[str] = ()) -> ParsedQuery:
    """`known` holds the index's syllables, which decide whether a loan word is Wylie."""
    query = ParsedQuery(text := _clean(typed))
    query.passed_over = operators.missing_operators(text)
    run: Part | None = None
    chain: Part | None = None  # The term before, which a NEAR/n would extend.
    gap: int | None = None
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
        near = NEAR.fullmatch(piece[0])
        is_term = not (near or _is_filter(piece) or operator in _OPERATORS or piece["plus"])
        if gap is not None and (negated or not is_term):
            raise QueryError(NEAR_NEEDS_TERMS)
        if near:
            if chain is None:
                raise QueryError(NEAR_NEEDS_TERMS)
            if run is chain and not governed and (last := _last_term(chain, known)):
                query.required.append([chain := last])
            run, gap = None, operators.gap_of(near)
            continue
        if _is_filter(piece):
            written = f"NOT {piece[0]}" if negated and not piece["minus"] else piece[0]
            query.filters.append(Filter(name, value, negated, span, written))
            run, chain, alternative = None, None, False
            continue
        if operator in _OPERATORS and position < len(text):
            negates_filter = operator == "NOT" and _is_filter(_PIECE.match(text, position))
            if query.required or query.narrowing or query.filters or negates_filter:
                run, chain, alternative = None, None, operator == "OR" and bool(query.required)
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
            if chain:
                chain.span = (chain.span[0], piece.end())
            continue
        start = piece.start("quoted" if quoted else "bare")
        part = Part(value, start, quoted, name == "title", latin, span)
        run, governed = (part if latin and not quoted else None), operated or gap is not None
        if chain and gap is not None:
            chain.near.append((gap, part))
            chain.span, gap = (chain.span[0], piece.end()), None
            continue
        chain = part
        if negated:
            query.excluded.append(part)
        elif piece["plus"] and not alternative:
            query.narrowing.append(part)
        elif alternative:
            query.required[-1].append(part)
        else:
            query.required.append([part])
        alternative = False
    if gap is not None:
        raise QueryError(NEAR_NEEDS_TERMS)
    if STAR in text or "/" in text:
        _find_wildcards(query, known)
    return query


def wylie_preview(typed: str) -> str:
    """A query that is being typed, with its terms in Tibetan script; empty if none is Wylie."""
    awaiting_a_term = re.search(r" (?:OR|AND|NOT|NEAR(?:/\d*)?) *$|$", typed)
    assert awaiting_a_term
    try:
        query = parse(typed[: awaiting_a_term.start()])
    except QueryError:
        return ""
    text = query.text
    for part in sorted(query.parts, key=lambda part: -part.start):
        if part.latin and not part.wild and (tibetan := from_wylie(part.text)):
            if not part.quoted and any(part is either[-1] for either in query.required):
                tibetan = re.sub("་(?=[༠-༩])|(?<=[༠-༩])་", " ", tibetan)
            text = text[: part.start] + tibetan + text[part.start + len(part.text) :]
    return "" if text == query.text else text + awaiting_a_term[0]
