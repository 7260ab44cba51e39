"""A text with no markup."""

from tshol.extract.extracted import Extracted
from tshol.extract.html.title import LONGEST_TITLE
from tshol.extract.legacy_encodings import Tables, convert_legacy, unreadable_reason
from tshol.extract.titles import first_line_title
from tshol.text.language import detect_language


def extract_text(written: str, title: str, encoding: str, tables: Tables | None) -> Extracted:
    converted, legacy = convert_legacy(f"{title}\n{written.strip()}", tables)
    title, _, text = converted.partition("\n")
    return Extracted(
        title=(title or first_line_title(text))[:LONGEST_TITLE],
        text=text,
        language=detect_language(text),
        encoding=f"{encoding}+{legacy}" if legacy else encoding,
        unreadable=unreadable_reason(text),
    )
