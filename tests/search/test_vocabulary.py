import pytest

from tests.support.corpora import corpus_of
from tshol.search.vocabulary import completions, equivalents, segments
from tshol.text.tokens import spell, words

TEXTS = [
    "ལྷ་སའི་ལོ་རྒྱུས།",
    "བོད་ཀྱི་ལོ་རྒྱུས།",
    "གཞིས་རྩེ་ལ་ཕེབས།",
    "ཡུལ་ཤུལ་གྱི་དགོན་པ།",
    "ཇོ་ཁང་། རྟ། ནོར་ཝེ། དབུས་གཙང་།",
    "昌都",
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(tmp_path_factory.mktemp("vocabulary"), TEXTS)


def others(text, corpus):
    return [spell(found.words) for found in equivalents(words(text), corpus)]


@pytest.mark.parametrize(
    "name", ["拉萨", "拉薩", "LHASA", "lasa", "La Sa", "Lāsà", "la1 sa4", "la1sa4"]
)
def test_any_name_finds_the_tibetan(name, corpus):
    assert others(name, corpus) == ["ལྷ་ས"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("ཆབ་མདོ", "昌都"),
        ("ཆབ་མདོའི", "昌都"),
        ("monasteries", "དགོན་པ"),
        ("U-Tsang", "དབུས་གཙང"),
        ("Norway", "ནོར་ཝེ"),
        ("马", "རྟ"),
        ("拉萨历史", "ལྷ་སའི་ལོ་རྒྱུས"),
        ("西藏的历史", "བོད་ཀྱི་ལོ་རྒྱུས"),
        ("Tibet's history", "བོད་ཀྱི་ལོ་རྒྱུས"),
        ("གཞིས་ཀ་རྩེ་ལ་ཕེབས", "གཞིས་རྩེ་ལ་ཕེབས"),
        ("ཡུས་ཧྲུའུའི་དགོན་པ", "ཡུལ་ཤུལ་གྱི་དགོན་པ"),
    ],
)
def test_rewrites(query, found, corpus):
    assert others(query, corpus) == [found]


@pytest.mark.parametrize("query", ["北京", "拉", "ལྷ་ས", "ལྷ་ཁང་ཆེ", "拉萨" * 500], ids=len)
def test_only_what_occurs_is_offered(query, corpus):
    assert others(query, corpus) == []


def test_segments_are_the_longest_terms(corpus):
    assert segments(words("history of la sa"), corpus) == [
        (0, 1, [("ལོ", "རྒྱུས")]),
        (2, 4, [("ལྷ", "ས")]),
    ]
    assert segments(words("西藏大学历史"), corpus) == [(0, 4, []), (4, 6, [("ལོ", "རྒྱུས")])]


def test_one_character_inside_an_unknown_word_is_no_term(corpus):
    assert segments(words("马列"), corpus) == []


def test_completions_lead_to_hits(corpus):
    assert completions("拉", corpus, 5) == ["拉萨"]
    assert completions("jokh", corpus, 5) == ["Jokhang"]
    assert completions("ཇོ་ཁ", corpus, 5) == ["ཇོ་ཁང"]
    assert completions("ཇོ་ཁ་", corpus, 5) == completions(" ", corpus, 5) == []
