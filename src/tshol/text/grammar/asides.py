"""What stands among the words but is none of them: honorifics, an edition's markers and notes.

The lists are model-written. A change here needs a new ANALYSER_VERSION.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from tshol.text.characters import ALPHANUMERIC, COMBINING, LETTERS, TSHEGS
from tshol.text.grammar.particles import PARTICLES
from tshol.text.normalize import INVISIBLE, normalize_syllable, strip_invisible
from tshol.text.structure import is_letter, parse

SEVEN = "༧"
"""A digit, which is also typed for the honorific ༸ that it looks like."""
BLANK = "\0"
"""It parts two words, and has no say in whether a clause ends."""
_WORD_JOINER = "\u2060"

_FOLIO = r"\[(?:(?:[Ff]\.? ?)?\d{1,4}x?\.?[abABནབ](?:\.?\d{1,2})?|p\. ?\d{1,4})\]"
_WORK = r"\{[A-Z][a-z]{0,2} ?\d{1,5}[a-z]?(?:-\d{1,3})?\}"
MARKER = f"{_FOLIO}|{_WORK}"
_READING = rf"(?:[{LETTERS}{TSHEGS}ཿ།]|(?<![,({{]) |\r?\n|{_FOLIO}){{0,80}}+"
_NOTE = rf"({_READING}),({_READING})"
_ALIKE = 0.75

_TITLE_LIST = """
གོང་ས གོང་མ སྐྱབས་མགོན སྐྱབས་རྗེ རྒྱལ་བ རྒྱལ་དབང རྒྱལ་མཆོག ཀུན་གཟིགས པཎ་ཆེན སྤྱི་ནོར ཏཱ་ལའི ཀརྨ་པ ས་སྐྱ
སྐུའི མགོན་པོ ཁྲི་ཆེན ཡབ་སྲས རྗེ་བཙུན དཔལ་ས
"""
_COUNTED_LIST = "ལོ ཟླ ཚེས ཚོད ཨང གྲངས ཐེངས རིམ མི སྒོར ཁག ཚན ལེའུ ཤོག འབུམ"
_FOLLOWING_LIST = """
པ པའི པར པས པའང པོ པོའི པོར པོས བ བའི བར ཉིན ཚེས ཟླ ལོ ལོའི ལོར ཙམ ལྷག ཅན བཅས སོགས ནང རིང ཐོག སྟེང
ཡས ཡན མན རེ རེའི དེ འདི ཡིན ཡོད རེད འདུག
"""
_TITLES = tuple(_TITLE_LIST.split())
_BEFORE_A_NUMBER = frozenset(_COUNTED_LIST.split())
_AFTER_A_NUMBER = PARTICLES.union(_FOLLOWING_LIST.split())
_CONTEXT = 24
_SPACES = " \xa0"


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use, since most queries hold no aside."""
    return re.compile(source)


def _ends_in_counted_word(text: str) -> bool:
    return _pattern(f"[^{LETTERS}]").split(text.rstrip(TSHEGS + _SPACES))[-1] in _BEFORE_A_NUMBER


def is_honorific(text: str, at: int) -> bool:
    """Whether the ༧ at this place honours a name, rather than counts.

    Touching a well-known title, it always does. Otherwise it must touch a syllable or stand
    before such a title, and neither neighbour may be a word that goes with numbers.
    """
    before = strip_invisible(text[max(0, at - _CONTEXT) : at])
    after = strip_invisible(text[at + 1 : at + _CONTEXT])
    name = _pattern(f"([{TSHEGS}{_SPACES}]*+)([{LETTERS}]+)").match(after)
    if not name or _pattern(f"{ALPHANUMERIC}|[{COMBINING}]").match(before[-1:]):
        return False
    is_title = after.replace("༌", "་").startswith(_TITLES, name.end(1))
    if name[1]:
        return is_title and not _ends_in_counted_word(before)
    return is_title or not (name[2] in _AFTER_A_NUMBER or _ends_in_counted_word(before))


def _markers(text: str, pattern: str) -> Iterator[tuple[int, int]]:
    """Each with the line ends around it. A space in its own line may stand for a shad."""
    for match in _pattern(rf"({pattern})\s*+").finditer(text):
        start = at = match.start()
        while at and text[at - 1].isspace():
            at -= 1
            start = at if text[at] in "\r\n" else start
        at_line_end = start < match.start() or "\n" in match[0] or "\r" in match[0]
        yield start, match.end() if at_line_end else match.end(1)


def _is_no_list(first: str, second: str) -> bool:
    """Round brackets may also hold two names, of which neither must be lost."""
    if all(reading[-1:] in TSHEGS for reading in (first, second)):
        return True
    if not _pattern(f"[^{LETTERS}]").search(first.rstrip(TSHEGS) + second.rstrip(TSHEGS)):
        return True
    from difflib import SequenceMatcher

    return SequenceMatcher(None, first, second).ratio() >= _ALIKE


