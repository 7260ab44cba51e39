import pytest

from tests.support.collections import marked, numbers


def filler(seed, length=12):
    return " ".join(f"w{seed}x{n}" for n in range(length))


def test_title_then_body_then_near(collect):
    search = collect(
        {"title": "ལྷ་སར་ཕེབས།", "text": "ལྷ་སར། " * 5},
        {"title": "གསར་འགྱུར།", "text": "ལྷ་ས། " * 9},
        {"title": "ལྷ་སའི་གནམ་གཤིས།", "text": filler(1, 300)},
        {"title": "ལྷ", "text": "ས་ཆ།"},
    ).search
    results = search("ལྷ་ས")
    assert numbers(results)[:3] == [2, 1, 0]
    assert [(hit.match, hit.in_title) for hit in results.hits[:3]] == [
        ("exact", True),
        ("exact", False),
        ("near", True),
    ]
    assert results.exact_total == 2
    assert marked(results.hits[0].title, results.hits[0].title_highlights) == ["ལྷ་སའི"]
    scores = [hit.score for hit in results.hits]
    assert scores == sorted(scores, reverse=True)
    assert numbers(search('"ལྷ། ས"')) == []


def test_equals_go_newest_first_and_undated_last_across_pages(collect):
    dates = [None if n % 7 == 0 else f"20{n * 37 % 100:02}-01-01" for n in range(100)]
    pages = [{"text": f"ལྷ་ས། {filler(n)}", "date": date} for n, date in enumerate(dates)]
    search = collect(*pages).search
    for sort in ("relevance", "date"):
        paged = [search("ལྷ་ས", limit=7, offset=at, sort=sort) for at in range(0, 100, 7)]
        found = [hit for results in paged for hit in results.hits]
        assert [hit.date for hit in found] == sorted(dates, key=lambda d: d or "", reverse=True)
        assert len({hit.url for hit in found}) == 100
        assert [results.has_more for results in paged[-2:]] == [True, False]


def test_a_rare_fused_form_does_not_outrank_the_usual_one(collect):
    pages = [f"ལྷ་ས། ལྷ་ས། {filler(n)}" for n in range(5)] + [f"ལྷ་སའོ། ཀ་ཁ། {filler(9)}"]
    assert numbers(collect(*pages).search("ལྷ་ས"))[-1] == 5


def test_terms_side_by_side_rank_higher(collect):
    search = collect(
        "ལོ་རྒྱུས། ཀ་ཁ་ག་ང། བོད་ཡིག ཅ། ལོ་རྒྱུས། ཆ། བོད་ཡིག", f"བོད་ཡིག་ལོ་རྒྱུས། {filler(1, 40)}", "བོད་ཡིག"
    ).search
    assert numbers(search("བོད་ཡིག ལོ་རྒྱུས", mode="exact")) == [1, 0]


@pytest.fixture(scope="module")
def crowded(collect):
    exact = [f"སློབ་གྲྭ། {filler(n)}" for n in range(10)]
    return collect(*exact, "སློབ་གྲྭར་འགྲོ།", "སློབ་གྲ།", "སློབ་དཔོན།", "ཉི་མ།")


def test_modes_take_their_steps(crowded):
    def near(mode):
        return numbers(crowded.search("སློབ་གྲྭ", mode=mode, limit=50), "near")

    assert near("exact") == []
    assert near("auto") == [10]
    assert near("broad") == [10, 11, 12]


def test_totals_do_not_depend_on_the_page_asked_for(crowded):
    asked = [{"limit": 0}, {"limit": 1}, {"offset": 500}, {"sort": "date"}]
    assert {crowded.search("སློབ་གྲྭ", mode="broad", **options).total for options in asked} == {13}


def test_rescored_hits_keep_their_places_across_pages(collect):
    pages = [
        f"{filler(n, 1 + n % 9)}། གངས་རི་མཐོན་པོ། {'ཆུ་བོ་རིང་པོ། ' * (1 + n % 4)}" for n in range(50)
    ]
    search = collect(*pages).search
    query = "གངས་རི་དང་ཆུ་བོ་ག་རེ་ཡིན"
    whole = numbers(search(query, limit=50))
    assert len(whole) == 50
    assert [
        n for at in range(0, 50, 6) for n in numbers(search(query, limit=6, offset=at))
    ] == whole


def test_reposts_fold_into_one_hit(collect):
    story = "".join(f"ལྷ་ས་ {n} གནས་ཚུལ། " for n in range(30))
    copies = [{"text": f"{story}{filler(n, 2)}", "date": f"201{n}-01-01"} for n in range(8)]
    search = collect(*copies, *(f"ལྷ་ས། {filler(n, 200)}" for n in range(12))).search
    folded = search("ལྷ་ས", limit=3)
    assert folded.total == 20
    assert numbers(folded) == [7, 8, 9]
    assert folded.hits[0].repost_count == 7
    assert folded.hits[0].reposts[0].date == "2016-01-01"
    assert numbers(search("ལྷ་ས", limit=3, offset=3)) == [10, 11, 12]
    assert numbers(search("ལྷ་ས", limit=3, collapse=False)) == [7, 6, 5]


def test_a_question_finds_the_page_that_answers_it(collect):
    results = collect(
        "ཁྱེད་རང་ག་དུས་ཕེབས་པ་ཡིན། ག་དུས་བཞེངས་པ་ཡིན་ནམ།",
        "ལྷ་ས་ནི་གྲོང་ཁྱེར་ཞིག་རེད། ཕོ་བྲང་པོ་ཏཱ་ལ་ནི་དུས་རབས་བདུན་པར་བཞེངས་པ་རེད།",
        "ཕོ་བྲང་གསར་པ་ཞིག་འདུག ཉི་མ་ཤར།",
    ).search("ཕོ་བྲང་པོ་ཏཱ་ལ་ག་དུས་བཞེངས་པ་ཡིན་ནམ།")
    best = results.hits[0]
    assert (numbers(results)[0], best.match, best.why) == (1, "near", "words")
    assert marked(best.snippet, best.highlights) == ["ཕོ་བྲང", "པོ་ཏཱ་ལ", "བཞེངས་པ"]


@pytest.mark.parametrize("query", ["拉萨历史", "lhasa history", "拉薩 ལོ་རྒྱུས"])
def test_several_names_in_other_scripts_are_found_apart(collect, query):
    searcher = collect("ལྷ་ས་ནི་ཆེ། ཉི་མ།", "ལོ་རྒྱུས་རིང་། ཟླ་བ། གྲོང་ཁྱེར་ལྷ་ས།", "ལོ་རྒྱུས་དེབ།")
    assert numbers(searcher.search(query))[0] == 1
