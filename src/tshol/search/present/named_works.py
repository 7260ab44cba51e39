"""A work's number or name as a query lists it first. Beside other words, it says where to look."""

import re
from collections.abc import Callable, Iterator, Sequence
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
from tshol.search.core.results import Hit, Mode, Why
from tshol.search.interpret.interpretation import Interpretation, interpret
from tshol.search.present.explanation import Explainer, Explanation
from tshol.search.present.hits import build_page, locator_of
from tshol.search.query.editing import without_work
from tshol.search.query.parser import Filter, ParsedQuery, Part, parse
from tshol.search.retrieve.plans import exact_plans
from tshol.text.editions.places import Place, find_place, is_cited_place
from tshol.text.editions.work_names import work_cited, work_number
from tshol.text.editions.works import find_works
from tshol.text.tokens import BREAK, is_syllable, words

if TYPE_CHECKING:
    from tshol.index.word_lists.works import Work

_MOST_PAGES = 20
_LONGEST_NAME = 150
_MOST_WORDS_IN_A_NAME = 8
_HEAD = 1000
_SNIPPET = 160
_OPENING = ("བོད", "སྐད", "དུ")
_HONORIFICS = " འཕགས་པ འཕགས་མ དཔལ བཅོམ་ལྡན་འདས བཅོམ་ལྡན་འདས་མ འཕགས་པ་བཅོམ་ལྡན་འདས་མ"
"""The first is none."""
_STOCK_WORDS = """
ཞེས ཅེས ཤེས བྱ བ བའི ཐེག པ པའི ཆེན པོ པོའི མདོ སྡེ སྡེའི རྒྱུད རྒྱལ དབང གཟུངས ཤིན ཏུ རྒྱས ཀྱི གི གྱི ཚིག ལེའུར བྱས
བསྟན བཅོས རབ བྱེད ཆོས རྣམ གྲངས བརྟག བླ མ བཞུགས སོ
"""
"""What may follow a title. Any other word, such as འགྲེལ, makes it another work's."""


def _work_named(typed: str) -> "Work | None":
    if not 0 < len(typed) <= _LONGEST_NAME or any(map(is_syllable, typed)):
        return None
    # Not at the top: a query in Tibetan script should not wait for it.
    from tshol.index.word_lists.works import work_named

    return work_named(typed)


def _is_known(name: str) -> bool:
    """Any other words might still be a page's Sanskrit title."""
    return bool((work := _work_named(name)) and (work.titles or work_number(name)))


def _citation(query: ParsedQuery) -> tuple[str, str]:
    """The query as what may be a work's name, and any folio or page that follows it."""
    if any(e[1:] or e[0].quoted or e[0].title_only or e[0].near for e in query.required):
        return "", ""
    typed = " ".join(either[0].text for either in query.required)
    if len(typed) <= _LONGEST_NAME and re.search(r"\d", typed):
        for gap in re.finditer(r"[\s,:]+", typed):
            name, place = typed[: gap.start()], typed[gap.end() :]
            if is_cited_place(place) and _is_known(name):
                return name, place
    return typed, ""


def _tagged(work: "Work") -> Plan:
    return Constant(any_of([Term("tags", tag("work", key)) for key in work.keys]))


def _names(query: ParsedQuery) -> Iterator[tuple[str, Part]]:
    """What may name a work: its first words, the most first; or a number as its last words."""
    first, last = query.required[0], query.required[-1]
    if _is_plain(first):
        ends = [word.end() for word in re.finditer(r"\S+", first[0].text[:_LONGEST_NAME])]
        yield from ((first[0].text[:end], first[0]) for end in ends[:_MOST_WORDS_IN_A_NAME][::-1])
    if _is_plain(last) and last[0].text[-1:].isdigit():
        text = last[0].text[-_LONGEST_NAME:]
        tails = (text[word.start() :] for word in re.finditer(r"\S+", text))
        yield from ((tail, last[0]) for tail in tails if work_cited(tail) and work_number(tail))


def _is_plain(either: list[Part]) -> bool:
    part, *others = either
    return not (others or part.quoted or part.title_only or any(map(is_syllable, part.text)))


