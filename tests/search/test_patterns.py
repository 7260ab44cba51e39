"""`NEAR/n`, `*` and an edition's markers, against a scan over the words that pages were made of."""

import random
from fnmatch import fnmatchcase
from itertools import pairwise, product

import pytest

from tests.search import test_naive_scan
from tests.search.test_naive_scan import FUSED, SPELLINGS, is_tibetan, write
from tests.support.collections import marked, numbers
from tshol.errors import QueryError
from tshol.index.cluster import queries
from tshol.search.core.patterns import Pattern
from tshol.text.grammar.fusion import fused_forms

WYLIE = {"ལྷ": "lha", "ས": "sa", "སའི": "sa'i", "སའོ": "sa'o", "སར": "sar", "སྐུ": "sku", "བོད": "bod"}
GLOBS = ["*", "*", "*", "ས*", "སའ*", "*ད", "ས*ི", "*ོ*", "q*"]


def operand(rng):
    """As it is typed, and for each place the words that it takes."""
    phrase = rng.choices([*SPELLINGS, *GLOBS], k=rng.choice([1, 1, 1, 2, 2, 3]))
    if set(phrase) == {"*"}:
        return operand(rng)
    taken = [{word for word in SPELLINGS if fnmatchcase(word, each)} for each in phrase]
    typed = "་".join(rng.choice(SPELLINGS.get(word, [word])) for word in phrase)
    if rng.random() < 0.4 and all(word in WYLIE or word in ("*", "ས*") for word in phrase):
        typed = " ".join(WYLIE.get(word, word.replace("ས", "sa")) for word in phrase)
        taken = [each - {"སྐུ"} if w == "ས*" else each for w, each in zip(phrase, taken, strict=True)]
    if rng.random() < 0.3:
        return f'"{typed}"', taken
    return typed, [*taken[:-1], taken[-1].union(FUSED.get(phrase[-1], ()))]


def scan(placed, operands, gaps):
    """The spans of the operands in every whole match, overlapping ones merged."""
    places = [
        [
            range(at, at + len(taken))
            for at in range(len(placed) - len(taken) + 1)
            if all(placed[at + n][0] in words for n, words in enumerate(taken))
            and not any(ended for *_, ended in placed[at + 1 : at + len(taken)])
        ]
        for taken in operands
    ]
    found = {
        (placed[place[0]][1], placed[place[-1]][2])
        for chain in product(*places)
        if all(
            0 <= b.start - a.stop <= gap or 0 <= a.start - b.stop <= gap
            for (a, b), gap in zip(pairwise(chain), gaps, strict=True)
        )
        for place in chain
    }
    spans = []
    for start, end in sorted(found):
        if spans and start < spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return spans


@pytest.mark.slow
def test_hits_counts_and_highlights_equal_a_naive_scan(collect):
    rng = random.Random(3)
    pages = [
        (write(rng, rng.choice([1, 4])), write(rng, rng.choice([1, 5, 50]))) for _ in range(40)
    ]
    searcher = collect(
        *(
            {"title": title, "text": text, "date": f"{2010 + n % 3}-01-01"}
            for n, ((title, _), (text, _)) in enumerate(pages)
        )
    )
    with_hits = 0
    for _ in range(80):
        typed, operands = zip(*(operand(rng) for _ in range(rng.choice([1, 2, 2, 3]))), strict=True)
        gaps = rng.choices([0, 1, 2, 5, 30], k=len(typed) - 1)
        query = typed[0] + "".join(map(" NEAR/{} {}".format, gaps, typed[1:]))
        if not (gaps or "*" in query):
            continue
        spans = [[scan(placed, operands, gaps) for _, placed in page] for page in pages]
        expected = [n for n, found in enumerate(spans) if any(found)]
        titled = [n for n in expected if spans[n][0]]
        with_hits += bool(expected)
        later = searcher.search(f"{query} year:2011-2012", limit=0).total
        assert later == sum(n % 3 > 0 for n in expected), query

        results = searcher.search(query, limit=100, collapse=False, narrow=True)
        assert sorted(numbers(results, "exact")) == expected, query
        assert sorted(numbers(results)[: len(titled)]) == titled, query
        assert results.total == results.exact_total == len(expected)
        assert results.facets.year.get("2011", 0) == sum(n % 3 == 1 for n in expected)
        whole = {p.url: [p.title_highlights, p.highlights] for p in searcher.matching_pages(query)}
        for number, hit in zip(numbers(results), results.hits, strict=True):
            assert whole[hit.url] == spans[number], query
            assert bool(hit.highlights) == bool(spans[number][1]), query
        other, total = rng.choice(
            [
                (f"-{query}", len(pages) - len(expected)),
                (f"title:{query}", len(titled)),
                (f"ཞཞ OR {query}", len(expected)),
            ]
        )
        assert searcher.search(other, limit=0, mode="exact").total == total, other
    assert with_hits > 30


