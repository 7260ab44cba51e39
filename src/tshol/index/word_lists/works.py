"""The canon's best-known works, by their numbers and their names in other languages."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tshol.text.editions.work_names import sanskrit_keys, work_number
from tshol.text.romanization.loose_wylie import strip_accents
from tshol.text.tokens import is_ideograph, words

PATH = Path(__file__).parent / "works.tsv"
_SANSKRIT, _ENGLISH, _CHINESE = 2, 3, 4


class Work(NamedTuple):
    keys: list[str]
    """Of the tags that its pages may have."""
    titles: list[str]
    """In Tibetan, without such stock words as འཕགས་པ."""


@cache
def rows() -> list[list[list[str]]]:
    lines = (line for line in PATH.read_text("utf-8").splitlines() if not line.startswith("#"))
    return [[cell.split("|") for cell in line.split("\t")] for line in lines]


def _english_keys(names: list[str]) -> list[str]:
    text = strip_accents("\n".join(names)).lower()
    text = re.sub(r"\b(?:the|noble)\b|[^a-z0-9\n]|(?<=[sc])h", "", text)
    return re.sub("(?m)sutra$", "+", text).split("\n")


@cache
def _by_key(column: int) -> dict[str, list[list[str]]]:
    listed = [(name, row) for row in rows() for name in row[column] if name]
    keys = [name for name, _ in listed]
    if column in (_SANSKRIT, _ENGLISH):
        keys = sanskrit_keys(keys) if column == _SANSKRIT else _english_keys(keys)
    return {key: row for key, (_, row) in zip(keys, listed, strict=True) if key}


def work_named(typed: str) -> Work | None:
    """One that the table lacks has no titles, and is only what the text would be as a name."""
    if number := work_number(typed):
        row = _by_key(0).get(number)
        return Work([number], row[1] if row else [])
    if any(map(is_ideograph, typed)):
        name = "".join(words(typed)).removeprefix("佛说")
        row = _by_key(_CHINESE).get(name)
        return Work(row[0], row[1]) if row else None
    english, sanskrit = _english_keys([typed])[0], sanskrit_keys([typed])[0]
    by_english = _by_key(_ENGLISH)
    # "Sutra" may be added to a name, but "heart" alone is no name.
    row = by_english.get(english) or by_english.get(english.removesuffix("+"))
    if row := row or _by_key(_SANSKRIT).get(sanskrit):
        return Work(row[0], row[1])
    return Work([sanskrit], []) if sanskrit else None
