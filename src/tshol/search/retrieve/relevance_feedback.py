"""Pseudo-relevance feedback: terms from the top pages, to narrow, broaden or find similar."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, pairwise
from math import log
from operator import itemgetter

from tshol.index.stored_fields import Record
from tshol.index.terms import to_stream, to_word
from tshol.search.core.highlighter import Needle
from tshol.search.core.index_view import IndexView, Words
from tshol.text.grammar.fusion import without_fused
from tshol.text.grammar.particles import is_light
from tshol.text.tokens import BREAK, spell

PAGES_READ = 20
_CONTEXT = 300
_CONTEXTS_IN_A_PAGE = 2
_CANDIDATES = 60
_NARROWING_TERMS = 8
_LONGEST_TERM = 6
_BROADENING_TERMS = 6
_SIMILARITY_TERMS = 20
_SIMILARITY_CANDIDATES = 300
_LEAD_COMPARED = 8000
_COMMONEST_SHARE = 0.3
_NEARLY_ALL = 0.8
_NO_WORD = ("", BREAK)


def _pairs(stream: str) -> Iterator[tuple[str, str]]:
    """Without the first and last terms, which a slice of a stream may have cut."""
    return pairwise(stream.split(" ")[1:-1])


def _is_edge(word: str) -> bool:
    """Whether a term is unlikely to start or end with it."""
    return is_light(word) or word.isdigit() or without_fused(word) != word


@lru_cache(maxsize=1 << 11)
def _as_part(term: str) -> tuple[str, bool, bool]:
    """Its word, and whether that could be the first of a word's pair, and the second."""
    word = to_word(term)
    second = not (term == BREAK or is_light(word) or word.isdigit())
    return word, second and not _is_edge(word), second


def _meaningful(counts: Counter[tuple[str, str]], limit: int, least: int) -> dict[Words, int]:
    """The commonest pairs that could be words."""
    found: dict[Words, int] = {}
    often = compress(counts.items(), map(least.__le__, counts.values()))
    for (one, other), count in sorted(often, key=itemgetter(1), reverse=True):
        if (first := _as_part(one))[1] and (second := _as_part(other))[2]:
            found[first[0], second[0]] = count
            if len(found) == limit:
                break
    return found


def _contexts(records: Sequence[Record], needles: Sequence[Needle]) -> list[str]:
    """For each page, what stands around its matches, with the matches themselves left out."""
    contexts = []
    for record in records:
        stream = f"{record.metadata.title_stream}{BREAK}{record.stream}"
        places = [at for needle in needles if (at := stream.find(needle.stream)) >= 0]
        around = [stream[max(0, at - _CONTEXT) : at + _CONTEXT] for at in places]
        context = f" {BREAK} ".join(around[:_CONTEXTS_IN_A_PAGE])
        for needle in needles:
            context = context.replace(needle.stream, f" {BREAK} ")
        contexts.append(context)
    return contexts


def _significant_pairs(
    records: Sequence[Record], needles: Sequence[Needle], total: int, index: IndexView
) -> tuple[list[Words], list[str]]:
    """Pairs far commoner beside the matches than elsewhere, best first; and the contexts."""
    contexts = _contexts(records, needles)
    counts = Counter(chain.from_iterable(map(dict.fromkeys, map(_pairs, contexts))))
    candidates = _meaningful(counts, _CANDIDATES, least=min(2, len(contexts)))
    scored = [
        (count * log(count / len(contexts) * index.size / everywhere), pair)
        for (pair, count), everywhere in zip(
            candidates.items(), index.frequencies(list(candidates)), strict=True
        )
        if everywhere > (total if total < PAGES_READ // 2 else 1)
    ]
    return [pair for score, pair in sorted(scored, reverse=True) if score > 0], contexts


def _usual(terms: list[str]) -> str:
    """The term that nearly all of them are, if there is one."""
    middle = sorted(terms)[len(terms) // 2] if terms else ""
    return middle if terms.count(middle) >= _NEARLY_ALL * len(terms) else ""


def _extended(pair: Words, text: str) -> Words | None:
    """The pair, with the words that nearly always stand on each side of it in this stream."""
    phrase, stream = pair, to_stream(pair)
    for _ in range(4):
        parts = text.split(stream)
        before = _usual([part[part.rfind(" ") + 1 :] for part in parts[:-1]])
        after = _usual([part[: part.find(" ")] for part in parts[1:]])
        left, right = [before] * (before not in _NO_WORD), [after] * (after not in _NO_WORD)
        if not left and not right:
            break
        phrase = (*map(to_word, left), *phrase, *map(to_word, right))
        stream = " ".join(["", *left, stream.strip(" "), *right, ""])
    else:
        return None  # It goes on too long to be a term.
    # A syllable that opens a clause is not a particle: བར་སྐོར is a name.
    while _is_edge(phrase[0]) and before != BREAK:
        phrase = phrase[1:]
    while is_light(phrase[-1]) or phrase[-1].isdigit():
        phrase = phrase[:-1]
    return (*phrase[:-1], without_fused(phrase[-1]))


def narrowing_terms(
    records: Sequence[Record], needles: Sequence[Needle], total: int, index: IndexView
) -> list[str]:
    """From the best few of `total` pages."""
    pairs, contexts = _significant_pairs(records, needles, total, index)
    # A term that shares a syllable with the query, or with another, is a piece of it.
    used = {to_word(term) for needle in needles for term in needle.stream.split()}
    terms: list[str] = []
    text = f" {BREAK} ".join(contexts)
    for pair in pairs:
        if len(terms) < _NARROWING_TERMS and used.isdisjoint(pair):
            term = _extended(pair, text)
            used.update(pair, term or ())
            if term and len(term) <= _LONGEST_TERM:
                terms.append(spell(term))
    return list(dict.fromkeys(terms))


def broadening_pairs(
    records: Sequence[Record], needles: Sequence[Needle], total: int, index: IndexView
) -> list[Words]:
    return _significant_pairs(records, needles, total, index)[0][:_BROADENING_TERMS]


def characteristic_pairs(record: Record, index: IndexView) -> list[Words]:
    title = list(_pairs(record.metadata.title_stream))
    counts = Counter(chain(title, title, _pairs(record.stream[:_LEAD_COMPARED])))
    candidates = _meaningful(counts, _SIMILARITY_CANDIDATES, least=1)
    commonest = max(PAGES_READ, _COMMONEST_SHARE * index.size)
    scored = [
        ((1 + log(count)) * index.rarity(pages), pair)
        for (pair, count), pages in zip(
            candidates.items(), index.frequencies(list(candidates)), strict=True
        )
        if 1 < pages <= commonest
    ]
    return [pair for _, pair in sorted(scored, reverse=True)[:_SIMILARITY_TERMS]]
