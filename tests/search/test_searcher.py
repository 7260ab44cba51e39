"""Ways to more pages: counts, related terms, similar pages, completion and snapshots."""

import pytest

from tests.support.collections import marked, numbers
from tshol.urls.page_keys import page_key

OTHER_SUBJECTS = [f"ཞིང་ལས་ཐོན་འབབ། w{n} ནས་འབྲུ། x{n}" for n in range(40)]
PALACE = [
    {
        "url": f"https://{'ab'[n % 3 == 0]}.example/{n}",
        "title": "ལྷ་སའི་གནས་བཤད།" if n == 0 else "",
        "text": f"p{n} ལྷ་ས་གྲོང་ཁྱེར། པོ་ཏཱ་ལ། བར་སྐོར་ཁྲོམ། q{n} {'མཚོ་སྔོན། ' * (n < 2)}",
        "date": f"{2020 + n % 2}-01-01",
    }
    for n in range(12)
]
UNNAMED = {"text": "པོ་ཏཱ་ལ། བར་སྐོར་ཁྲོམ། ལྟད་མོ།", "noarchive": True}


@pytest.fixture(scope="module")
def searcher(collect):
    return collect(*PALACE, UNNAMED, *OTHER_SUBJECTS)


def test_counts_to_narrow_by_agree_with_their_filters(searcher):
    facets = searcher.search("ལྷ་ས", narrow=True).facets
    assert list(facets.site.items()) == [("a.example", 8), ("b.example", 4)]
    assert list(facets.year.items()) == [("2021", 6), ("2020", 6)]
    assert facets.language == {"bo": 12}
    assert searcher.search("ལྷ་ས site:b.example", mode="exact").total == 4


def test_a_query_that_finds_much_is_offered_its_companions(searcher):
    related = searcher.search("ལྷ་ས", narrow=True).related
    assert any("བར་སྐོར" in term for term in related)
    assert not any("ལྷ་ས" in term or "ཞིང" in term for term in related)


def test_only_the_broad_mode_takes_related_pages(searcher):
    assert searcher.search("མཚོ་སྔོན").total == 2
    results = searcher.search("མཚོ་སྔོན", limit=50, mode="broad")
    assert results.exact_total == 2
    assert {hit.why for hit in results.hits[2:]} == {"related"}
    assert all(hit.highlights for hit in results.hits)
    assert max(numbers(results)) <= 12


def test_similar_pages(searcher):
    similar = numbers(searcher.similar(page_key("https://b.example/0"), limit=50))
    assert similar[0] == 1
    assert set(similar) == set(range(1, 12))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ལྷ་ས་གྲ", "ལྷ་ས་གྲོང་ཁྱེར"),
        ("ལྷ་", "ལྷ་སའི་གནས་བཤད།"),
        ("zhing las", "ཞིང་ལས་ཐོན་འབབ"),
        ("site:a.example བར་སྐ", "site:a.example བར་སྐོར་ཁྲོམ"),
        ("lha sa gr", "ལྷ་ས་གྲོང་ཁྱེར"),
        ("拉", "拉萨"),
    ],
)
def test_completion(searcher, typed, offered):
    assert any(text.startswith(offered) for text in searcher.complete(typed))


def test_every_completion_finds_something(searcher):
    offered = [text for typed in ("ལ", "བ", "ཞིང་", "lha") for text in searcher.complete(typed)]
    assert len(offered) > 5
    assert all(searcher.search(text).total for text in offered)


def test_snapshot_highlights_what_the_search_matched(searcher):
    key = page_key("https://a.example/1")
    for query, expected in [("lha sa", ["ལྷ་ས"]), ("拉萨", ["ལྷ་ས"]), ("after:x", [])]:
        page = searcher.snapshot(key, query)
        assert marked(page.text, page.highlights) == expected
    assert searcher.snapshot("unknown") is None


def test_noarchive_pages_are_found_but_have_no_snapshot(searcher):
    hit = searcher.search("ལྟད་མོ").hits[0]
    assert hit.snapshot is None
    assert searcher.snapshot(hit.key) is None


def test_a_long_snapshot_has_every_match_marked_or_says_that_it_has_not(collect, monkeypatch):
    searcher = collect("ལྷ་ས། ཆབ་མདོ། ཉི་མ། ཟླ་བ། " * 3000 + "ཉི་མ། " * 3000)
    key, query = page_key("https://site.example/0"), "ལྷ་ས ཆབ་མདོ ཉི་མ ཟླ་བ"
    page = searcher.snapshot(key, query)
    assert (len(page.highlights), page.highlights_cut) == (15_000, False)
    monkeypatch.setattr("tshol.search.searcher._SNAPSHOT_HIGHLIGHTS", 100)
    cut = searcher.snapshot(key, query)
    assert (cut.highlights, cut.highlights_cut) == (page.highlights[:100], True)


def test_a_verse_brings_its_variants_and_no_scraps(collect):
    verse = "སྡིག་པ་ཅི་ཡང་མི་བྱ་ཞིང་། །དགེ་བ་ཕུན་སུམ་ཚོགས་པར་སྤྱད། །རང་གི་སེམས་ནི་ཡོངས་སུ་གདུལ། །"
    variant = verse.replace("ཞིང", "སྟེ").replace("སྤྱད", "བྱ")
    searcher = collect(verse, variant, "ཕུན་སུམ་ཚོགས་པའི་ཁྱིམ།", "རང་གི་སེམས་ལ་ལྟོས།", *OTHER_SUBJECTS)
    assert numbers(searcher.search(verse, collapse=False)) == [0, 1]
