"""A query's parts as phrases. The index decides whether Latin text is Wylie or plain words."""

from itertools import groupby
from typing import NamedTuple

from tshol.index.offsets import Span
from tshol.search.core.index_view import IndexView, Words
from tshol.search.query.ast import Branch, Leaf, Node, PatternLeaf, join, leaves, patterns
from tshol.search.query.parser import Part
from tshol.search.rewrite.transliteration import wylie_readings
from tshol.text.grammar.particles import LIGHT_WORDS
from tshol.text.romanization.wylie import strict_conversions
from tshol.text.tokens import BREAK, is_syllable, spell, tokenize
from tshol.text.tokens import clauses as words_by_clause


class _Clause(NamedTuple):
    words: Words
    source: Span | None = None
    typed: str = ""


def _clauses(text: str, offset: int) -> list[_Clause]:
    runs = (
        list(tokens)
        for is_break, tokens in groupby(tokenize(text), lambda token: token.word == BREAK)
        if not is_break
    )
    return [
        _Clause(
            tuple([token.word for token in run]),
            (offset + run[0].start, offset + run[-1].end),
            text[run[0].start : run[-1].end],
        )
        for run in runs
    ]


def _node(clauses: list[_Clause], part: Part, index: IndexView) -> Node:
    """Unquoted, each clause is a term. Quoted, they are one phrase with its clause ends."""
    if part.quoted and len(clauses) > 1:
        whole = tuple(word for clause in clauses for word in (BREAK, *clause.words))[1:]
        clauses = [_Clause(whole, (part.start, part.start + len(part.text)), part.text)]
    return join(
        [
            Leaf(
                words,
                index.exact_forms(words, literal=part.quoted),
                part.quoted,
                part.title_only,
                source,
                typed=typed,
            )
            for words, source, typed in clauses
        ],
        every=True,
    )


def _may_occur(node: Node) -> bool:
    return all(leaf.forms for leaf in leaves(node))


def _as_wylie(text: str, part: Part, index: IndexView) -> Node | None:
    """The likeliest reading as Wylie that may have hits, else the first of all."""
    whole = (part.start, part.start + len(text)) if text == part.text else None
    strict = wylie_readings(text, index.syllables)
    readings = strict
    if not strict and " " in text:
        # "rak ta" is Wylie and "hot dog" is not, which only the index can tell.
        readings = [*map(words_by_clause, strict_conversions(text, index.syllables, clipped=True))]
    nodes = [
        _node([_Clause(words, None if reading[1:] else whole) for words in reading], part, index)
        for reading in readings
        if any(is_syllable(word) for words in reading for word in words)
    ]
    possible = [node for node in nodes if _may_occur(node)]
    if len(possible) > 1 and any(len(leaf.words) > 2 for leaf in leaves(possible[0])):
        # Only the engine can tell which of them occurs, and two almost never do.
        return Branch(possible, every=False)
    if len(possible) > 1 and text.isupper() and "TS" in text:
        return Branch(possible, every=False)  # ཙ in Wylie, and ཚ in ACIP
    return next(iter(possible or (nodes if strict else ())), None)


def _numbers_apart(wylie: Node, part: Part, index: IndexView) -> Node:
    """The space in "lha sa 2008" is a tsheg only if pages have those words side by side."""
    if not isinstance(wylie, Leaf) or part.quoted or not any(map(str.isdigit, wylie.words)):
        return wylie
    if wylie.forms:
        return wylie
    runs = [tuple(run) for _, run in groupby(wylie.words, str.isdigit)]
    return _node([_Clause(run, typed=spell(run)) for run in runs], part, index)


def _latin_readings(
    text: str, part: Part, index: IndexView, beside_latin: bool = False
) -> list[Node]:
    # In "human rights in Tibet", "in" is English.
    english = beside_latin and LIGHT_WORDS.issuperset(text.lower().split())
    wylie = None if english else _as_wylie(text, part, index)
    wylie = wylie and _numbers_apart(wylie, part, index)
    # Short Wylie syllables are words all over the Latin-script web, so where the text is
    # Tibetan that the index holds, its Latin reading has to be a phrase as well.
    as_phrase = part.quoted or (wylie is not None and _may_occur(wylie))
    terms = [text] if as_phrase else text.split()
    clauses = [clause._replace(source=None) for term in terms for clause in _clauses(term, 0)]
    plain = [_node(clauses, part, index)] if clauses else []
    return [wylie, *plain] if wylie else plain


def read(part: Part, index: IndexView) -> Node | None:
    """None if the part holds no word."""
    if not part.latin:
        clauses = _clauses(part.text, part.start)
        return _node(clauses, part, index) if clauses else None
    readings = _latin_readings(part.text, part, index)
    if len(readings) == 1 and not part.quoted:
        # Wylie beside other words, as in "bka' 'gyur catalogue".
        runs = groupby(part.text.split(), lambda word: bool(wylie_readings(word, index.syllables)))
        texts = [" ".join(run) for _, run in runs]
        if len(texts) > 1:
            each = (_latin_readings(text, part, index, beside_latin=True) for text in texts)
            readings = [join([join(found, every=False) for found in each if found], every=True)]
    if not readings:
        return None
    return Branch(readings, every=False, latin="" if part.quoted else part.text)


def chosen_leaves(node: Node) -> list[Leaf]:
    """The phrases as they are searched: of a choice, those that the index may hold.

    Patterns are left out, as nothing is made of their words.
    """
    if isinstance(node, Leaf):
        return [] if isinstance(node, PatternLeaf) else [node]
    parts = [found for part in node.parts if (found := chosen_leaves(part))]
    if not node.every and any(not is_syllable(leaf.words[0]) for part in parts for leaf in part):
        parts = [part for part in parts if all(leaf.forms for leaf in part)] or parts[:1]
    return [leaf for part in parts for leaf in part]


def searched_as(node: Node) -> list[str]:
    """Tibetan in its normal form. Other normal forms are keys, and 什么 would show as 什幺."""
    phrases = (
        leaf.typed.lower()
        if leaf.typed and not any(map(is_syllable, leaf.words))
        else spell(leaf.words)
        for leaf in chosen_leaves(node)
    )
    return list(dict.fromkeys((*(leaf.typed for leaf in patterns(node)), *phrases)))