@pytest.fixture(scope="module")
def searcher(collect):
    return collect(
        "ཤེས་རབ་ཆེན་པོ་ཡིན། །སྙིང་རྗེ་ཡང་ཡིན། རྣམ་པར་གྲོལ་བའོ།",
        "ཤེས་རབ་གཅིག་གཉིས་གསུམ་བཞི་ལྔ་དྲུག་སྙིང་རྗེ། རྣམ་པར། དག་བ། ལྷ་ས།",
        "Schools near Lhasa teach human rights and education. 5 * 3 is fifteen.",
        "西藏自治区的教育很重要。",
    )


@pytest.mark.parametrize(
    ("query", "pages", "lit"),
    [
        ("snying rje near/3 shes rab", [0], ["ཤེས་རབ", "སྙིང་རྗེ"]),
        ("སྙིང་རྗེ་ＮＥＡＲ／༣ཤེས་རབ།", [0], ["ཤེས་རབ", "སྙིང་རྗེ"]),
        ("སྙིང་རྗེ NEAR/6 ཤེས་རབ Lhasa", [1], ["ཤེས་རབ", "སྙིང་རྗེ", "ལྷ་ས"]),
        ("སྙིང་རྗེ NEAR/6 ཤེས་རབ NOT རྣམ་པར་*་བ", [1], ["ཤེས་རབ", "སྙིང་རྗེ"]),
        ("རྣམ་པར ＊ བ", [0], ["རྣམ་པར་གྲོལ་བའོ"]),
        ("རྣམ་པར*བ", [0], ["རྣམ་པར་གྲོལ་བའོ"]),
        ("rnam par gro* ba", [0], ["རྣམ་པར་གྲོལ་བའོ"]),
        ('"རྣམ་*། *་བ"', [1], ["རྣམ་པར། དག་བ"]),
        ("schools rights NEAR/1 education", [2], ["Schools", "rights", "education"]),
        ("EDUCAT* schools", [2], ["Schools", "education"]),
        ("teach * rights", [2], ["teach human rights"]),
        ("schools near lhasa?", [2], ["Schools", "near", "Lhasa"]),
        ("5 * 3", [2], ["5", "3"]),
        ("教育NEAR/4西藏", [3], ["西藏", "教育"]),
        ("西藏**區", [3], ["西藏自治区"]),
    ],
)
def test_searches_and_their_snapshots_and_feeds_agree(searcher, query, pages, lit):
    results = searcher.search(query)
    assert [numbers(results)[0], *numbers(results, "exact")[1:]] == pages
    hit = results.hits[0]
    page = searcher.snapshot(hit.key, query)
    assert marked(hit.snippet, hit.highlights) == marked(page.text, page.highlights) == lit
    assert [entry.hit.key for entry in searcher.feed(query)[1]][-1:] == [hit.key]


