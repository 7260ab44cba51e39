"""A work's number or name as a query lists it first. Before other words, it says where to look."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from typing import TYPE_CHECKING

from tshol.errors import QueryError
from tshol.index.engine import Scored
from tshol.index.plan import Combined, Constant, Plan, Term
from tshol.index.session import Session
from tshol.index.stored_fields import Record
from tshol.index.tags import tag
from tshol.index.terms import to_stream, to_word
from tshol.search.core.highlighter import Needle
from tshol.search.core.index_view import IndexView, Words, any_of, phrase_plan
from tshol.search.core.results import Mode, Why
from tshol.search.interpret.interpretation import Interpretation, interpret
from tshol.search.present.explanation import Explainer, Explanation
from tshol.search.query.editing import without_first_words
from tshol.search.query.parser import Filter, ParsedQuery, parse
from tshol.search.retrieve.plans import exact_plans
from tshol.text.editions.work_names import work_number
from tshol.text.tokens import BREAK, is_syllable, words

if TYPE_CHECKING:
    from tshol.index.word_lists.works import Work

_MOST_PAGES = 20
_LONGEST_NAME = 150
_MOST_WORDS_IN_A_NAME = 8
_HEAD = 1000
_OPENING = ("བོད", "སྐད", "དུ")
_HONORIFICS = " འཕགས་པ འཕགས་མ དཔལ བཅོམ་ལྡན་འདས བཅོམ་ལྡན་འདས་མ འཕགས་པ་བཅོམ་ལྡན་འདས་མ"
"""The first is none."""
_STOCK_WORDS = """
ཞེས ཅེས ཤེས བྱ བ བའི ཐེག པ པའི ཆེན པོ པོའི མདོ སྡེ སྡེའི རྒྱུད རྒྱལ དབང གཟུངས ཤིན ཏུ རྒྱས ཀྱི གི གྱི ཚིག ལེའུར བྱས
བསྟན བཅོས རབ བྱེད ཆོས རྣམ གྲངས བརྟག བླ མ བཞུགས སོ
"""
"""What may follow a title. Any other word, such as འགྲེལ, makes it another work's."""


def _work_named(query: ParsedQuery) -> "Work | None":
    if any(either[1:] or either[0].quoted or either[0].title_only for either in query.required):
        return None
    typed = " ".join(either[0].text for either in query.required)
    if not 0 < len(typed) <= _LONGEST_NAME or any(map(is_syllable, typed)):
        return None
    # Not at the top: a query in Tibetan script should not wait for it.
    from tshol.index.word_lists.works import work_named

    return work_named(typed)


def _tagged(work: "Work") -> Plan:
    return Constant(any_of([Term("tags", tag("work", key)) for key in work.keys]))


def within_work(query: ParsedQuery, index: IndexView, session: Session) -> ParsedQuery:
    """With a filter in place of a first term that names a work, if pages have its number.

    Words after a name may only be about the work, so they must have an exact hit in it.
    """
    if not query.required or query.required[0][1:]:
        return query
    first = query.required[0][0]
    if first.quoted or first.title_only or any(map(is_syllable, first.text)):
        return query
    if not (query.required[1:] or " " in first.text):
        return query
    from tshol.index.word_lists.works import work_named

    ends = [word.end() for word in re.finditer(r"\S+", first.text[:_LONGEST_NAME])]
    for name in (first.text[:end] for end in reversed(ends[:_MOST_WORDS_IN_A_NAME])):
        if (work := work_named(name)) and (work.titles or work_number(name)):
            break
    else:
        return query
    try:
        rest = parse(without_first_words(query, name), index.syllables)
        exact = rest.required and exact_plans(interpret(rest, index, session), index).exact
    except QueryError:
        return query
    needed = (_tagged(work), *([] if work_number(name) else [exact or Combined()]))
    if not (rest.required and session.count(Combined(needed))):
        return query
    rest.within = name
    rest.filters.append(Filter("work", name, False, first.span, name, _tagged(work)))
    return rest


