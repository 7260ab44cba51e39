"""Which part of what OCR has read belongs to which symbol, by expectation maximisation."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from tshol.text.structure import stacks

Votes = dict[str, dict[str, float]]
"""For each symbol, how often each text was read for it. The commonest is first."""

_ROUNDS = 5
_LONGEST_READING = 8
_MARKS = re.compile("[\u0f35\u0f37\u0f39\u0f71-\u0f7e\u0f80-\u0f84\u0f8d-\u0fbc]+")
_STACK = re.compile(f".(?:{_MARKS.pattern})?", re.DOTALL)
_UPPER_VOWEL = re.compile("[\u0f72\u0f7a-\u0f7d]")
_LEAST_VOTE = 0.05
_HINT = 0.5


def is_marks(text: str) -> bool:
    return bool(_MARKS.fullmatch(text))


@lru_cache(maxsize=1 << 14)
def prior(text: str, is_mark: bool) -> float:
    """That a glyph stands for this text, given only whether it moves the pen."""
    if not text:
        return 0.005 if is_mark else 0.0005
    if is_marks(text):
        return 0.1 * 0.2 ** (len(text) - 1) if is_mark else 0.0002 * 0.2 ** (len(text) - 1)
    more = len(stacks(text)) - 1 if _MARKS.match(text) else len(_STACK.findall(text)) - 1
    odd = is_mark or bool(_MARKS.match(text))
    return (0.00001 if odd else 0.01) * 0.005**more * (0.5 if _UPPER_VOWEL.search(text) else 1)


def align(readings: list[tuple[str, str]], marks: set[str], hints: Mapping[str, str]) -> Votes:
    """`hints` are texts that symbols are believed to stand for. They steer, but get no vote."""
    votes: Votes = {}
    own: list[dict[tuple[str, str], float]] = [{} for _ in readings]
    for _ in range(_ROUNDS):
        counted: Votes = defaultdict(lambda: defaultdict(float))
        for at, (symbols, text) in enumerate(readings):
            own[at] = _shares(
                symbols, text, list(_steps(symbols, text, marks, hints, votes, own[at]))
            )
            for (symbol, part), share in own[at].items():
                counted[symbol][part] += share
        votes = dict(counted)
    return {
        symbol: {
            p: parts[p] for p in sorted(parts, key=lambda p: -parts[p]) if parts[p] > _LEAST_VOTE
        }
        for symbol, parts in votes.items()
    }


def _steps(
    symbols: str,
    text: str,
    marks: set[str],
    hints: Mapping[str, str],
    votes: Votes,
    own: dict[tuple[str, str], float],
) -> Iterator[tuple[int, int, int, float]]:
    """Each symbol's place, a span of the text, and its weight by all the other readings."""
    for at, symbol in enumerate(symbols):
        known, is_mark, hint = votes.get(symbol, {}), symbol in marks, hints.get(symbol)
        for start in range(len(text) + 1 if at else 1):
            ends = range(start, min(start + _LONGEST_READING, len(text)) + 1)
            for end in ends if at < len(symbols) - 1 else ends[len(text) - start :]:
                part = text[start:end]
                weight = prior(part, is_mark) + (_HINT if part == hint else 0)
                if part in known:
                    weight += max(known[part] - own.get((symbol, part), 0), 0)
                yield at, start, end, weight


def _shares(
    symbols: str, text: str, steps: list[tuple[int, int, int, float]]
) -> dict[tuple[str, str], float]:
    """The forward-backward algorithm, over all the ways to share the text among the symbols."""
    forward = [[0.0] * (len(text) + 1) for _ in range(len(symbols) + 1)]
    backward = [row.copy() for row in forward]
    forward[0][0] = backward[-1][-1] = 1.0
    for at, start, end, weight in steps:
        forward[at + 1][end] += forward[at][start] * weight
    shares: dict[tuple[str, str], float] = defaultdict(float)
    if total := forward[-1][-1]:
        for at, start, end, weight in reversed(steps):
            backward[at][start] += (onward := weight * backward[at + 1][end])
            if (share := forward[at][start] * onward / total) > 0.001:
                shares[symbols[at], text[start:end]] += share
    return shares