@pytest.mark.parametrize("mode", ["auto", "broad"])
def test_a_pattern_is_never_loosened(searcher, mode):
    results = searcher.search("shes rab NEAR/2 snying rje", mode=mode)
    assert (results.total, results.searched_as) == (0, ["ཤེས་རབ NEAR/2 སྙིང་རྗེ"])


def test_a_list_of_pages_may_be_longer_than_opensearch_takes(searcher, monkeypatch):
    monkeypatch.setattr(queries, "_MOST_TERMS", 1)
    assert searcher.search("ཤེས་* NEAR/9 སྙིང་* -ཀ་*་ཁ").total == 2


@pytest.mark.parametrize(
    "query",
    [
        *(f"ཀ {operator} ཁ" for operator in ("NEAR", "near", "NEAR 5", "NEAR/x", "NEAR/-1", "W5")),
        *(
            f"ka {operator} kha"
            for operator in ("NEAR", "AROUND(3)", "w/5", "ADJ", "adj3", "NEAR/")
        ),
        *(
            '"ཀ ཁ"~10',
            "“ཀ ཁ”～１０",
            "ཀ~",
            "lhasa~2",
            "ཀ^2",
            "ཀ＾２",
            "བ?ད",
            "ཀ་?་ཁ",
            "wom?n",
            "work:D21 stong pa nyid",
            "ཀ -translator:Smith",
            "*",
            "＊",
        ),
        *("NEAR/5 ཀ", "ཀ NEAR/5", "ཀ NEAR/5 -ཁ", "ཀ OR NEAR/5 ཁ", "ཀ NEAR/5 *", "ཀ NEAR/101 ཁ"),
        *("ཀ NEAR/5 year:2020", "(ཀ OR ཁ) NEAR/5 ག", "ཀ་*་" * 17, "a*b*c*d", "西藏ADJ教育"),
        *("ཀ NEAR/5x ཁ", "ཀ NEAR/2.5 ཁ", "ཀ -NEAR/5 ཁ", "NEAR(ཀ ཁ, 5)", "ཀ ｗ／５ ཁ"),
        '"bcom ldan \'das kyis" "bka\' stsal pa"~10 year:2015 site:a.example',
    ],
)
def test_an_operator_that_cannot_be_used_is_refused(searcher, query):
    with pytest.raises(QueryError, match=r"NEAR/|\*|not an operator"):
        searcher.search(query)


@pytest.mark.parametrize(
    ("query", "ignored"),
    [
        ("ལྷ་ས་ཡིན་ནམ?", []),
        ("near", []),
        ("near/far w/o 2014~2015 10^6 ~5", []),
        ("PROTEST NEAR LHASA TODAY", []),
        ('"ཀ NEAR ཁ~"', []),
        ("https://a.example/p?q=w/5", []),
        ("西藏在哪里?拉萨呢？", []),
        ("* ལྷ་ས", ["*"]),
        ("ལྷ་ས***ཤེས་རབ", ["*"]),
        ("**ལྷ་ས**", ["*"]),
        ("ཤེས་རབ་ཆེན་པོ་ཡིན*། །སྙིང་རྗེ་ཡང་ཡིན~", ["~", "*"]),
    ],
)
def test_ordinary_text_with_such_signs_is_searched(searcher, query, ignored):
    assert [word for word in searcher.search(query).ignored if word in "*~"] == ignored


def test_markers_change_no_exact_hit(collect):
    rng = random.Random(4)
    inline, lines = (
        ["[1b.2]", "{D13}", "[2a][2a.1]{D841a}"],
        ["\n[1b.3]", "\r\n[2b]\r\n[2b.1]{D14}"],
    )
    plain = [write(rng, 60) for _ in range(10)]
    with_markers = []
    for text, placed in plain:
        for word, start, end, _ in reversed(placed):
            if is_tibetan(word) and rng.random() < 0.4:
                at = rng.randrange(start, end + 1) if text[start:end] == word else start
                is_line_end = at < end and word in WYLIE and (at > start or text[at - 1] in "་།")
                if "\n" not in text[at - 1 : at + 1]:  # There the line's end is the marker's own.
                    text = text[:at] + rng.choice(inline + lines * is_line_end) + text[at:]
        with_markers.append(text)
    searchers = collect(*(text for text, _ in plain)), collect(*with_markers)
    for _ in range(40):
        query = rng.choice(["{}", "{} NEAR/2 {}"]).format(operand(rng)[0], operand(rng)[0])
        without, found = (
            {page.url: marked(page.text, page.highlights) for page in each.matching_pages(query)}
            for each in searchers
        )
        for marker in (*lines, *reversed(inline)):
            found = {url: [m.replace(marker, "") for m in lit] for url, lit in found.items()}
        assert found == without, query


