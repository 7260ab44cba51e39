"""Completing a query from the vocabulary, from titles and from frequent phrases.

All are read from the generation as the reader types. So there is no list to keep in step
with changed and removed pages, and nothing is learnt from queries.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from tshol.errors import QueryError
from tshol.index.plan import Combined, Constant
from tshol.index.session import Session
from tshol.index.terms import to_stream, to_word
from tshol.search.core.index_view import IndexView, Words, any_of, phrase_plan
from tshol.search.query.parser import Part, parse
from tshol.search.rewrite import synonyms
from tshol.search.rewrite.transliteration import wylie_readings
from tshol.text.grammar.particles import is_light
from tshol.text.tokens import BREAK, clauses, is_syllable, spell

_LONGEST_PREFIX = 12
_SYLLABLES_TRIED = 400
_ENDINGS = 3
_PAGES_READ = 30
_PLACES_IN_A_PAGE = 12
_WORDS_ADDED = 3
_TITLES = 3
_TITLES_FIRST = 1000.0
"""Above any score, so that the pages read include those with the phrase in their title."""
_LONGEST_TITLE = 120
_WYLIE_ENDINGS = ("u", "yu", "ru")
_FINISHED = ("་", "༌", "།", " ")


def _endings(phrase: Words, finished: bool, index: IndexView) -> list[Words]:
    """The phrase with the commonest syllables that its last one may be the start of."""
    options = [phrase[-1]]
    if not finished and is_syllable(phrase[-1]):
        rows = index.table("syllables").starting_with(phrase[-1], _SYLLABLES_TRIED)
        options = [syllable for syllable, _ in rows]
    pages = index.frequencies([(*phrase[-2:-1], option) for option in options])
    # What has been typed goes first if it is a syllable that occurs there.
    ranked = sorted(zip(options, pages, strict=True), key=lambda o: (o[0] != phrase[-1], -o[1]))
    return [(*phrase[:-1], option) for option, count in ranked[:_ENDINGS] if count]


def _continuations(stream: str, phrase: Words) -> set[Words]:
    needle = to_stream(phrase)
    found = set()
    for rest in stream.split(needle, _PLACES_IN_A_PAGE)[1:]:
        terms = rest[: 64 * _WORDS_ADDED].split(" ", _WORDS_ADDED)[:-1]
        longer = phrase
        found.add(longer)
        for word in map(to_word, terms):
            if word == BREAK:
                break
            longer = (*longer, word)
            if not is_light(word):
                found.add(longer)
    return found


def _from_pages(
    phrases: list[Words], typed: Words, index: IndexView
) -> tuple[list[str], list[str]]:
    """Frequent phrases, and titles."""
    in_title = any_of([phrase_plan(phrase, title=True) for phrase in phrases])
    anywhere = any_of([phrase_plan(phrase) for phrase in phrases])
    session = Session(index.reader)
    pages = session.top(
        Combined((anywhere,), (Constant(in_title, _TITLES_FIRST),)), _PAGES_READ
    ).pages
    counts: Counter[Words] = Counter()
    titles = []
    for record in session.records(pages):
        metadata = record.metadata
        body = " " if metadata.nosnippet else record.stream
        for phrase in phrases:
            counts.update(_continuations(f"{metadata.title_stream}{BREAK}{body}", phrase))
            if to_stream(phrase) in metadata.title_stream and len(metadata.title) <= _LONGEST_TITLE:
                titles.append(
                    (not metadata.title_stream.startswith(to_stream(phrase)), metadata.title)
                )
    del counts[typed]
    # A phrase that nearly always goes on in one way is offered only in its longer form.
    cut_short = {
        phrase[:end]
        for phrase, count in counts.items()
        for end in range(len(typed), len(phrase))
        if count > 1 and count >= 0.8 * counts[phrase[:end]]
    }
    least = 2 if len(pages) > _TITLES else 1
    frequent = sorted(counts, key=lambda phrase: (-counts[phrase], len(phrase), phrase))
    return (
        [spell(p) for p in frequent if p not in cut_short and counts[p] >= least],
        [title for _, title in sorted(titles, key=lambda title: title[0])[:_TITLES]],
    )


def _readings(part: Part, index: IndexView) -> Iterator[Words]:
    if part.latin:
        best = wylie_readings(part.text, index.syllables)[:1]
        yield from (reading[0] for reading in best if len(reading) == 1)
        # Until its vowel is typed, a syllable is read with any, which is then taken off.
        for ending in () if best else _WYLIE_ENDINGS:
            for (*before, last), *more in wylie_readings(part.text + ending, index.syllables)[:1]:
                if not more:
                    yield (*before, last[: -len(ending)] or last)
    if len(typed := clauses(part.text)) == 1:
        yield typed[0]


def _complete_part(part: Part, finished: bool, index: IndexView, limit: int) -> Iterator[str]:
    names = synonyms.completions(part.text, index, limit)
    frequent: list[str] = []
    titles: list[str] = []
    for typed in _readings(part, index):
        if len(typed) <= _LONGEST_PREFIX and (phrases := _endings(typed, finished, index)):
            frequent, titles = _from_pages(phrases, typed, index)
            break
    first = max(1, limit // 3)
    room = max(0, limit - len(names[:first]) - len(titles))
    return chain(names[:first], frequent[:room], titles, names[first:], frequent[room:])


def complete(prefix: str, index: IndexView, limit: int) -> list[str]:
    """Completes the last term, and leaves what stands before it."""
    with suppress(QueryError):
        query = parse(prefix, index.syllables)
        part = query.required[-1][-1] if query.required else None
        part = part.near[-1][1] if part and part.near else part
        if part and part.text and not part.wild and part.start + len(part.text) == len(query.text):
            closing = '"' if part.quoted else ""
            endings = _complete_part(part, prefix.endswith(_FINISHED), index, limit)
            whole = {e.rstrip("་། "): query.text[: part.start] + e + closing for e in endings}
            return [text for text in whole.values() if text != query.text][:limit]
    return []
