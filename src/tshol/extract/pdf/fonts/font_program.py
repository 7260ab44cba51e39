"""What an embedded font says of its own glyphs. Subsetting often takes these tables out."""

import io
import re
from collections.abc import Iterator
from typing import Any

import playa
from fontTools import agl
from fontTools.ttLib import TTFont
from playa.font import CIDFont, Font

from tshol.text.normalize import normalize_syllable

_SINGLE, _LIGATURE, _EXTENSION = 1, 4, 7
_PRIVATE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")


def texts_by_code(font: Font, codes: list[int]) -> dict[int, str]:
    """From its character map, by way of its substitutions, and from the names of its glyphs."""
    program = playa.resolve(font.descriptor.get("FontFile2"))
    if not isinstance(font, CIDFont) or type(program) is not playa.ContentStream:
        return {}
    try:
        if (numbers := font.cid2gid) is None:
            return {}
        parsed = TTFont(io.BytesIO(program.buffer), lazy=True)
        names, texts = parsed.getGlyphOrder(), _texts_by_name(parsed)
        named = ((code, names[numbers[code]]) for code in codes if numbers[code] < len(names))
        return {code: text for code, name in named if (text := texts.get(name))}
    except Exception:  # Subsetting breaks these tables in many ways, and OCR can do without them.
        return {}


def _texts_by_name(font: TTFont) -> dict[str, str]:
    codes = (font.getBestCmap() if "cmap" in font else None) or {}
    mapped = {name: chr(code) for code, name in sorted(codes.items(), reverse=True)}
    texts = {name: text for name, text in mapped.items() if not _PRIVATE.match(text)}
    rules = list(_substitutions(font))
    derived = _derive(texts, rules)
    # Some fonts reach one glyph from several characters, which says nothing about it.
    unclear = {
        made
        for sources, made in rules
        if made not in texts and _differ(derived.get(made), _joined(sources, derived))
    }
    texts = _derive(texts, [rule for rule in rules if rule[1] not in unclear])
    named = {name: agl.toUnicode(name) for name in font.getGlyphOrder() if name.startswith("uni0F")}
    return mapped | named | texts


def _derive(mapped: dict[str, str], rules: list[tuple[list[str], str]]) -> dict[str, str]:
    texts, size = dict(mapped), -1
    while size < (size := len(texts)):
        for sources, made in rules:
            if made not in texts and (text := _joined(sources, texts)):
                texts[made] = text
    return texts


def _joined(names: list[str], texts: dict[str, str]) -> str | None:
    return "".join(map(texts.__getitem__, names)) if all(map(texts.__contains__, names)) else None


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and normalize_syllable(one) != normalize_syllable(other))


def _substitutions(font: TTFont) -> Iterator[tuple[list[str], str]]:
    lookups = font["GSUB"].table.LookupList if "GSUB" in font else None
    for lookup in lookups.Lookup if lookups else ():
        for listed in lookup.SubTable:
            table: Any = listed.ExtSubTable if lookup.LookupType == _EXTENSION else listed
            if table.LookupType == _SINGLE:
                yield from (([source], made) for source, made in table.mapping.items())
            elif table.LookupType == _LIGATURE:
                for first, ligatures in table.ligatures.items():
                    yield from (([first, *each.Component], each.LigGlyph) for each in ligatures)
