"""The keys under which a work is found, made the same way for a page and for a query."""

import re

from tshol.text.grammar.asides import MARKER
from tshol.text.romanization.loose_wylie import strip_accents
from tshol.text.romanization.wylie import to_wylie
from tshol.text.tokens import is_syllable

_NUMBER = (
    r"[{(]?(?:d|toh|tohoku|derge|dege|sde dge|德格版?|[东東]北)[ .:_-]*(?:no[ .]*|#)?"
    r"(\d{1,5})([a-z]?(?:-\d{1,3})?)[}).,:]?"
)
# Wylie's and popular spellings of Sanskrit letters, and those that scribes confuse.
_SPELLINGS = (
    ("[^a-z\n]|h", ""),
    ("ts", "c"),
    ("dz", "j"),
    ("[vw]", "b"),
    ("n[gy]?|m", "n"),
    ("ri", "r"),
    (r"([a-z])\1+", r"\1"),
    # Ārya, śrī, bhagavatī; nāma, mahāyāna, sūtra.
    ("(?m)^(?:arya|sr|bagabati)|(?:nana)?(?:nayana)?sutran?$", ""),
    ("(?m)nana(?=darani$|tantra)", ""),
    # Ārya may have swallowed a first a.
    ("(?m)^a", ""),
)
_SHORTEST_KEY = 7


def _folded(written: str) -> str:
    return " ".join(strip_accents(written).lower().split())


def _key(number: re.Match[str] | None) -> str:
    return f"D{int(number[1])}{number[2]}" if number else ""


def work_number(written: str) -> str:
    """`D113` for any way of writing that Derge (Tōhoku) number; else empty."""
    return _key(re.fullmatch(_NUMBER, _folded(written)))


def work_cited(reference: str) -> str:
    """`D251` for a reference that starts with Toh 251 or D251. Derge 1733 may be a year."""
    return _key(re.match(rf"(?=toh|d ?(?:no|\d)){_NUMBER}\b", _folded(reference)))


def works_marked(text: str) -> list[str]:
    """The numbers of the works that start in a text, by its markers such as {D13}."""
    markers = re.findall(MARKER, text) if "{" in text else ()
    return [number for marker in markers if marker[0] == "{" and (number := work_number(marker))]


def sanskrit_keys(titles: list[str]) -> list[str]:
    """Alike for a title in Latin and in Tibetan letters. Empty where it is too short to tell."""
    lines = (to_wylie(title) if is_syllable(title) else title for title in titles)
    text = strip_accents("\n".join(line.replace("\n", " ") for line in lines)).lower()
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return [key if len(key) >= _SHORTEST_KEY else "" for key in text.split("\n")]
