"""Which signs and words of a query are operators, and what to say of those that tshol lacks."""

import re
from collections.abc import Iterator
from functools import cache

from tshol.errors import QueryError
from tshol.text.characters import ALPHANUMERIC, IDEOGRAPHS, LETTERS, TSHEGS
from tshol.text.tokens import BREAK, tokenize

QUOTES = '"“”„＂「」『』«»〝〞'
STAR = "*"
FARTHEST = 100
NEAR = re.compile(r"NEAR/(\d+)", re.IGNORECASE)
NEAR_NEEDS_TERMS = "NEAR/n needs a word or a phrase on each side, as in A NEAR/5 B."
_MOST_WORDS_TYPED = 24
_NATIVE = f"{LETTERS}{IDEOGRAPHS}"
_USE_NEAR = "For words within five syllables of each other, write A NEAR/5 B."
_AS_TEXT = "To search for it as text, put it in quotes."
_PROXIMITY = "NEAR|ONEAR|AROUND|ADJ|WITHIN|PRE"
_FIELDS = "work|translator|editor|publisher|license|date|language|filetype|intitle|intext|inurl"
_USE_FILTERS = (
    "The filters are site:, title:, author:, year:, after:, before: and lang:. "
    "A work's number goes first, as in Toh 21 stong pa nyid."
)
# Each with whether it is an operator only between two terms, and the advice.
_MISSING = (
    (rf"(?<![A-Za-z])(?i:{_PROXIMITY}|[WN])(?:/[-+]?\d|\( ?\d+ ?\))\S*", False, _USE_NEAR),
    (rf"(?<![A-Za-z])(?:{_PROXIMITY})[/(:=~-]\S*", False, _USE_NEAR),
    (rf"(?<!\S)(?:(?:{_PROXIMITY})\d*|(?i:near|adj)\d+|[Ww]/[SsPp])(?!\S)", True, _USE_NEAR),
    (
        rf"(?<=[{_NATIVE}{TSHEGS}] )(?i:(?:{_PROXIMITY})(?:/\S*| \d+)?|[WN/]\d+)(?= [{_NATIVE}])",
        True,
        _USE_NEAR,
    ),
    (rf"(?<=[{_NATIVE}{TSHEGS}])(?:{_PROXIMITY})\d*(?=[{_NATIVE}])", True, _USE_NEAR),
    (rf"(?<=[{QUOTES}]) ?~\S*", False, _USE_NEAR),
    (r"(?<=[^\s\d])~[\d.]*(?!\S)", False, "Near spellings are found without it."),
    (r"(?<=[^\s\d])\^[\d.]+(?!\S)", False, "A term cannot be given a weight."),
    (rf"(?<![^\s+-])(?:{_FIELDS})[:：](?=\S)", False, _USE_FILTERS),
    (
        rf"(?<=[{LETTERS}{TSHEGS}A-Za-z])\?+(?=[{LETTERS}A-Za-z])(?!\S*=)"
        rf"|(?<=[{TSHEGS}])\?+(?=[{TSHEGS}])",
        False,
        "* stands for any one syllable, or for a part of one. After a question, leave a space.",
    ),
)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use, since most queries have none of these signs."""
    return re.compile(source)


def _outside_quotes(text: str, change: str, replacement: str) -> str:
    quoted = f"[{QUOTES}][^{QUOTES}]*[{QUOTES}]?"
    return _pattern(f"{quoted}|(?P<found>{change})").sub(
        lambda match: match.expand(replacement) if match["found"] else match[0], text
    )


def _bare(text: str) -> str:
    """With what is inside quotes, filters and web addresses left out."""
    text = _pattern(f"[{QUOTES}][^{QUOTES}]*[{QUOTES}]?").sub('""', text)
    return _pattern(r"(?i:site|author|after|before|year|lang)[:：]\s*\S*|(?<!\S)\S+://\S+").sub(
        "_", text
    )


def is_passage(text: str) -> bool:
    """Whether it looks pasted, so that its signs are likely to be punctuation."""
    bare = _bare(text)
    if NEAR.search(bare) or " OR " in bare:
        return False
    # A sign between two letters, or one that starts a term, is what is in question.
    bare = _pattern(r"\*|(?<=\S)[?:.](?=\S)").sub("", bare)
    tokens = list(tokenize(bare))
    has_clauses = any(
        token.word == BREAK and bare[token.start : token.end].strip(" ") for token in tokens[1:-1]
    )
    return len(tokens) > _MOST_WORDS_TYPED or (has_clauses and len(tokens) > _MOST_WORDS_TYPED // 4)


def regularised(text: str) -> str:
    """With its operators in ASCII, NEAR/n set apart, and a star joined to its neighbours."""
    text = text.replace("＊", STAR)
    if "near" in text.lower():
        word = r"(?:(?<! ) ++)?(?<![A-Za-z/.-])(?i:(?P<word>NEAR))"
        near = word + r" ?[/／] ?(?P<gap>\d++)(?![A-Za-z./]) *"
        text = _outside_quotes(text, near, r" \g<word>/\g<gap> ").strip()
    if STAR in text and not is_passage(text):
        joined = f"(?<=[{_NATIVE}*])[{TSHEGS}]? +(?P<stars>\\*(?: +\\*)*) +(?=[{_NATIVE}])"
        text = _outside_quotes(text, joined, r"་\g<stars>་")
        text = _outside_quotes(text, r"(?<=\*) +(?=\*(?: +\*)*་)", "་")
    return text


def _missing(text: str) -> Iterator[tuple[str, str]]:
    bare = _bare(text).translate(str.maketrans("～＾（）？／", "~^()?/"))
    bare = _pattern(r"(?i)(?<!\S)NEAR/\d+(?!\S)").sub("_", bare)
    is_headline = bare.isupper() and bare.isascii() and len(bare.split()) > 3
    for source, only_between, advice in _MISSING:
        for found in _pattern(source).finditer(bare):
            is_between = found.start() > 0 and found.end() < len(bare) and not is_headline
            if is_between or not only_between:
                yield found[0].strip(), advice


def missing_operators(text: str) -> list[str]:
    """Refuses a query with another engine's operator. In a passage, gives the signs passed over."""
    if not _pattern(
        f"(?i)[~～^＾?？/／]|(?<![a-z])(?:{_PROXIMITY}|{_FIELDS}|[WN]\\d)(?![a-z])"
    ).search(text):
        return []
    if _pattern(r"(?i) OR [^(]*\) NEAR/\d|NEAR/\d+ \([^)]* OR ").search(_bare(text)):
        raise QueryError("Brackets do not group terms. Write A NEAR/5 C OR B NEAR/5 C.")
    found = list(_missing(text))
    if found and not is_passage(text):
        written, advice = found[0]
        raise QueryError(f"{written[:40]} is not an operator here. {advice} {_AS_TEXT}")
    return [written for written, _ in found if not _pattern(ALPHANUMERIC).match(written)]


def gap_of(near: re.Match[str]) -> int:
    if len(near[1]) > 9 or int(near[1]) > FARTHEST:
        raise QueryError(f"The number after NEAR/ may be at most {FARTHEST}.")
    return int(near[1])
