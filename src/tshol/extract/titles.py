"""A title for a file that is not a web page."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from tshol.extract.extracted import Extracted
from tshol.text.editions.works import opening_titles, without_markers

LONGEST_TITLE_LINE = 150
_OPENING = 2000
_HEADING_MARK = re.compile("^#+ +", re.MULTILINE)
"""As in Markdown."""
# What programs put in the place of a title. The list is model-written.
_PLACEHOLDER = re.compile(
    r"""^[a-z]:[\\/] | ^\\\\ | ^/\w+/ | ^file: | ^microsoft\ (?:word|powerpoint)\ -
    | \.(?:docx?|dotx?|pdf|indd|odt|rtf|html?|txt|qx[dp]|p65|pmd?|pages|wps|epub|xml|dvi|cdr)$
    | ^(?:untitled(?:\ document)?|unknown(?:\ title)?|no\ title|title|(?:new\ )?doc(?:ument)?
        |normal|page|无标题|未命名|未知|文档|新建.*文档)[\W\d_]*$""",
    re.IGNORECASE | re.VERBOSE,
)


def is_title(text: str) -> bool:
    """Not so are ~1~, a path, a file's name, and a mere number."""
    return sum(map(str.isalpha, text)) > 1 and not _PLACEHOLDER.search(text.strip())


def first_line_title(text: str) -> str:
    """The first line with words, if it is short enough, or else the title that the text states."""
    opening = _HEADING_MARK.sub("", text[:_OPENING])
    lines = (without_markers(line).strip() for line in opening.split("\n"))
    line = next(filter(is_title, lines), "")
    # In an edition, a line ends wherever the woodblock's did.
    is_edition = without_markers(text[:_OPENING]) != text[:_OPENING]
    if is_edition or len(line) > LONGEST_TITLE_LINE:
        return opening_titles(text).tibetan or (line if len(line) <= LONGEST_TITLE_LINE else "")
    return line


def file_name_title(url: str) -> str:
    path = PurePosixPath(unquote(urlsplit(url).path))
    return " ".join(path.stem.replace("_", " ").split())[:LONGEST_TITLE_LINE]


def ensure_title(document: Extracted, url: str) -> None:
    """Fall back on the file's name."""
    if document.text.strip() and not is_title(document.title):
        document.title, document.title_is_file_name = file_name_title(url), True
