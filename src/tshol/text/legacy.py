"""Stacks written as the private-use codes of GB/T 20542 and GB/T 22238, turned into Unicode.

Icon fonts use the same codes, so a code counts as a stack only on the evidence of the
text around it.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

_CODES = "\uf300-\uf8ff\U000f0000-\U000f1fff"
_CODE = f"[{_CODES}]"
_LETTER = "[ཀ-ཬ]"
_SYLLABLE_END = "[་-༔ཿ]"
_MARK = "[\u0f71-\u0f7d\u0f80\u0f90-\u0fbc]"
_RUN = f"[\u0f00-\u0fff{_CODES}]+"
# An icon stands before or after a label. It neither ends a syllable nor sits inside a
# phrase in a syllable that has no other vowel or stack.
_INSIDE_PHRASE = f"{_CODE}{_SYLLABLE_END}|[་ཀ-ཬ]{_CODE}(?:{_LETTER}|{_CODE}){{1,4}}+(?!{_MARK})"


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use, which keeps this module cheap to import."""
    return re.compile(source)


@cache
def _table_text() -> str:
    return (Path(__file__).parent / "data/stacks.tsv").read_text(encoding="utf-8")


def _rows(text: str) -> dict[int, str]:
    rows = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    return {int(code, 16): stack for code, stack in rows}


@cache
def _standard_table() -> dict[int, str]:
    return _rows(_table_text())


@cache
def _plain_table_text() -> str:
    """With the usual subjoined wa, ya and ra for the full-sized ones, as in normal forms."""
    text = _table_text().replace("\u0fba", "\u0fad").replace("\u0fbb", "\u0fb1")
    return text.replace("\u0fbc", "\u0fb2").replace("\u0f6a", "ར")


def common_stacks() -> frozenset[str]:
    """The stacks of GB/T 20542, with their vowel signs."""
    return frozenset(_rows(_plain_table_text().partition("\nF0000\t")[0]).values())


def is_standard_stack(letters: str) -> bool:
    """Whether either standard has a stack of just these letters, with any signs.

    It searches the table's text, which is quicker than parsing it for one query.
    """
    table, sought = _plain_table_text(), "\t" + letters
    at = table.find(sought)
    while at >= 0 and table[at + len(sought)] >= "\u0f8d":
        at = table.find(sought, at + 1)
    return at >= 0


def is_stack_code(code: int) -> bool:
    """Whether a code point lies in the range of either standard."""
    return 0xF300 <= code <= 0xF8FF or 0xF0000 <= code <= 0xF1FFF


def _has_codes(text: str) -> bool:
    # In UTF-16 every code has a high byte of F3-F8 or DB. Scanning bytes is several
    # times faster than the pattern, which then runs on few texts.
    high_bytes = text.encode("utf-16-le", "surrogatepass")[1::2]
    return any(map(high_bytes.__contains__, b"\xf3\xf4\xf5\xf6\xf7\xf8\xdb")) and bool(
        _pattern(_CODE).search(text)
    )


def convert_query(text: str) -> str:
    """Convert every known code: nobody searches for an icon."""
    return text.translate(_standard_table()) if _has_codes(text) else text


def convert_stacks(text: str, added: Mapping[int, str] | None = None) -> str:
    """Convert the codes that stand for stacks. `added` extends and overrides the standard."""
    if not _has_codes(text):
        return text
    table = {**_standard_table(), **added} if added else _standard_table()
    spans = _legacy_spans(text)
    pieces = []
    position = 0
    for start, end in spans:
        pieces += [text[position:start], text[start:end].translate(table)]
        position = end
    return "".join(pieces) + text[position:]


def count_unknown_stacks(converted: str) -> int:
    """How many codes in the result of `convert_stacks` stand for stacks that no table has."""
    if not _has_codes(converted):
        return 0
    code = _pattern(_CODE)
    return sum(len(code.findall(converted, *span)) for span in _legacy_spans(converted))


def _legacy_spans(text: str) -> list[tuple[int, int]]:
    """The unbroken runs of Tibetan whose codes are stacks."""
    code, inside_phrase = _pattern(_CODE), _pattern(_INSIDE_PHRASE)
    beside_tibetan: list[tuple[int, int]] = []
    alone: list[tuple[int, int]] = []
    codes = 0
    for run in _pattern(_RUN).finditer(text):
        if found := len(code.findall(run[0])):
            if found == len(run[0]):
                alone.append(run.span())
            else:
                beside_tibetan.append(run.span())
                codes += found
    if codes <= len(_pattern(_MARK).findall(text)):
        return [span for span in beside_tibetan if inside_phrase.search(text, *span)]
    # The standards have no separate vowels or subjoined letters, so this text is written in
    # them throughout, and a code on its own is a syllable.
    return sorted(beside_tibetan + alone) if codes > 2 * len(alone) else beside_tibetan
