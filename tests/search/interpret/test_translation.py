"""Queries in English and Chinese. The pages are model-written."""

import random

import pytest

from tests.support.collections import marked, numbers, store_pages
from tshol.collection import Collection
from tshol.search.searcher import Searcher
from tshol.settings import load_settings
from tshol.vocabulary.edit import add_term

PAGES = {
    "gloss": "དཔེ་སྐྲུན་ཁང་ (Education Press) ནས་དེབ་ཐོན།",
    "education": "ཕྲུ་གུའི་ཤེས་ཡོན་གལ་ཆེ། སློབ་གསོ་ཡར་རྒྱས་གཏོང་དགོས།",
    "fast": "བཙོན་པ་གཉིས་ཀྱིས་ཟས་བཅད་ངོ་རྒོལ་བྱས།",
    "hunger": "ལྟོགས་སྐོམ་ཆེན་པོ་བྱུང་།",
    "cancer": "སྐྲན་ནད་ཀྱི་སྨན་གསར་པ།",
    "by ear": "གཟུགས་ཅན་གཅེར་བུ།",
    "poem": "阳光照山",
    "arrest": "ཉེན་རྟོག་པས་ལྷ་སར་གྲྭ་པ་དྲུག་འཛིན་བཟུང་བྱས་འདུག",
    "police": "ཉེན་རྟོག་པ་ཞིག་ཁྲོམ་ལ་ཕྱིན།",
    "name": "སྐུ་ཞབས་བསྟན་འཛིན་ཆོས་གྲགས་ལགས་ཕེབས།",
    "pieces of the name": "བསྟན་འཛིན་ལགས། ཆོས་གྲགས་ལགས།",
    "loan": "སྲིད་འཛིན་ཨོ་བྷ་མས་གསུངས།",
    "latin name": "སྲིད་འཛིན་ Trump ཡིས་བཤད།",
    "song": "གླུ་གཞས་སྙན་མོ།",
    "went": "ཁོ་སོང་།",
    "title": "རྒྱ་གར་སྐད་དུ། ཨཱརྱ་ལངྐཱ་ཨ་བ་ཏཱ་ར་མ་ཧཱ་ཡཱ་ན་སཱུ་ཏྲ།",
    "united": "མཉམ་སྦྲེལ་རྒྱལ་ཚོགས། ཨ་རི།",
    "mantra": "ཨུན་ཧཱུྃ།",
    "ngaba": "ངོ་རྒོལ་ཞིག་རྔ་བར་བྱུང་།",
    "organisation": "རྒྱ་ནག་གི་སྒྲིག་འཛུགས་ཤིག",
}


@pytest.fixture(scope="module")
def searcher(collect):
    return collect(*PAGES.values())


def found(results):
    return [list(PAGES)[number] for number in numbers(results)]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("education", "education"),
        ("教育", "education"),
        ("hunger strikes", "fast"),
        ("絕食", "fast"),
        ("Chinese organisations", "organisation"),
        ("Police arrested six monks in Lhasa", "arrest"),
        ("警方在拉萨逮捕6名僧人", "arrest"),
        ('Police say "six monks arrested" in Lhasa', "arrest"),
        ("ལྷ་ས monks", "arrest"),
        ("Tenzin Choedrak", "name"),
        ("丹增曲扎", "name"),
        ("Obama", "loan"),
        ("特朗普", "latin name"),
        ("song", "song"),
        ("UN", "united"),
        ("rnga ba protest", "ngaba"),
        ("police +Lhasa", "arrest"),
        ("Laṅkāvatāra", "title"),
    ],
)
def test_the_subject_comes_first(searcher, query, first):
    results = searcher.search(query)
    assert (found(results)[0], results.hits[0].match) == (first, "near")
    assert results.hits[0].highlights


def test_the_typed_word_is_still_an_exact_hit(searcher):
    results = searcher.search("education")
    assert (found(results), results.exact_total) == (["education", "gloss"], 1)
    assert found(searcher.search("song", mode="exact")) == ["went"]


@pytest.mark.parametrize(
    ("query", "pages"), [("cancer", ["cancer"]), ("护照", []), ("hunger strike", ["fast"])]
)
def test_no_word_is_read_by_ear_or_in_pieces(searcher, query, pages):
    assert found(searcher.search(query)) == pages


def test_each_word_is_shown_as_searched_or_ignored(searcher):
    results = searcher.search("the monks of Lhasa juxtaposed")
    readings = {word.word: word.searched_as for word in results.words}
    assert readings == {"monks": ["གྲྭ་པ"], "Lhasa": ["ལྷ་ས"]}
    assert results.ignored == ["the", "of", "juxtaposed"]
    assert marked(results.hits[0].snippet, results.hits[0].highlights) == ["ལྷ་སར", "གྲྭ་པ"]


def test_no_word_of_any_query_vanishes(searcher):
    rng = random.Random(13)
    pool = "monks police Lhasa of qzxv juxtaposed U.S. 2014 教育 逮捕 的 龘 cancer Tenzin".split()
    for _ in range(60):
        typed = rng.choices(pool, k=rng.choice([2, 3, 6, 30]))
        results = searcher.search(" ".join([*typed, "education"]))
        told = " ".join([*(word.word for word in results.words), *results.ignored])
        assert all(word.replace(".", "") in told for word in typed), typed


def test_the_operators_vocabulary_overrides_the_lexicon(tmp_path):
    settings = load_settings(tmp_path)
    with Collection(settings) as collection:
        store_pages(collection.store, [{"text": "སྐྲན་ནད།"}, {"text": "ཀརྐ་ཊ།"}])
        collection.publish()
        assert numbers(Searcher.from_settings(settings).search("cancer")) == [0]
        add_term(collection.store, "ཀརྐ་ཊ", {"en": ["cancer"]})
        collection.publish()
    searcher = Searcher.from_settings(settings)
    assert numbers(searcher.search("cancer")) == numbers(searcher.search("cancers")) == [1]


def test_several_keywords_match_together_and_so_make_a_feed(searcher):
    total, entries = searcher.feed("police Lhasa monks arrest")
    assert (total, [entry.hit.why for entry in entries]) == (1, ["vocabulary"])


def test_pages_in_english_are_found_inflected_and_lead_if_their_title_matches(collect):
    tibetan = [{"title": "སློབ་གསོ།", "text": f"སློབ་གསོ། ཤེས་ཡོན། w{n}"} for n in range(40)]
    english = {"title": "Education policy", "text": "Two monks were arrested. " * 9}
    searcher = collect(english, *tibetan)
    assert numbers(searcher.search("education"))[0] == 0
    assert numbers(searcher.search("monk arrest")) == [0]
    assert searcher.search("title:教育").total == 41


def test_a_set_phrase_that_few_pages_have_is_also_found_by_its_words(collect):
    searcher = collect("མར་ཞུ་བ། ཇ་འཐུང་།", "ཇ་སྲུབ་མ་འཐུང་།", "ཇ་ཁང་།")
    assert numbers(searcher.search("butter tea")) == [1, 0]


@pytest.mark.parametrize("query", ["Lhasa", "拉萨"])
def test_a_name_of_the_vocabulary_is_not_read_by_ear(collect, query):
    assert not collect("ལུས་ལ་སེར་བུས་ཕོག", "བག་ལ་ཞ་བའི་ལ་ས།").search(query).total