def _variant_notes(text: str) -> Iterator[tuple[int, int]]:
    """Of {as written,usual form} and (as written,correction), all but the first reading."""
    for opening, closing in ("{}", "()") if "," in text else ():
        if opening in text:
            for note in _pattern(rf"\{opening}{_NOTE}\{closing}").finditer(text):
                if (note[1] or note[2]) and (opening == "{" or _is_no_list(note[1], note[2])):
                    yield note.start(), note.start(1)
                    yield note.end(1), note.end()


def _apparatus(text: str) -> list[tuple[int, int]]:
    # A pattern for each first character, which `re` then finds several times faster.
    found = list(_variant_notes(text))
    for opening, pattern in (("[", _FOLIO), ("{", _WORK)):
        if opening in text:
            found += _markers(text, pattern)
    return found


def _asides(text: str) -> list[tuple[int, int]]:
    found = _apparatus(text)
    for sign in ("༸", SEVEN):
        if sign in text:
            to_name = _pattern(f"{sign}(?:[{TSHEGS}{_SPACES}{INVISIBLE}]*+(?=[{LETTERS}]))?")
            signs = to_name.finditer(text)
            found += (m.span() for m in signs if sign != SEVEN or is_honorific(text, m.start()))
    return found


def _between(text: str, asides: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Only the last may be empty."""
    position = 0
    for start, end in sorted(asides):
        if start > position:
            yield position, start
        position = max(position, end)
    yield position, len(text)


def _is_in_a_syllable(text: str, start: int, end: int) -> bool:
    """Whether the asides here are markers that split one syllable, and do not part two."""
    letters = _pattern(f"[{LETTERS}]*")
    if not start or not _pattern(f"[{LETTERS}]").match(text, start - 1):
        return False
    before = letters.findall(text[max(0, start - _CONTEXT) : start][::-1])[0][::-1]
    after, asides = letters.findall(text[end : end + _CONTEXT])[0], text[start:end]
    if not after or "༸" in asides or SEVEN in asides:
        return False
    first, second, whole = (parse(normalize_syllable(s)) for s in (before, after, before + after))
    if whole or not is_letter(after[0]):
        return True
    # A scribe may leave out the tsheg at a line's end.
    return not (first and second) and "\n" not in asides and "\r" not in asides


def may_split_a_syllable(text: str) -> bool:
    """Quick: most texts have no marker after a letter, in its line or the next."""
    after_letter = (rf"(?<=[{LETTERS}]{gap}.)" for gap in ("", r"\s", r"\s\s", r"\s\s\s"))
    behind = rf"(?:{'|'.join(after_letter)}|(?<=\s{{4}}.))"
    return any(sign in text and _pattern(rf"\{sign}{behind}").search(text) for sign in "[{")


def may_have_asides(text: str) -> bool:
    has_sign = "[" in text or "{" in text or "༸" in text or SEVEN in text
    return has_sign or ("(" in text and any(_variant_notes(text)))


def blank_asides(text: str) -> str:
    """Of the same length. A ༧ that counts becomes 7, so no part of the result reads otherwise."""
    return _blanked(text, _asides(text)).replace(SEVEN, "7") if may_have_asides(text) else text


def blank_apparatus(text: str) -> str:
    """Of the same length, with only an edition's markers and notes blanked."""
    return _blanked(text, _apparatus(text))


def blank_notes(text: str) -> str:
    """Of the same length. Quick, since even a long work has few variant notes."""
    return _blanked(text, notes) if (notes := list(_variant_notes(text))) else text


def without_blanks(text: str) -> str:
    """For showing any stretch of a blanked text."""
    text = _pattern(f"(?<=[{LETTERS}]){BLANK}++(?=[{LETTERS}])").sub("་", text)
    text = _pattern(f"(?<=[A-Za-z0-9.,;]){BLANK}++(?=[A-Za-z0-9])").sub(" ", text)
    return text.replace(BLANK, "").replace(_WORD_JOINER, "")


def _blanked(text: str, asides: Iterable[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in _between(text, asides):
        blank = _WORD_JOINER if _is_in_a_syllable(text, position, start) else BLANK
        pieces += [blank * (start - position), text[start:end]]
        position = end
    return "".join(pieces)


def without_asides(text: str) -> str:
    """With a tsheg or a space where an aside was all that parted two words."""
    pieces: list[str] = []
    position = 0
    for start, end in _between(text, _asides(text)):
        if pieces and start < end and not _is_in_a_syllable(text, position, start):
            edges = pieces[-1][-1] + text[start]
            if _pattern(f"[{LETTERS}]{{2}}").match(edges):
                pieces.append("་")
            elif _pattern(f"{ALPHANUMERIC}{{2}}").match(edges):
                pieces.append(" ")
        pieces.append(text[start:end])
        position = end
    return "".join(pieces)
