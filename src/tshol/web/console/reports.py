"""What an action or a job tells the operator. Plain data, which gets its language when shown."""

from collections.abc import Iterable
from typing import Literal, TypedDict

MOST_ADDRESSES = 1000


class Message(TypedDict):
    text: str
    values: dict[str, object]


class Item(TypedDict):
    name: str
    url: str
    """To explain; empty if it has none."""
    notes: list[Message]


class Section(TypedDict):
    heading: Message
    rows: list[Item]
    count: int
    open: bool


class Offer(TypedDict):
    """A button, such as Undo. With a question, it asks first."""

    label: Message
    page: str
    fields: dict[str, str]
    question: Message | None


class Report(TypedDict):
    tone: Literal["done", "warning", "error"]
    lines: list[Message]
    sections: list[Section]
    offers: list[Offer]
    job: str
    """The id of the job that goes on with it, if any."""


def M(text: str, /, **values: object) -> Message:
    """Marks a message for the catalogues. A value named cause… is one of tshol's own sentences."""
    return {"text": text, "values": values}


def cause(sentence: object) -> Message:
    return {"text": "", "values": {"cause": str(sentence)}}


def report(*lines: Message, job: str = "") -> Report:
    return {"tone": "done", "lines": list(lines), "sections": [], "offers": [], "job": job}


def warn(to: Report, line: Message) -> None:
    to["tone"] = "warning"
    to["lines"].append(line)


def add_section(to: Report, heading: Message, rows: list[Item], *, open: bool = True) -> None:
    if rows:
        to["sections"].append({"heading": heading, "rows": rows, "count": len(rows), "open": open})


def add_addresses(to: Report, heading: Message, urls: Iterable[str], *, open: bool = True) -> None:
    if listed := sorted(urls):
        rows = [Item(name="", url=url, notes=[]) for url in listed[:MOST_ADDRESSES]]
        to["sections"].append(Section(heading=heading, rows=rows, count=len(listed), open=open))


def add_causes(to: Report, heading: Message, sentences: Iterable[object]) -> None:
    add_section(to, heading, [Item(name="", url="", notes=[cause(each)]) for each in sentences])


def offer(
    to: Report, label: Message, page: str, question: Message | None = None, **fields: str
) -> None:
    to["offers"].append({"label": label, "page": page, "fields": fields, "question": question})
