"""What an embedded font says of its own glyphs. Subsetting often takes these tables out."""

import io
import re
from collections.abc import Iterator
from typing import Any

import playa
from fontTools import agl
from fontTools.ttLib import TTFont
from playa.font import CIDFont, Font

_SINGLE, _LIGATURE, _EXTENSION = 1, 4, 7
_PRIVATE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")


def texts_by_code(font: Font, codes: list[int]) -> dict[int, str]:
    """From its character map, by way of its substitutions, and from the names of its glyphs."""
    program = playa.resolve(font.descriptor.get("FontFile2"))
    if not isinstance(font, CIDFont) or not isinstance(program, playa.ContentStream):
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
    rules, size = list(_substitutions(font)), -1
    while size < (size := len(texts)):
        for sources, made in rules:
            if made not in texts and all(map(texts.__contains__, sources)):
                texts[made] = "".join(texts[source] for source in sources)
    named = {name: agl.toUnicode(name) for name in font.getGlyphOrder() if name.startswith("uni0F")}
    return mapped | named | texts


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
