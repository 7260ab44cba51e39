"""The help's examples, made from the collection at hand so that they find something."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tshol.errors import QueryError, TsholError
from tshol.search.core.results import Hit, Mode
from tshol.search.searcher import Searcher
from tshol.text.grammar.particles import is_light
from tshol.text.romanization.wylie import to_wylie
from tshol.text.tokens import clauses, is_syllable, spell, words
from tshol.web.context import Context
from tshol.web.typesetting import readable_host

_PAGES_READ = 30
_PASSAGE = range(9, 25)
# Model-written: in Tibetan, as it sounds, in Chinese and in English.
_SUBJECTS = (
    ("ལྷ་ས", "Lhasa", "拉萨", "Lhasa"),
    ("སངས་རྒྱས", "sangye", "佛陀", "Buddha"),
    ("དགོན་པ", "gonpa", "寺院", "monastery"),
    ("སློབ་གྲྭ", "lobdra", "学校", "school"),
    ("བཀྲ་ཤིས", "tashi", "吉祥", "auspicious"),
)
_WORKS = {"Toh 21": "Heart Sutra", "Toh 16": "Diamond Sutra", "Toh 113": "Lotus Sutra"}
_IN_EVERY_WORK = "ཕྱག་འཚལ"


class Example(NamedTuple):
    query: str
    has_hits: bool = False


def has_hits(searcher: Searcher, query: str, mode: Mode) -> bool:
    with suppress(QueryError):
        return searcher.search(query, limit=0, mode=mode).total > 0
    return False


def _phrases(hit: Hit) -> Iterator[tuple[str, ...]]:
    """Runs of five syllables that start and end with what may be a word."""
    for clause in clauses(hit.snippet):
        for run in (clause[at : at + 5] for at in range(len(clause) - 4)):
            if all(map(is_syllable, run)) and not any(map(is_light, (run[0], run[1], run[3]))):
                yield run


def _by_terms(term: str, phrase: tuple[str, ...]) -> dict[str, list[str]]:
    """`phrase` stands on a page that has the term."""
    first, second = spell(phrase[:2]), spell(phrase[3:])
    others = [each for each in (*(row[0] for row in _SUBJECTS), first, second) if each != term]
    return {
        "tibetan": [term],
        "both": [f"{term} {other}" for other in others],
        "quoted": [f'"{spell(phrase)}"'],
        "either": [f"{term} OR {other}" for other in others],
        "without": [f"{term} -{other}" for other in others],
        "narrowed": [f"{term} +{other}" for other in others],
        "near": [f"{first} NEAR/5 {second}"],
        "any_syllable": [f"{first}་*་{second}"],
        "any_ending": [f"{phrase[0]}་{phrase[1][:2]}*"],
        "wylie": [to_wylie(term)],
        "wylie_and": [to_wylie(f"{term} AND {other}") for other in others],
        "wylie_shad": [f"{to_wylie(term)}/ {to_wylie(other)}" for other in others],
    }


def _by_filters(term: str, hits: list[Hit]) -> dict[str, list[str]]:
    year = next((int(hit.date[:4]) for hit in hits if hit.date), 2015)
    site = next((readable_host(hit.site) for hit in hits if hit.site), "example.org")
    authors = (hit.fields["author"].partition(";")[0] for hit in hits if "author" in hit.fields)
    titles = (spell(run[:2]) for hit in hits[:3] for run in clauses(hit.title)[:1])
    return {
        "title": [f"title:{each}" for each in (term, *titles)],
        "author": [f'author:"{spell(words(name)[:4])}"' for name in islice(authors, 1)]
        or ["author:Tsongkhapa"],
        "site": [f"{term} site:{site}"],
        "after": [f"{term} after:{year:04}-01-01"],
        "before": [f"{term} before:{year + 1:04}-01-01"],
        "year": [f"{term} year:{year:04}"],
        "years": [f"{term} year:{year - 1:04}-{year:04}"],
        "language": [f"{term} lang:{hits[0].language if hits else 'dz'}"],
    }


def _sample(searcher: Searcher) -> tuple[str, list[Hit]]:
    """A term that the collection has, a familiar one if may be, and some of its pages."""
    for term, *_ in _SUBJECTS:
        if hits := searcher.search(term, mode="exact", limit=_PAGES_READ).hits:
            return term, hits
    hits = searcher.search("lang:bo lang:dz", limit=_PAGES_READ).hits
    for phrase in (phrase for hit in hits for phrase in _phrases(hit)):
        return spell(phrase[:2]), searcher.search(spell(phrase[:2]), mode="exact").hits
    return _SUBJECTS[0][0], []


def _of_works(searcher: Searcher | None) -> dict[str, Example]:
    def is_held(work: str) -> bool:
        with suppress(QueryError):
            found = searcher and searcher.search(f"{work} {_IN_EVERY_WORK}", limit=0, mode="exact")
            return bool(found and found.within and found.total)
        return False

    hits = searcher.search(_IN_EVERY_WORK, mode="exact", limit=_PAGES_READ).hits if searcher else []
    numbers = (*_WORKS, *(hit.fields["work"] for hit in hits if "work" in hit.fields))
    number, name = next(filter(is_held, numbers), ""), next(filter(is_held, _WORKS.values()), "")
    return {
        "work_number": Example(number or "Toh 21", bool(number)),
        "work_name": Example(name or _WORKS["Toh 21"], bool(name)),
        "within_work": Example(f"{number or 'Toh 21'} {_IN_EVERY_WORK}", bool(number)),
    }


def _examples(searcher: Searcher | None) -> dict[str, Example]:
    def first_found(queries: list[str], mode: Mode) -> Example:
        found = (query for query in queries if searcher and has_hits(searcher, query, mode))
        return next((Example(query, True) for query in found), Example(queries[0]))

    term, hits = _sample(searcher) if searcher else (_SUBJECTS[0][0], [])
    phrases = (phrase for hit in hits for phrase in _phrases(hit))
    exact = _by_terms(term, next(phrases, words("ཤེས་རབ་དང་སྙིང་རྗེ"))) | _by_filters(term, hits)
    whole = (clause for hit in hits for clause in clauses(hit.snippet)[1:-1])
    passage = next((spell(clause) for clause in whole if len(clause) in _PASSAGE), "")
    return {
        **{name: first_found(queries, "exact") for name, queries in exact.items()},
        "sound": first_found([row[1] for row in (*_SUBJECTS[1:], _SUBJECTS[0])], "auto"),
        "chinese": first_found([row[2] for row in _SUBJECTS], "auto"),
        "english": first_found([row[3] for row in (*_SUBJECTS[1:], _SUBJECTS[0])], "auto"),
        "passage": Example(passage or "སེམས་ཅན་ཐམས་ཅད་བདེ་བ་དང་ལྡན", bool(passage)),
        **_of_works(searcher),
    }


def examples(context: Context) -> dict[str, Example]:
    """Not kept between requests: they quote pages, which may be erased at any time."""
    try:
        return _examples(context.searcher)
    except TsholError:  # The help is wanted most when searching fails.
        return _examples(None)