def _exact(query: ParsedQuery, index: IndexView, session: Session) -> Plan:
    return exact_plans(interpret(query, index, session), index).exact or Combined()


def within_work(query: ParsedQuery, index: IndexView, session: Session) -> ParsedQuery:
    """With a filter in place of the words that name a work, if pages have its number.

    Words beside a name may only be about the work, so they must have an exact hit in it.
    """
    if not (query.required and (query.required[1:] or " " in query.required[0][0].text)):
        return query
    name, part = next((pair for pair in _names(query) if _is_known(pair[0])), ("", None))
    if not (part and (work := _work_named(name))) or _citation(query)[1]:
        return query
    is_tohoku = name[0] in "Tt" and bool(work_number(name))
    is_number = is_tohoku or (work_number(name) and part.text.startswith(name))
    try:
        rest = parse(without_work(query, name), index.syllables)
        if not rest.required:
            return query
        exact = _exact(rest, index, session)
    except QueryError:
        return query
    if session.count(Combined((_tagged(work), *([] if is_number else [exact])))):
        rest.within = name
        rest.filters.append(Filter("work", name, False, part.span, name, _tagged(work)))
        return rest
    if is_tohoku and not session.count(_exact(query, index, session)):
        raise QueryError(
            f"No page here is marked as {name.rstrip(',:.')}, so that work cannot be searched "
            "alone. Leave the number out, or put it in quotes to search for it as text."
        )
    return query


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


def _open_at(hit: Hit, text: str, offset: int, locator: str | None) -> None:
    opening = text[offset : offset + _SNIPPET]
    hit.snippet, hit.highlights = opening[: opening.rfind("་") + 1] or opening, []
    hit.locator, hit.offset = locator, offset if locator else None


class NamedWork:
    """For one query. Its pages are those of the whole collection, whatever the filters."""

    def __init__(self, query: ParsedQuery, index: IndexView, session: Session) -> None:
        self._name, self._place = _citation(query)
        self._work, self._index, self._session = _work_named(self._name), index, session
        self.titles = [words(title) for title in self._work.titles] if self._work else []

    def mode_for_words(self, mode: Mode) -> Mode:
        """Pages that merely have a citation's digits are scraps. Derge 2015 may be no citation."""
        is_number = self._work and work_number(self._name)
        is_citation = self._place or (is_number and (work_cited(self._name) or self.tagged()))
        return "exact" if mode == "auto" and is_citation else mode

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
        if self._place:  # Of a work in several volumes, those that have the folio.
            records = zip(found, self._session.records(found), strict=True)
            found = [page for page, record in records if self._place_in(record)] or found
        return sorted({page.id: page for page in found}.values(), key=lambda page: page.id)

    def _place_in(self, record: Record) -> Place | None:
        """A page that forbids snippets has none."""
        return find_place(build_page(record, None).places, self._place)

    def open_at_place(self, hits: Sequence[Hit], records: Sequence[Record]) -> list[str]:
        """Moves its hits to the query's folio or page. Gives that back if the work lacks it."""
        if not self._place:
            self._open_at_marker(hits, records)
            return []
        places = {r.metadata.id: self._place_in(r) for r in self._session.records(self.pages())}
        for hit, record in zip(hits, records, strict=True):
            if place := places.get(record.metadata.id):
                _open_at(hit, record.text(), place.offset, place.label)
        return [] if any(places.values()) else [self._place]

    def _open_at_marker(self, hits: Sequence[Hit], records: Sequence[Record]) -> None:
        """On a page with several works, another may mention this one's title."""
        keys, tagged = self._work.keys if self._work else [], {page.id for page in self.tagged()}
        for hit, record in zip(hits, records, strict=True):
            if record.metadata.id in tagged and hit.snippet:
                text = record.text()
                start = next((w.start for w in find_works(text) if w.number in keys), None)
                if (
                    start
                    and text.find(hit.snippet, max(start - len(hit.snippet), 0), start + _HEAD) < 0
                ):
                    _open_at(hit, text, start, locator_of(record, start, text))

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