def test_a_star_is_not_one_of_a_words_thirty_letters(searcher):
    assert searcher.search("e" * 30 + "*").total == 0
    with pytest.raises(QueryError, match="30 letters"):
        searcher.search("e" * 31 + "*")


def test_a_clause_may_end_after_every_word_between(collect):
    searcher = collect("ཀ། ཅ། ཆ། ཇ། ཁ།")
    assert [searcher.search(f"ཁ NEAR/{gap} ཀ").total for gap in (2, 3)] == [0, 1]


def test_phrases_near_each_other_equal_a_naive_scan(collect, monkeypatch):
    """Few words, so that phrases overlap, repeat and stand at the title's end."""
    monkeypatch.setattr(test_naive_scan, "SPELLINGS", {w: [w] for w in ("ལྷ", "ས", "སའི", "བོད")})
    rng = random.Random(5)
    pages = [
        (write(rng, rng.choice([1, 3, 7])), write(rng, rng.choice([3, 16]))) for _ in range(80)
    ]
    searcher = collect(*({"title": title, "text": text} for (title, _), (text, _) in pages))
    with_hits = 0
    for _ in range(60):
        phrases = [rng.choices(["ལྷ", "ས", "བོད"], k=rng.choice([2, 2, 3])) for _ in range(2)]
        operands = [[*({w} for w in p[:-1]), {p[-1], *FUSED.get(p[-1], ())}] for p in phrases]
        gap = rng.choice([0, 1, 2, 3, 4, 9])
        query = f" NEAR/{gap} ".join(map("་".join, phrases))
        spans = [[scan(placed, operands, [gap]) for _, placed in page] for page in pages]
        for prefix, parts in (("", 2), ("title:", 1)):
            results = searcher.search(prefix + query, limit=100, collapse=False)
            expected = [n for n, found in enumerate(spans) if any(found[:parts])]
            assert sorted(numbers(results)) == expected, prefix + query
            with_hits += bool(expected)
    assert with_hits > 50


def test_phrases_may_have_a_clauses_end_after_every_word_between(collect):
    searcher = collect("ཀ་ག། ཅ། ཆ། ཇ། ཁ་ང།")
    assert [searcher.search(f"ཁ་ང NEAR/{gap} ཀ་ག").total for gap in (2, 3)] == [0, 1]


def test_pages_are_read_only_where_positions_leave_doubt(collect, monkeypatch):
    searcher = collect("ཀ་ག་ཅ་ཅ་ཁ་ང", "ཀ་ག" + "་ཅ" * 9 + "་ཁ་ང", "ཀ་ག། ཅ། ཆ། ཁ་ང")
    read = []
    monkeypatch.setattr(Pattern, "may_occur_in", lambda _, codes: read.append(codes) or True)
    assert searcher.search("ཀ་ག NEAR/2 ཁ་ང").total == 2
    assert len(read) == 1


def test_twelve_pairs_of_words_with_many_forms_are_one_query(collect):
    forms = ("པ", *fused_forms("པ"))
    searcher = collect("་".join(f"{word}་{form}" for word in "ཀཁ" for form in forms))
    assert searcher.search(" OR ".join(f"ཀ་པ NEAR/{n} ཁ་པ" for n in range(12))).total == 1