def _only_stock_words(stream: str, start: int) -> bool:
    """From here to the clause's end."""
    rest = stream[start : start + _LONGEST_NAME].partition(BREAK)[0]
    return set(_STOCK_WORDS.split()).issuperset(map(to_word, rest.split()))


def _has_formula(record: Record, needle: str) -> bool:
    places = re.finditer(re.escape(needle), record.stream)
    return any(_only_stock_words(record.stream, place.end()) for place in places)


def _is_headed_by(record: Record, needle: str) -> bool:
    heads = (stream[:_HEAD] for stream in (record.metadata.title_stream, record.stream))
    return any(
        head.startswith(needle) and _only_stock_words(head, len(needle))
        for head in (head.removeprefix(f" {BREAK}") for head in heads)
    )


class NamedWork:
    """For one query. Its pages are those of the whole collection, whatever the filters."""

    def __init__(self, query: ParsedQuery, index: IndexView, session: Session) -> None:
        self._work, self._index, self._session = _work_named(query), index, session
        self._is_number = self._work and work_number(" ".join(e[0].text for e in query.required))
        self.titles = [words(title) for title in self._work.titles] if self._work else []

    def mode_for_words(self, mode: Mode) -> Mode:
        """Once a number has led to its work, pages that merely have those digits are scraps."""
        return "exact" if mode == "auto" and self._is_number and self.tagged() else mode

    def tagged(self) -> list[Scored]:
        """The pages whose fields name it. It may be rehearsed."""
        if self._work is None:
            return []
        return self._session.top(_tagged(self._work), _MOST_PAGES).pages

    def pages(self) -> list[Scored]:
        """Those that have its number; or else those that its opening formula or its title marks."""
        found = self.tagged()
        if self.titles and not found:
            found = self._by_title([_OPENING, (*_OPENING, BREAK)], _has_formula)
            found += self._by_title([()], _is_headed_by)
        return sorted({page.id: page for page in found}.values(), key=lambda page: page.id)

    def _by_title(
        self, openings: list[Words], is_the_work: Callable[[Record, str], bool]
    ) -> list[Scored]:
        forms = [
            form
            for opening, honorific, title in product(openings, _HONORIFICS.split(" "), self.titles)
            for form in self._index.exact_forms((*opening, *words(honorific), *title))
        ]
        if not forms:
            return []
        plans = [phrase_plan(form, title=where) for form in forms for where in (False, True)]
        pages = self._session.top(any_of(plans), 2 * _MOST_PAGES, with_records=True).pages
        needles = [to_stream(form) for form in forms]
        return [
            page
            for page, record in zip(pages, self._session.records(pages), strict=True)
            if any(is_the_work(record, needle) for needle in needles)
        ]

    def explainer(self, meaning: Interpretation, pages: Sequence[Scored]) -> Explainer:
        """For all the query's hits. Those among `pages` are shown by the work's title."""
        if not pages:
            return Explainer(meaning)
        forms = [form for title in self.titles for form in self._index.exact_forms(title)]
        return _WorkExplainer(meaning, {page.id for page in pages}, forms)


class _WorkExplainer(Explainer):
    def __init__(self, meaning: Interpretation, ids: set[int], titles: list[Words]) -> None:
        super().__init__(meaning)
        self._ids, self._titles = ids, [Needle(to_stream(title), 0) for title in titles]

    def explain(self, record: Record, *, may_be_whole: bool = True) -> Explanation | None:
        if record.metadata.id not in self._ids:
            return super().explain(record, may_be_whole=may_be_whole)
        if (found := self.whole(record)) and (found.match == "exact" or not self._titles):
            return found
        in_title = any(needle.stream in record.metadata.title_stream for needle in self._titles)
        return Explanation("near", self._titles, in_title, Why.VOCABULARY)
