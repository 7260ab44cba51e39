"""Exact hits and highlights equal those of a scan over the words that pages were made from."""

import random

import pytest

from tests.support.collections import numbers

# Each word with the ways to write it.
SPELLINGS = {
    "ལྷ": ["ལྷ", "ལྷ\u0f37", "ལ\u00adྷ"],
    "ས": ["ས"],
    "སའི": ["སའི", "སའི\u0f72"],
    "སའོ": ["སའོ"],
    "སར": ["སར"],
    "སྐུ": ["སྐུ", "ས\u0f74\u0f90"],
    "ཀཽ": ["ཀཽ", "ཀ\u0f7c\u0f7c"],
    "ཧཱུཾ": ["ཧ\u0f71\u0f74\u0f7e", "ཧ\u0f75\u0f7e", "ཧ\u0f7e\u0f74\u0f71"],
    "བོད": ["བོད"],
    "国": ["国", "國"],
    "书": ["书", "書"],
    "20": ["20", "༢༠", "２０"],
    "qx": ["qx", "QX"],
}
FUSED = {"ས": ("སའི", "སའོ")}
JOINTS = ["་"] * 12 + ["༌", "་ ", "་་་", "་\n", "་\u200b", "་༼", "༽་", " ་"]
CLAUSE_ENDS = ["། ", "། །", "་། །", "༔ ", "༎", "\n\n", "་\n\n", "。", "! ", "།་།་", "\n"]


def is_tibetan(word):
    return "ཀ" <= word[0] <= "ཨ"


def write(rng, length):
    """A text, and its words as (word, start, end, whether a clause ended before it)."""
    text, placed = rng.choice(["", "༄༅། །", " "]), []
    for _ in range(length):
        word = rng.choice(list(SPELLINGS))
        ended = bool(placed) and rng.random() < 0.15
        if placed:
            both_tibetan = is_tibetan(word) and is_tibetan(placed[-1][0])
            spaces = [" "] if both_tibetan == ended else []
            text += rng.choice((CLAUSE_ENDS if ended else JOINTS) + spaces)
        written = rng.choice(SPELLINGS[word])
        placed.append((word, len(text), len(text) + len(written), ended))
        text += written
    return text + rng.choice(["", "།", "་"]), placed


def scan(placed, query, ends, literal):
    """The spans of all matches, overlapping ones merged."""
    last_forms = (query[-1], *(() if literal else FUSED.get(query[-1], ())))
    spans = []
    for at in range(len(placed) - len(query) + 1):
        found, starts, stops, ended = zip(*placed[at : at + len(query)], strict=True)
        if found[:-1] == query[:-1] and found[-1] in last_forms and ended[1:] == ends:
            if spans and starts[0] < spans[-1][1]:
                spans[-1] = (spans[-1][0], stops[-1])
            else:
                spans.append((starts[0], stops[-1]))
    return spans


@pytest.mark.parametrize("seed", [1, 2])
def test_exact_hits_and_highlights(collect, seed):
    rng = random.Random(seed)
    pages = [write(rng, rng.choice([1, 5, 30, 300])) for _ in range(60)]
    searcher = collect(*(text for text, _ in pages))
    for _ in range(120):
        query = tuple(rng.choices(list(SPELLINGS), k=rng.randint(1, 3)))
        literal = rng.random() < 0.4
        ends = tuple(literal and rng.random() < 0.3 for _ in query[1:])
        typed = rng.choice(SPELLINGS[query[0]])
        for word, ended in zip(query[1:], ends, strict=True):
            typed += ("། " if ended else "་") + rng.choice(SPELLINGS[word])
        typed = f'"{typed}"' if literal else typed
        spans = [scan(placed, query, ends, literal) for _, placed in pages]
        expected = {number: found for number, found in enumerate(spans) if found}

        results = searcher.search(typed, mode="exact", limit=100, collapse=False)
        assert sorted(numbers(results)) == sorted(expected), typed
        assert results.total == results.exact_total == len(expected)
        whole = {page.url: page.highlights for page in searcher.matching_pages(typed)}
        for number, hit in zip(numbers(results), results.hits, strict=True):
            assert whole[hit.url] == expected[number], typed
            start = expected[number][0][0] - hit.highlights[0][0]
            end = start + len(hit.snippet)
            assert pages[number][0][start:end] == hit.snippet
            inside = [(a - start, b - start) for a, b in expected[number] if b <= end]
            assert hit.highlights[: len(inside)] == inside, typed
            assert len(hit.highlights) <= len(inside) + 1  # A run of matches may be cut short.
