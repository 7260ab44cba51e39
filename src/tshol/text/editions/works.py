"""The works in a volume of an e-text, which markers such as {D13} part, and their titles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tshol.text.editions.places import Place, page_label
from tshol.text.editions.work_names import work_number
from tshol.text.grammar.asides import MARKER

_MARKER = re.compile(MARKER)
_MARKERS = re.compile(rf"(?:(?:{MARKER})\s*+)++")
_TIBETAN = re.compile("[#(\\[{]?[\u0f00-\u0fff]")
_OPENING = 1500
_LONGEST_TITLE = 300
_LONGEST_INCIPIT = 80
# Editors write a doubtful spelling with their emendation, as {written,emended}.
_EMENDATION = re.compile(r"[({]([^(){},]*),[^(){},]*[)}]")
_CLAUSE_END = re.compile(r"(?<!\s)\s*+[༄-༊།-༔][༄-༊།-༔\s]*|(?<![་\s])\s+")
_IN_LANGUAGE = re.compile(r"(?:^|་)(?:(རྒྱ་གར)|(བོད))(?:་[ཀག]ྱི)?་སྐད་[དཏ]ུ(?:་|$)", re.MULTILINE)
_AFTER_TITLE = re.compile("་བམ་པོ་(?:དང་པོ|གཅིག).*")
_TITLE_PAGE = re.compile("་བཞུགས(?:་སོ|་སྷོ)?་?$")


class Titles(NamedTuple):
    tibetan: str = ""
    sanskrit: str = ""
    """In Tibetan letters, as written."""


class Work(NamedTuple):
    number: str
    """Such as D13 or D1-1. It is empty for the text before the first marker."""
    start: int
    end: int
    folio: Place | None
    """The folio in force at its start, unless it starts with a marker of its own."""


def find_works(text: str) -> list[Work]:
    """They cover the whole text. There are none if it has no marker before Tibetan."""
    if "{" not in text:
        return []
    starts = list(_starts(text))
    if starts and text[: starts[0][1]].strip():
        starts.insert(0, ("", 0, None))
    ends = [start for _, start, _ in starts[1:]] + [len(text)]
    return [
        Work(n, start, end, folio) for (n, start, folio), end in zip(starts, ends, strict=False)
    ]


def _starts(text: str) -> Iterator[tuple[str, int, Place | None]]:
    folio = ""
    for group in _MARKERS.finditer(text):
        markers = _MARKER.findall(group[0])
        numbers = [marker[1:-1].replace(" ", "") for marker in markers if marker[0] == "{"]
        folios = [marker for marker in markers if marker[0] == "["]
        if numbers and _TIBETAN.match(text, group.end()):
            place = Place(0, page_label(folio[1:-1])) if folio and not folios else None
            # In {D1}{D1-1} the first has no text of its own.
            yield work_number(numbers[-1]) or numbers[-1], group.start(), place
        folio = folios[-1] if folios else folio


def without_markers(text: str) -> str:
    return _MARKER.sub("", text)


def _clauses(text: str) -> list[str]:
    """The first ones of its first work, without an edition's marks."""
    later = [start for _, start, _ in _starts(text[:_OPENING]) if text[:start].strip()]
    opening = text[: later[0] if later else _OPENING]
    opening = _MARKERS.sub("", re.sub(r"\n(?=\[)", "", opening))
    opening = re.sub(r"[#\[\]]", "", _EMENDATION.sub(r"\1", opening)).replace("༌", "་")
    return ["".join(clause.split()) for clause in _CLAUSE_END.split(opening) if clause.strip()]


def _closed(clause: str) -> str:
    clause = clause.rstrip("་")
    return clause + ("་།" if clause.endswith("ང") else "།")


def opening_titles(text: str) -> Titles:
    """From "in the language of India, …; in Tibetan, …", or from a title page's "herein is …"."""
    clauses = _clauses(text)[:12]
    # With the formula's words as clauses of their own, a missing shad does no harm.
    marked = _IN_LANGUAGE.sub(lambda found: "|S|" if found[1] else "|T|", "\n".join(clauses))
    pieces = [piece for piece in re.split(r"[|\n]", marked) if piece]
    tibetan = sanskrit = ""
    if "T" in pieces[:-1]:
        at = pieces.index("T")
        tibetan = _AFTER_TITLE.sub("", pieces[at + 1])
        if "S" in pieces[:at]:
            names = pieces[pieces.index("S") + 1 : at]
            # Some give a name in Chinese or another language too.
            own = next((n for n, name in enumerate(names) if "སྐད་དུ" in name), len(names))
            sanskrit = " ".join(map(_closed, names[:own]))
    elif end := next((n for n, c in enumerate(clauses[:4], 1) if _TITLE_PAGE.search(c)), 0):
        # A volume's letter may stand before the title.
        words = [clause for clause in clauses[:end] if "་" in clause.rstrip("་")]
        tibetan = " ".join([*map(_closed, words[:-1]), *words[-1:]])
    if not 0 < len(tibetan) <= _LONGEST_TITLE or tibetan in ("S", "T"):
        return Titles()
    return Titles(_closed(tibetan), sanskrit if len(sanskrit) <= _LONGEST_TITLE else "")


def incipit(text: str) -> str:
    """Its first clause, by which a work with no title is known."""
    clause = next(iter(_clauses(text)), "")
    if len(clause) > _LONGEST_INCIPIT:
        return clause[:_LONGEST_INCIPIT].rpartition("་")[0] + "…"
    return clause and _closed(clause)
