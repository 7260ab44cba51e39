"""Tibetan words that are typed with only tshegs between them. The pages are model-written."""

import random

import pytest

from tests.support.collections import numbers
from tests.support.index_views import index_of
from tshol.lexicon.entries import entries
from tshol.search.rewrite.word_division import Division
from tshol.text.tokens import spell, words


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    texts = [f"ཀོག་ཙིག་ w{n}" for n in range(4)]
    return index_of(tmp_path_factory.mktemp("division"), [*texts, "བཀྲ་ཤིས་བདེ་ལེགས།"])


def divided(text, index):
    return " ".join(spell(word.plain) for word in Division(words(text), index).words)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("ཆབ་མདོའི་སྨན་ཁང", "ཆབ་མདོ སྨན་ཁང"),
        ("འབྲོག་པ་དང་ཞིང་པ", "འབྲོག་པ དང ཞིང་པ"),
        ("གྲོས་ཚོཊ་ལུཊ་སྲོལ", "གྲོས་ཚོགས ལུགས་སྲོལ"),
        ("ཀོག་ཙིག་ལོ་རྒྱུས", "ཀོག་ཙིག ལོ་རྒྱུས"),
        ("ལོ་གསར་ཀྲ་ཤི་དེ་ལེ", "ལོ་གསར བཀྲ་ཤིས་བདེ་ལེགས"),
    ],
)
def test_division(index, typed, expected):
    assert divided(typed, index) == expected


def test_the_words_cover_the_phrase(index):
    rng, listed = random.Random(5), list(entries())
    for _ in range(200):
        phrase = sum((entry.forms[0] for entry in rng.sample(listed, rng.randint(1, 4))), ())
        found = Division(phrase, index).words
        assert [0, *(word.end for word in found)] == [*(word.start for word in found), len(phrase)]


def test_pages_with_all_the_words_come_before_a_likeness(collect):
    searcher = collect("རྣ་བ་ངོ་བོ་ཉིད།", "ངོ་རྒོལ་ཞིག་རྔ་པར་བྱུང་།", "ངོ་རྒོལ་ངོ་རྒོལ།")
    for query in ("རྔ་བ་ངོ་རྒོལ", "rnga ba ngo rgol", "རྔ་བར་ངོ་རྒོལ་ག་དུས་བྱུང"):
        results = searcher.search(query)
        assert (numbers(results)[0], results.hits[0].why) == (1, "words"), query
        assert results.suggestions == []
    assert "ག་དུས" in results.ignored


def test_a_text_with_spaces_between_its_words_is_a_close_match(collect):
    exact = [f"ལྷ་སའི་སྨན་ཁང་ཆེན་པོ། w{n}" for n in range(10)]
    results = collect("ལྷ་སའི སྨན་ཁང ཆེན་པོ", *exact).search("ལྷ་སའི་སྨན་ཁང", limit=20)
    assert numbers(results, "near") == [0]


def test_a_match_across_words_is_counted_but_ranks_among_the_near(collect):
    cuts = [f"ཟབ་མོ་དི། w{n}" for n in range(30)]
    deep = [f"ཟབ་མོ་ཡིན། x{n}" for n in range(5)]
    own = "སྲིད་བློན་མོ་དི་མཆོག " + " ".join(f"y{n}" for n in range(80))
    results = collect(own, "སྲིད་བློན་མོ་དིས་གསུངས།", *cuts, *deep).search("མོ་དི")
    assert numbers(results)[:2] == [0, 1]
    assert (results.exact_total, results.hits[2].match) == (31, "exact")
    assert [hit.score for hit in results.hits] == sorted(
        (h.score for h in results.hits), reverse=True
    )


def test_a_full_name_beats_its_short_form_and_that_a_chance_likeness(collect):
    full = "མཁས་དབང་དགེ་འདུན་ཆོས་འཕེལ། " + " ".join(f"y{n}" for n in range(300))
    chance = [f"མི་དགེ་ཆོས། མི་དགེ་ཆོས། w{n}" for n in range(3)]
    others = [f"མི་དགེ་བ། x{n}" for n in range(30)]
    searcher = collect(full, "མཁས་དབང་དགེ་ཆོས་ཀྱིས་བརྩམས། z1 z2 z3 z4", *chance, *others)
    assert numbers(searcher.search("Gendun Chophel"))[:2] == [0, 1]


def test_a_known_name_is_the_likelier_correction(collect):
    results = collect("ཏ་ལའི་ལོ་མ།", "ཏཱ་ལའི་བླ་མ་མཆོག").search("ཏ་ལའི་ལ་མ")
    assert (numbers(results)[0], results.suggestions[0]) == (1, "ཏཱ་ལའི་བླ་མ")


def test_a_far_rarer_spelling_is_doubted_though_it_has_hits(collect):
    usual = [f"སློབ་གྲྭ། w{n}" for n in range(220)]
    searcher = collect(*usual, *(f"སློབ་གྲ། x{n}" for n in range(11)), "བར་གྱུར། བཀའ་འགྱུར།")
    assert searcher.search("སློབ་གྲ").suggestions == ["སློབ་གྲྭ"]
    assert searcher.search("སློབ་གྲྭ").suggestions == []
    assert "བར་གྱུར" not in searcher.search("bka gyur").suggestions


def test_keywords_are_all_required_first_even_beside_an_exact_hit(collect):
    apart = "ཁོར་ཡུག " + " ".join(f"y{n}" for n in range(200)) + " གཏོར་བཤིག བོད།"
    searcher = collect("བོད་ཀྱི་ཁོར་ཡུག་གཏོར་བཤིག", apart, "ཁོར་ཡུག་གཏོར་བཤིག " * 5)
    assert numbers(searcher.search("བོད་ཁོར་ཡུག་གཏོར་བཤིག")) == [0, 1, 2]
    assert 1 in numbers(searcher.search("བོད་ཀྱི་ཁོར་ཡུག་གཏོར་བཤིག"))


def test_an_excluded_word_stays_out_with_a_fused_particle(collect):
    assert numbers(collect("ཆབ་མདོར་ཕེབས། ལྷ་སར།", "ཆབ་མདོར་སོང་།").search("ཆབ་མདོ -ལྷ་ས")) == [1]
