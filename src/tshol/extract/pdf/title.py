"""A PDF's title: the one that it declares if that is one, else its first heading."""

import re
from itertools import takewhile

from tshol.extract.pdf.contents import TextLine
from tshol.extract.pdf.paragraphs import join_pages
from tshol.extract.pdf.soundness import LOST, lost_as_one, rubbish_reason
from tshol.extract.titles import LONGEST_TITLE_LINE, is_title
from tshol.text.tokens import is_syllable, words

_STATED_TITLE = re.compile("[^།]{,400}་བཞུགས(?:་སོ)?།")
_LONG_CLAUSE = re.compile("[^།]{30,400}།")
_FIRST_LINES = 8
_CODE_OR_ADDRESS = re.compile(r"^[!-~]*\d[!-~]*$|^about:|://|\\")


def choose_title(declared: str, pages: list[list[TextLine]]) -> str:
    """Empty if there is neither."""
    declared = " ".join(declared.split())
    if (
        not is_title(declared)
        or _CODE_OR_ADDRESS.search(declared)
        or rubbish_reason(lost_as_one(declared))
    ):
        declared = ""
    heading, is_large = _heading(pages)
    # A Tibetan book's own title is better than the name that its typesetter gave the file.
    is_better = is_large and _is_tibetan(heading) and not _is_tibetan(declared)
    return heading if is_better or not declared else declared


def _is_tibetan(text: str) -> bool:
    return any(map(is_syllable, words(text)))


def _heading(pages: list[list[TextLine]]) -> tuple[str, bool]:
    worded = ([line for line in lines if is_title(line.text)] for lines in pages)
    if not (lines := next(filter(None, worded), None)):
        return "", False
    first = lines[:_FIRST_LINES]
    largest = max(line.size for line in first)
    sizes = sorted(line.size for page in pages[:20] for line in page for _ in line.text[::10])
    is_large = largest > 1.1 * sizes[len(sizes) // 2]
    start = (
        next(at for at, line in enumerate(first) if line.size > 0.9 * largest) if is_large else 0
    )
    size = lines[start].size
    run = list(takewhile(lambda line: abs(line.size - size) < 0.1 * size, lines[start:]))
    # A heading goes on after a tsheg, however short its line.
    text = join_pages([run])[0].replace("་\n", "་")
    heading = text.partition("\n")[0].lstrip("༄༅༆༇། " + LOST)
    if stated := _STATED_TITLE.match(heading) or (is_large and _LONG_CLAUSE.match(heading)):
        return stated[0], True
    return (heading if len(heading) <= LONGEST_TITLE_LINE else ""), is_large
