"""What every reader of a document writes to: runs, paragraphs, notes, places and metadata."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from tshol.extract.extracted import Extracted, Unreadable
from tshol.extract.fonts.conversion import GAP, FontConverter, Run, join_gaps
from tshol.extract.html.title import LONGEST_TITLE
from tshol.extract.legacy_encodings import Tables, convert_legacy, unreadable_reason
from tshol.extract.titles import LONGEST_TITLE_LINE, first_line_title, is_title
from tshol.text.characters import TSHEGS
from tshol.text.dates import find_date
from tshol.text.editions.places import Place
from tshol.text.editions.works import incipit, opening_titles
from tshol.text.language import detect_language

MOST_CHARACTERS = 32_000_000
XML_SPACE = re.compile("[ \t\r\n]+")
_LONGEST_FIELD = 1000
_SHORTEST_WRAPPED_LINE = 40
# Noncharacters, which keep their places while the text around them is converted and tidied.
_MARK, _JOIN, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\xad\ud800-\udfff\ufdd0-\ufdef\ufeff]")
_LINE_END = re.compile("[\r\v\f\u2028\u2029]")
_SPACING = re.compile(f"[ \t\n{_MARK}{_JOIN}]{{2,}}|{_JOIN}")
_ACCOUNT = re.compile(
    r"(?:(?:microsoft|windows|office) )*(?:user|admin(?:istrator)?|owner|pc|dell|hp"
    r"|unknown|(?:unknown )?author|lenovo|acer|asus|apple|python-docx|微软用户|用户|未知)\W*\d*",
    re.IGNORECASE,
)


class Kind(Enum):
    """Of a paragraph."""

    TEXT = auto()
    ITEM = auto()
    """A table's cell, say, which never runs on into the next."""
    HEADING = auto()
    TITLE = auto()


class _Rank(Enum):
    PAGE = auto()
    CHAPTER = auto()
    """Among numbered pages it is not cited."""
    SECTION = auto()
    """It ends the numbered pages before it."""


class _Paragraph(NamedTuple):
    kind: Kind
    runs: list[Run]


@dataclass(slots=True)
class _Flow:
    paragraphs: list[_Paragraph] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    boxes: list[_Paragraph] = field(default_factory=list)
    """They wait for the end of the paragraph that they are anchored in."""


