import random

import pytest

from tests.support.collections import marked, numbers
from tshol import QueryError
from tshol.errors import DeadlineError
from tshol.search.query.parser import LONGEST_QUERY, wylie_preview
from tshol.search.searcher import Searcher

PAGES = [
    ("https://www.one.example/bo/0", "ལྷ་ས།", "བོད་ཡིག་སློབ། པདྨ།", "2019-12-31", "bo"),
    ("https://news.one.example/1", "གསར་འགྱུར།", "ལྷ་སའི་བོད་ཡིག རྒྱ་ནག", "2020-01-01", "bo"),
    ("https://two.example:8080/2", "", "གཞིས་ཀ་རྩེ། བོད་ཡིག གཡག", "2020-06-15", "dz"),
    ("https://none.example/3", "བཀའ་འགྱུར།", "A catalogue of 3.14 things in Tibet", None, "other"),
]


@pytest.fixture(scope="module")
def searcher(collect):
    names = ("url", "title", "text", "date", "language")
    return collect(*(dict(zip(names, page, strict=True)) for page in PAGES))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("ལྷ་ས", {0, 1}),
        ('"ལྷ་ས"', {0}),
        ("“ལྷ་ས”", {0}),
        ("「lha sa」", {0}),
        ('"ལྷ་ས', {0}),
        ('"སློབ། པདྨ"', {0}),
        ('"སློབ་པདྨ"', set()),
        ('"slob/ pad+ma"', {0}),
        ("བོད་ཡིག -ལྷ་ས", {2}),
        ("བོད་ཡིག\u3000－ལྷ་ས", {2}),
        ('བོད་ཡིག -"ལྷ་ས"', {1, 2}),
        ("bod yig -rgya nag", {0, 2}),
        ("-བོད་ཡིག", {3}),
        ("རྒྱ་ནག OR གཡག", {1, 2}),
        ("rgya nag ＯＲ g.yag", {1, 2}),
        ("ལྷ་ས རྒྱ་ནག OR གཡག", {1}),
        ("རྒྱ་ནག or གཡག", {1, 2}),
        ("བོད་ཡིག AND རྒྱ་ནག", {1}),
        ("bod yig NOT rgya nag", {0, 2}),
        ("title:ལྷ་ས", {0}),
        ("Title：lha sa", {0}),
        ("title:bka' 'gyur", {3}),
        ("བོད་ཡིག -title:ལྷ་ས", {1, 2}),
        ("bka’ ’gyur catalogue", {3}),
        ("catalogue in Tibet", {3}),
        ("3.14", {3}),
        ("14.3", set()),
        ("site:one.example", {0, 1}),
        ("site:https://WWW.one.example/bo/", {0}),
        ("site：two.example:8080", {2}),
        ("site:two.example site:none.example", {2, 3}),
        ("བོད་ཡིག -site:news.one.example", {0, 2}),
        ("བོད་ཡིག after:2020", {1, 2}),
        ("before:2020", {0}),
        ("after:༢༠༢༠-༠༦-༡༥", {2}),
        ("after:2020-01 before:2020-06", {1}),
        ("year:2019 year:2020 lang:DZ", {2}),
    ],
)
def test_operators(searcher, query, expected):
    assert set(numbers(searcher.search(query, mode="exact"))) == expected


@pytest.mark.parametrize(
    ("query", "allowed"),
    [
        ("བོད་ཡིག་ཆེན་པོ site:two.example", {2}),
        ("བོད་ཡིག་ཆེན་པོ -ལྷ་ས", {2}),
        ('བོད་ཡིག་ཆེན་པོ "རྒྱ་ནག"', {1}),
        ('"བོད་ཡིག་ཆེན་པོ"', set()),
    ],
)
def test_near_hits_obey_the_operators(searcher, query, allowed):
    assert set(numbers(searcher.search(query, mode="broad"))) == allowed


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("  ", "empty"),
        ("།། ?!", "no letters"),
        ("ཀ" * (LONGEST_QUERY + 1), "limit"),
        ("ཀ " * 300, "terms"),
        ("ཀ after:soon", "after:soon"),
        ("ཀ before:2020-13", "before:2020-13"),
        ("ཀ lang:fr", "bo, dz, other"),
        ("ཀ site:", "must follow"),
        ("\udc80", "Unicode"),
    ],
    ids=range(9),
)
def test_unusable_queries_name_the_cause(searcher, query, cause):
    with pytest.raises(QueryError, match=cause):
        searcher.search(query)


