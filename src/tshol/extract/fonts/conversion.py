"""A document's runs of text in Unicode, and an account of those that no table can read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tshol.extract.extracted import Extracted
from tshol.extract.fonts.recognition import is_garble, is_legacy_name, is_prose, is_unicode_tibetan
from tshol.extract.fonts.tables import FontTables, font_key, glyph_code

GAP = "[…]"
"""Stands for text that is left out, so that no phrase runs across it."""
_GAPS = re.compile(rf"{re.escape(GAP)}(?:\s*+{re.escape(GAP)})++")
_MOST_LOST = 0.25
_NAMED_FONTS = 6
_REMEDY = "put a table for it in the data directory's encodings/fonts folder"


class Run(NamedTuple):
    font: str
    text: str


class FontConverter:
    """Judges each font by all the text that is set in it."""

    def __init__(self, runs: Iterable[Run], tables: FontTables) -> None:
        by_font, by_family = defaultdict(list), defaultdict(list)
        for font, text in runs:
            by_font[font].append(text)
        texts = {font: "".join(pieces) for font, pieces in by_font.items()}
        for font, text in texts.items():
            by_family[_family(font)].append(text)
        garbled = {family for family, found in by_family.items() if any(map(is_garble, found))}
        self._legacy = {
            font: tables.get(font_key(font), {})
            for font, text in texts.items()
            if not is_unicode_tibetan(text)
            and (
                font_key(font) in tables
                or ((is_legacy_name(font) or _family(font) in garbled) and not is_prose(text))
            )
        }
        self._total = sum(len("".join(text.split())) for text in texts.values())
        self._lost: Counter[str] = Counter()
        self._missing: dict[str, set[int]] = defaultdict(set)
        self._converted: set[str] = set()

    def convert(self, run: Run) -> str:
        table = self._legacy.get(run.font)
        if table is None:
            return run.text
        pieces = []
        for character in run.text:
            code = glyph_code(ord(character))
            if code in table:
                self._converted.add(_family(run.font))
                pieces.append(table[code])
            elif code > 0xFF or chr(code) in " \t\n\r\xa0":
                pieces.append(character if code > 0xFF else chr(code))
            else:
                self._lost[run.font] += 1
                self._missing[run.font].add(code)
                pieces.append(GAP)
        return join_gaps("".join(pieces))

    def annotate(self, document: Extracted) -> None:
        """Say what was converted and what was lost. Call it after the last `convert`."""
        document.fonts = tuple(sorted({*document.fonts, *filter(None, self._legacy)}))
        document.encoding = "+".join([document.encoding, *sorted(self._converted)])
        if not (lost := self._lost.total()):
            return
        reason = legacy_font_reason([self._described(font) for font, _ in self._lost.most_common()])
        if lost > self._total * _MOST_LOST:
            document.unreadable = reason
        else:
            document.omissions += (f"{lost:,} characters of {reason}",)

    def _described(self, font: str) -> str:
        if not self._legacy[font]:
            return font
        codes = " ".join(f"{code:02X}" for code in sorted(self._missing[font])[:8])
        return f"{font} (its table lacks {codes})"


def legacy_font_reason(fonts: list[str]) -> str:
    names = [font[:100] for font in fonts if font]
    if not names:
        return "Tibetan in a legacy font that the file does not name"
    more = f" and {len(names) - _NAMED_FONTS} more" if len(names) > _NAMED_FONTS else ""
    return f"Tibetan in the legacy font {', '.join(names[:_NAMED_FONTS])}{more}: {_REMEDY}"


def join_gaps(text: str) -> str:
    return _GAPS.sub(GAP, text)


def _family(font: str) -> str:
    """One font has too few places for all stacks, so they come in sets: Dedris-a, Dedris-b1."""
    return re.sub(r"-.*|\d+$", "", font).strip().lower()
