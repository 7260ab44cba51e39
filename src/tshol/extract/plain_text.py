"""A text with no markup."""

from tshol.extract.extracted import Extracted
from tshol.extract.html.title import LONGEST_TITLE
from tshol.extract.legacy_encodings import Tables, convert_legacy, unreadable_reason
from tshol.text.language import detect_language

_LONGEST_FIRST_LINE = 150


def extract_text(written: str, title: str, encoding: str, tables: Tables | None) -> Extracted:
    converted, legacy = convert_legacy(f"{title}\n{written.strip()}", tables)
    title, _, text = converted.partition("\n")
    first_line = text[: _LONGEST_FIRST_LINE + 1].partition("\n")[0]
    if not title and len(first_line) <= _LONGEST_FIRST_LINE:
        title = first_line.strip()
    return Extracted(
        title=title[:LONGEST_TITLE],
        text=text,
        language=detect_language(text),
        encoding=f"{encoding}+{legacy}" if legacy else encoding,
        unreadable=unreadable_reason(text),
    )
