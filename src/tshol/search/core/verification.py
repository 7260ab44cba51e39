"""The pages that match a pattern. The engine finds candidates, and records settle any doubt.

Neither engine can always decide: single words have no positions, and a clause's end takes one up.
"""

from collections.abc import Iterable
from itertools import groupby, pairwise, permutations, product

from tshol.index.plan import Combined, Constant, Ids, Phrase, Plan, Regex, Terms, Within
from tshol.index.session import Session
from tshol.index.terms import ANY_TERM, PAIR_JOINT, escaped
from tshol.search.core.index_view import IndexView, any_of
from tshol.search.core.patterns import Pattern, Slot, Slots
from tshol.text.tokens import BREAK

_MOST_PAIRS = 20_000
_MOST_CLAUSES = 16
_FEW_PAIRS = 16
"""A word with every particle that fuses to it makes fewer."""
_PATTERNS_REMEMBERED = 32
_LONGEST_REGEX = 120
"""tantivy refuses an expression whose automaton has over 1,000 states."""


def _word_plan(slot: Slot, prefix: str) -> Plan:
    return Regex(prefix + "words", slot.glob) if slot.glob else Terms(prefix + "words", slot.terms)


def _pairs(first: Slot, second: Slot, most: int) -> tuple[str, ...] | None:
    """None if there would be more than `most`. A slot with a glob has no terms, so gives none."""
    if len(first.terms) * len(second.terms) > most:
        return None
    return tuple(map(PAIR_JOINT.join, product(first.terms, second.terms)))


def _pair_plan(first: Slot, second: Slot, prefix: str) -> Plan | None:
    """None if it would be too large."""
    if first.glob or second.glob:
        sides = (s.glob or f"({'|'.join(map(escaped, s.terms))})" for s in (first, second))
        regex = PAIR_JOINT.join(sides)
        return Regex(prefix + "pairs", regex) if len(regex.encode()) <= _LONGEST_REGEX else None
    pairs = _pairs(first, second, _MOST_PAIRS)
    return None if pairs is None else Terms(prefix + "pairs", pairs)


def _exact_plan(phrase: Slots, prefix: str) -> Plan | None:
    """If the phrase is one term of the index."""
    if len(phrase) == 1:
        return _word_plan(phrase[0], prefix)
    return _pair_plan(phrase[0], phrase[1], prefix) if len(phrase) == 2 else None


def _candidates(phrase: Slots, prefix: str) -> Plan:
    needed: list[Plan] = []
    for is_open, slots in groupby(phrase, lambda slot: slot.glob == ANY_TERM):
        if is_open:
            continue
        run = list(slots)
        pairs = [plan for pair in pairwise(run) if (plan := _pair_plan(*pair, prefix))]
        needed += pairs or [_word_plan(slot, prefix) for slot in run if slot.terms != (BREAK,)]
        for is_fixed, fixed in groupby(run, lambda slot: len(slot.terms) == 1):
            if is_fixed and len(terms := [slot.terms[0] for slot in fixed]) > 2:
                needed.append(Phrase(prefix + "pairs", (*map(PAIR_JOINT.join, pairwise(terms)),)))
    return Combined(tuple(needed[-_MOST_CLAUSES:]))


def _few_pairs(phrases: Iterable[Slots]) -> tuple[str, ...]:
    """All the pairs that these are; none if they are many, or one is not a plain pair."""
    pairs: list[str] = []
    for phrase in phrases:
        if len(phrase) != 2 or not (own := _pairs(phrase[0], phrase[1], _FEW_PAIRS)):
            return ()
        pairs += own
    return tuple(pairs)


def _maybe_near(pattern: Pattern, prefix: str) -> tuple[Plan, ...]:
    """What each match has, by the positions of the pairs that face each other."""
    if len(pattern.gaps) != 1:
        return ()
    orders: list[Plan] = []
    for first, second in permutations(pattern.operands):
        ends, starts = _few_pairs(p[-2:] for p in first), _few_pairs(p[:2] for p in second)
        if not (ends and starts):
            return ()
        # A clause's end may follow the first pair's last word, and each word between.
        orders.append(Within(prefix + "pairs", ends, starts, 2 * (pattern.gaps[0] + 1)))
    return (any_of(orders),)


def _surely_within(
    firsts: tuple[str, ...], seconds: tuple[str, ...], gap: int, prefix: str
) -> Plan:
    near = Within(prefix + "pairs", firsts, seconds, gap + 1)
    # Positions run on from the title into the body, and pairs in a row overlap.
    doubts: list[Plan] = [] if prefix else [Terms("title_pairs", firsts)]
    if any(a.split(PAIR_JOINT)[1] == b.split(PAIR_JOINT)[0] for a, b in product(firsts, seconds)):
        doubts.append(near._replace(gap=0))
    return Combined((near,), (), tuple(doubts))


def _surely_near(pattern: Pattern, prefix: str) -> tuple[Plan, ...]:
    """Matches that need not be read. For common words, that is most of them."""
    if len(pattern.gaps) != 1:
        return ()
    one, other = map(_few_pairs, pattern.operands)
    if one and other:
        orders = (one, other), (other, one)
        return tuple(_surely_within(a, b, pattern.gaps[0], prefix) for a, b in orders)
    pairs = (pair for a, b in product(*pattern.operands) for pair in (a + b, b + a))
    plans = (_exact_plan(pair, prefix) for pair in pairs)
    return tuple(plan for plan in plans if isinstance(plan, Terms))


def _verified(
    pattern: Pattern, index: IndexView, session: Session, title: bool, among: tuple[Plan, ...]
) -> Plan:
    prefix, occurs_in = "title_" if title else "", pattern.occurs_in
    if not all(pattern.operands):
        return Combined()
    if not pattern.gaps:
        exact = [_exact_plan(phrase, prefix) for phrase in pattern.operands[0]]
        if all(exact):
            return any_of([*filter(None, exact)])
    operands = (any_of([_candidates(p, prefix) for p in operand]) for operand in pattern.operands)
    near, sure = _maybe_near(pattern, prefix), _surely_near(pattern, prefix)
    candidates = Combined((*operands, *near))
    doubtful = session.every_page(Combined((candidates, *among), (), sure), index.size)
    passed: list[int] = []
    failed: list[int] = []
    for page, record in session.with_records(doubtful):
        is_match = pattern.may_occur_in(record.codes) and (
            (not title and occurs_in(record.stream)) or occurs_in(record.metadata.title_stream)
        )
        (passed if is_match else failed).append(page.id)
    if near and index.reader.is_remote:
        # A query of several such plans would pass the cluster's limit of 1,024 clauses.
        unread = session.every_page(Combined((any_of(sure), *among)), index.size) if sure else []
        return Ids((*passed, *(page.id for page in unread)))
    # Each later request carries the list, so it is the shorter one.
    if len(failed) * 4 < len(passed):
        return Combined((candidates,), (), (Ids(tuple(failed)),))
    return any_of([Ids(tuple(passed)), *sure])


def pattern_plan(
    pattern: Pattern, index: IndexView, session: Session, among: tuple[Plan, ...], *, title: bool
) -> Plan:
    """Of the pages that match all of `among`, matches exactly the pattern's, with no score."""
    key, known = (pattern.operands, pattern.gaps, title), index.verified
    if (plan := known.get((key, ())) or known.get((key, among))) is None:
        plan = Constant(_verified(pattern, index, session, title, among))
        if len(known) >= _PATTERNS_REMEMBERED:
            known.clear()
        known[key, among] = plan
    return plan
