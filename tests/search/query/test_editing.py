import random

import pytest

from tshol.search.query.editing import narrowed_by_facet, without_filters
from tshol.search.query.parser import parse

TERMS = ["ལྷ་ས", "拉萨", "lha sa", "news", '"ཀ site:q.example"', "title:བོད", "“a b”"]
FILTERS = ["site:a.example", "SITE： b.example", "year:2014", 'lang:"bo"', "after:2020-06"]
OPERATORS = ["", "", "", "-", "NOT ", "OR ", "AND "]


def meaning(query):
    def terms(parts):
        return [(part.text, part.quoted, part.title_only) for part in parts]

    filters = [(each.name, each.value, each.negated) for each in query.filters]
    return list(map(terms, query.required)), terms(query.excluded), filters


def random_queries(seed):
    rng = random.Random(seed)
    for _ in range(300):
        pieces = rng.choices(TERMS + FILTERS, k=rng.randint(1, 5))
        yield parse("ཆབ་མདོ " + " ".join(rng.choice(OPERATORS) + piece for piece in pieces))


@pytest.mark.parametrize("seed", range(3))
def test_taking_a_filter_off_changes_nothing_else(seed):
    for query in random_queries(seed):
        required, excluded, filters = meaning(query)
        for at, dropped in enumerate(query.filters):
            rest = filters[:at] + filters[at + 1 :]
            assert meaning(parse(without_filters(query, [dropped]))) == (required, excluded, rest)


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("ལྷ་ས NOT site:a.example", "ལྷ་ས"),
        ("NOT site:a.example ལྷ་ས", "ལྷ་ས"),
        ("site:a.example OR site:b.example ལྷ་ས", "site:b.example ལྷ་ས"),
        ("site:a.example NOT བོད ལྷ་ས", "-བོད ལྷ་ས"),
        ("lha sa year:2008 chab mdo", "lha sa AND chab mdo"),
        # Only the index knows that karma is Wylie, and so that the minus governs both words.
        ("བོད -karma pa site:a.example", "བོད -karma pa"),
    ],
)
def test_no_operator_is_left_over(typed, left):
    query = parse(typed)
    assert without_filters(query, query.filters[:1]) == left


@pytest.mark.parametrize("typed", ["ལྷ་ས NOT site:a.example", "NOT site:a.example ལྷ་ས"])
def test_not_negates_a_filter_wherever_it_stands(typed):
    assert meaning(parse(typed)) == meaning(parse("ལྷ་ས -site:a.example"))


@pytest.mark.parametrize("typed", ["ལྷ་ས", '"ལྷ་ས', "ལྷ་ས NOT", "ལྷ་ས or", "ལྷ་ས title:", '"ལྷ་ས"'])
def test_an_added_filter_falls_under_no_quote_or_operator(typed):
    required, excluded, _ = meaning(parse(typed))
    added = parse(narrowed_by_facet(parse(typed), "year", "2014"))
    assert meaning(added) == (required, excluded, [("year", "2014", False)])