@pytest.mark.parametrize("option", [{"limit": 101}, {"offset": -1}, {"mode": "x"}, {"sort": "x"}])
def test_unusable_options_are_named(searcher, option):
    with pytest.raises(QueryError, match=next(iter(option))):
        searcher.search("ཀ", **option)


def test_the_index_decides_between_readings(searcher):
    assert searcher.search("Lha sa").searched_as == ["ལྷ་ས"]
    assert searcher.search("Catalogue").searched_as[0] == "catalogue"
    assert searcher.search("拉萨").searched_as == ["ལྷ་ས"]


def test_suggestions_are_whole_queries_that_have_hits(searcher):
    results = searcher.search("གཞིས་ཀ་རྕེ བོད་ཡིག lang:dz")
    assert results.misspelled == ["རྕེ"]
    assert results.suggestions == ["གཞིས་ཀ་རྩེ བོད་ཡིག lang:dz"]
    assert searcher.search("གཞིས་ཀ་རྕེ lang:bo").suggestions == []


def test_a_pasted_paragraph_is_a_query(searcher):
    paragraph = ("ང་ཚོས་ཉིན་རེ་བཞིན་གཞིས་ཀ་རྩེ་ལ་འགྲོ་བཞིན་ཡོད། " * 100)[:LONGEST_QUERY]
    assert numbers(searcher.search(paragraph))[0] == 2


def test_a_late_query_is_stopped(searcher):
    hurried = Searcher(searcher._engine, deadline=-1)
    with pytest.raises(DeadlineError, match="was stopped"):
        hurried.search("ལྷ་ས")


PIECES = [
    *"ལྷ ས བོད ཡིག ་ ་ ། ༔ ཿ ི ྐ ༀ ༼ ༢ 拉 萨 ， ： － “ ”".split(),
    *"OR site: title: after: year: lang: lha sa M ' + . - / _ \" \\ [ | ( * % ~".split(),
    *"ñ ß İ ½ ª ⑵ ﷺ ㍿ \ufe70 \uf300 \U000f003d 😀 \0 \u200b".split(),
    *(" NEAR/3 ", "near/", "་*་", "Toh 21", "D113 ", ", f. 5a.3"),
    *[" "] * 6,
    "\n",
    "a" * 70,
    "ཀ" * 70,
]


def test_any_string_is_answered_or_refused_clearly(searcher):
    rng = random.Random(7)
    answered = 0
    for _ in range(300):
        query = "".join(rng.choices(PIECES, k=rng.randint(1, 8)))
        assert all(isinstance(text, str) for text in searcher.complete(query))
        try:
            results = searcher.search(query, mode="broad", narrow=True)
        except QueryError:
            continue
        answered += 1
        assert all(all(marked(hit.snippet, hit.highlights)) for hit in results.hits), query
    assert answered > 150


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("rgya nag -bod", "རྒྱ་ནག -བོད"),
        ("lha sa 2008", "ལྷ་ས ༢༠༠༨"),
        ("lha sa AND chab mdo OR khams", "ལྷ་ས AND ཆབ་མདོ OR ཁམས"),
        ('title:lha sa "lo 2008" site:bod.org -china', 'title:ལྷ་ས "ལོ་༢༠༠༨" site:bod.org -china'),
        ("shes rab NEAR/5 thabs", "ཤེས་རབ NEAR/5 ཐབས"),
        ("lha sa AND ", "ལྷ་ས AND "),
        ("the history", ""),
        ("sem*", ""),
        ("", ""),
    ],
)
def test_the_preview_converts_the_terms_and_keeps_the_operators(typed, shown):
    assert wylie_preview(typed) == shown


def test_the_end_of_a_clause_in_quotes_is_no_word_of_a_translated_query(collect):
    searcher = collect({"title": "ལྷ་ས་ཆུ་བོ།", "text": "ལྷ་སའི་ཆུ་བོ། 113, ཁ།"}, "ཀ། ཁ།")
    for query in ('river "113: 2015" lhasa', 'river "ཀ། ཁ" lhasa'):
        for hit in searcher.search(query, mode="broad").hits:
            assert all(marked(hit.title, hit.title_highlights))