class Composer:
    def __init__(self) -> None:
        self.title = ""
        self.date = ""
        """As written."""
        self.omissions: list[str] = []
        self._fields: dict[str, dict[str, None]] = {}
        self._flows = [_Flow()]
        self._notes: list[_Paragraph] = []
        self._marks: list[tuple[_Rank, str]] = []
        self._length = 0

    def describe(self, name: str, value: str | None) -> None:
        """Add a value to one of the document's fields."""
        value = _one_line(value or "")
        if value and not (name == "author" and _ACCOUNT.fullmatch(value)):
            self._fields.setdefault(name, {})[value] = None

    def write(self, text: str | None, font: str = "") -> None:
        if text:
            self._length += len(text)
            if self._length > MOST_CHARACTERS:
                raise Unreadable(f"it has more than {MOST_CHARACTERS:,} characters")
            self._flows[-1].runs.append(Run(font, _NOT_TEXT.sub("", text)))

    def join(self) -> None:
        """The white space on both sides of this point is not part of the text."""
        self._flows[-1].runs.append(Run("", _JOIN))

    def end_paragraph(self, kind: Kind = Kind.TEXT) -> None:
        flow = self._flows[-1]
        if flow.runs:
            flow.paragraphs.append(_Paragraph(kind, flow.runs))
        flow.paragraphs += flow.boxes
        flow.runs, flow.boxes = [], []

    def page(self, label: str) -> None:
        self._mark(_Rank.PAGE, label)

    def chapter(self, label: str) -> None:
        """Where a document names its chapters so, its headings are not places."""
        self._mark(_Rank.CHAPTER, label)

    def section(self, label: str) -> None:
        self._mark(_Rank.SECTION, label)

    def _mark(self, rank: _Rank, label: str) -> None:
        if len(self._flows) == 1:
            self._marks.append((rank, _one_line(label)))
            self._flows[0].runs.append(Run("", _MARK))

    def open_aside(self) -> None:
        """What follows is a note or a text box, which must not cut the sentence that it is in."""
        self._flows.append(_Flow())

    def close_aside(self, *, is_note: bool) -> None:
        self.end_paragraph()
        paragraphs = [_Paragraph(Kind.ITEM, runs) for _, runs in self._flows.pop().paragraphs]
        (self._notes if is_note else self._flows[-1].boxes).extend(paragraphs)

    @contextmanager
    def aside(self, *, is_note: bool) -> Iterator[None]:
        self.open_aside()
        yield
        self.close_aside(is_note=is_note)

    def finish(self, encoding: str, tables: Tables | None) -> Extracted:
        self.end_paragraph()
        if self._notes:
            self.section("Notes")
            self.end_paragraph()
        paragraphs = self._flows[0].paragraphs + self._notes
        runs = (run for paragraph in paragraphs for run in paragraph.runs)
        fonts = FontConverter(runs, tables.fonts if tables else {})
        written = [_one_line(self.title), *(_paragraph_text(p.runs, fonts) for p in paragraphs)]
        converted, legacy = convert_legacy(f"\n{_END}\n".join(written), tables)
        stated, *texts = converted.split(f"\n{_END}\n")
        kinds = [paragraph.kind for paragraph in paragraphs]
        text, places, headings = self._lay_out(kinds, texts)
        date = find_date(self.date[:100])
        document = Extracted(
            title=_title(stated, headings, text)[:LONGEST_TITLE],
            text=text,
            date=date.isoformat() if date else None,
            language=detect_language(text),
            fields={name: "; ".join(each)[:_LONGEST_FIELD] for name, each in self._fields.items()},
            places=places,
            omissions=tuple(self.omissions),
            encoding=f"{encoding}+{legacy}" if legacy else encoding,
            unreadable=unreadable_reason(text),
        )
        fonts.annotate(document)
        return document

    def _lay_out(
        self, kinds: list[Kind], texts: list[str]
    ) -> tuple[str, tuple[Place, ...], list[str]]:
        """The text, its places, and the headings that could be its title, best first."""
        pieces: list[str] = []
        found: list[tuple[int, _Rank, str]] = []
        headings: dict[Kind, list[str]] = {Kind.TITLE: [], Kind.HEADING: []}
        marks, length, runs_on = iter(self._marks), 0, False
        names_chapters = any(rank is _Rank.CHAPTER for rank, _ in self._marks)
        waiting: list[tuple[_Rank, str]] = []
        for kind, marked in zip(kinds, texts, strict=True):
            if not (text := marked.replace(_MARK, "")).strip():
                waiting += [next(marks) for _ in range(marked.count(_MARK))]
                continue
            if pieces:
                pieces.append("\n" if runs_on and kind is Kind.TEXT else "\n\n")
                length += len(pieces[-1])
            found += [(length, *mark) for mark in waiting]
            waiting = []
            if kind in headings and (label := _label(text)):
                headings[kind].append(label)
                if kind is Kind.HEADING and not names_chapters:
                    found.append((length, _Rank.CHAPTER, label))
            *marked_pieces, last = marked.split(_MARK)
            for piece in marked_pieces:
                length += len(piece)
                found.append((length, *next(marks)))
            length += len(last)
            pieces.append(text)
            # Typists who copy a book end a paragraph wherever its line or page ends.
            is_long = len(text) >= _SHORTEST_WRAPPED_LINE
            runs_on = kind is Kind.TEXT and is_long and text[-1] in TSHEGS
        places = _places(found, length)
        return "".join(pieces), places, headings[Kind.TITLE] + headings[Kind.HEADING]


def _one_line(text: str) -> str:
    return " ".join(_NOT_TEXT.sub("", text).split())


def _paragraph_text(runs: list[Run], fonts: FontConverter) -> str:
    joined = (
        Run(font, "".join(t for _, t in same)) for font, same in groupby(runs, lambda r: r[0])
    )
    text = _LINE_END.sub("\n", join_gaps("".join(map(fonts.convert, joined))))

    def tidy(spacing: re.Match[str]) -> str:
        found = spacing[0]
        is_idle = _JOIN in found or spacing.start() == 0 or spacing.end() == len(text)
        space = "" if is_idle else next((space for space in "\n\t " if space in found), "")
        return space + _MARK * found.count(_MARK)

    return _SPACING.sub(tidy, text).strip()


def _label(heading: str) -> str:
    """Whole paragraphs are sometimes styled as headings."""
    label = " ".join(heading.split())
    if len(label) > LONGEST_TITLE_LINE:
        is_tibetan = detect_language(label) != "other"
        cut = label[:LONGEST_TITLE_LINE].rsplit(maxsplit=1)[0] + "…"
        label = opening_titles(label).tibetan or incipit(label) if is_tibetan else cut
    return "" if label == GAP else label


def _places(found: list[tuple[int, _Rank, str]], length: int) -> tuple[Place, ...]:
    labels: dict[int, str] = {}
    among_pages = False
    for offset, rank, label in found:
        if rank is _Rank.SECTION and not labels:
            continue
        if rank is not _Rank.CHAPTER:
            among_pages = rank is _Rank.PAGE
        if offset < length and label and not (rank is _Rank.CHAPTER and among_pages):
            labels[offset] = label[:LONGEST_TITLE_LINE]
    return tuple(Place(*place) for place in labels.items())


def _title(stated: str, headings: list[str], text: str) -> str:
    if title := next(filter(is_title, [stated, *headings]), ""):
        return title
    line = first_line_title(text)
    return "" if GAP in line or line.endswith((".", "。")) else line
