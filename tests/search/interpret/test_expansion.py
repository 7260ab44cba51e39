"""Names, numbers and mixed scripts, as readers type them."""

import pytest

from tests.support.collections import marked, numbers

PAGES = [
    "ཏཱ་ལའི་བླ་མ་དང་ཀརྨ་པ།",
    "གོང་ས་མཆོག་ཕེབས།",
    "ལྷ་ས་ལ་སོང་། ༢༠༠༨ ལོ། དགོན་པ་མཇལ།",
    "ལྷ་ས་ཆེ། 什么",
    "འདི་གར་བླ་རུང་སྒར་ཡོད།",
    "ལོ་ ༡༩༥༩ ལ།",
    "ལོ་གསར། ༡༩༥༩ ཡིན། ཁོ་ལ།",
    "ཀློད་གྲོལ་མ་བཏང་། བཀྲ་ཤིས་བདེ་ལེགས། ཀྲ་ཤིས་དེ། དེ་ལེགས།",
]


@pytest.fixture(scope="module")
def search(collect):
    return collect(*PAGES).search


def by(results, why):
    return {n for n, hit in zip(numbers(results), results.hits, strict=True) if hit.why == why}


def test_a_name_of_several_words_finds_all_that_its_other_names_do(search):
    assert by(search("Dalai Lama"), "vocabulary") == by(search("达赖喇嘛"), "vocabulary") == {0, 1}


def test_a_translated_name_can_be_excluded(search):
    assert 0 not in numbers(search("达赖喇嘛 -噶玛巴"))
    results = search("Dalai Lama -Karmapa", narrow=True)
    assert (numbers(results)[0], 0 in numbers(results)) == (1, False)
    assert results.facets.language == {"bo": results.total}


def test_a_number_beside_wylie_is_in_the_phrase_only_if_a_page_has_it_so(search):
    assert numbers(search("lha sa 2008"), "exact") == [2]
    joined = search("lo 1959 la")
    assert (numbers(joined, "exact"), numbers(joined, "near")[0]) == ([5], 6)


@pytest.mark.parametrize("query", ["拉萨寺院", "拉萨的寺院", "2008年拉萨"])
def test_chinese_needs_no_spaces_between_its_terms(search, query):
    results = search(query)
    assert by(results, "vocabulary") == {2}
    assert "ལྷ་ས" in results.searched_as


def test_only_what_made_a_page_match_is_highlighted(search):
    hit = search("Larung Gar").hits[0]
    assert marked(hit.snippet, hit.highlights) == ["བླ་རུང་སྒར"]


@pytest.mark.parametrize(("query", "meant"), [("Lhassa", "ལྷ་ས"), ("Kamapa", "ཀརྨ་པ")])
def test_a_slip_in_a_known_name(search, query, meant):
    assert meant in search(query).searched_as


def test_chinese_is_shown_as_typed(search):
    assert search("什么").searched_as == ["什么"]
    assert all(search("lha sa/ 5").searched_as)


def test_a_negation_is_never_suggested(search):
    results = search("ཀློད་གྲོལ་བཏང")
    assert results.suggestions == []
    assert results.hits[0].why in ("words", "partial")


def test_several_sound_alikes_that_break_no_pair(search):
    assert search("ཀྲ་ཤིས་དེ་ལེགས").suggestions[0] == "བཀྲ་ཤིས་བདེ་ལེགས"
