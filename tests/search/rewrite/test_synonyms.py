import pytest

from tests.support.index_views import index_of
from tshol.search.rewrite.synonyms import completions, equivalents, segments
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
def index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("vocabulary"), TEXTS)


def others(text, index):
    return [spell(found.words) for found in equivalents(words(text), index)]


@pytest.mark.parametrize(
    "name", ["拉萨", "拉薩", "LHASA", "lasa", "La Sa", "Lāsà", "la1 sa4", "la1sa4"]
)
def test_any_name_finds_the_tibetan(name, index):
    assert others(name, index) == ["ལྷ་ས"]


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
def test_rewrites(query, found, index):
    assert others(query, index) == [found]


@pytest.mark.parametrize("query", ["北京", "拉", "ལྷ་ས", "ལྷ་ཁང་ཆེ", "拉萨" * 500], ids=len)
def test_only_what_occurs_is_offered(query, index):
    assert others(query, index) == []


def test_segments_are_the_longest_terms(index):
    assert segments(words("history of la sa"), index) == [
        (0, 1, [("ལོ", "རྒྱུས")]),
        (2, 4, [("ལྷ", "ས")]),
    ]
    assert segments(words("西藏大学历史"), index) == [(0, 4, []), (4, 6, [("ལོ", "རྒྱུས")])]


def test_one_character_inside_an_unknown_word_is_no_term(index):
    assert segments(words("马列"), index) == []


def test_completions_lead_to_hits(index):
    assert completions("拉", index, 5) == ["拉萨"]
    assert completions("jokh", index, 5) == ["Jokhang"]
    assert completions("ཇོ་ཁ", index, 5) == ["ཇོ་ཁང"]
    assert completions("ཇོ་ཁ་", index, 5) == completions(" ", index, 5) == []
