import pytest

from tests.support.collections import build_collection

PAGES = {
    "ཚང་མར་བཀྲ་ཤིས་བདེ་ལེགས་ཞུ།": 40,
    "ཁྱེད་ལ་བཀྲ་ཤིས་བདེ་ལེག": 1,
    "བོད་ཀྱི་ལོ་རྒྱུས་སློབ་སྦྱོང་བྱེད།": 3,
    "ལོངས་སྤྱོད་དང་ཀུན་སྤྱོད།": 5,
    "རི་མོ་བྲིས།": 12,
    "ར་མོ་འཚོ།": 1,
    "ཀུནད་ལ་ཕན།": 1,
    "ཀུན་གྱིས་ཤེས།": 1,
    "ཆུ་ཚོད་གསུམ།": 1,
    "ཚོད་ལྟ་བྱས་པ་རེད།": 1,
}


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    pages = [{"text": text} for text, copies in PAGES.items() for _ in range(copies)]
    return build_collection(tmp_path_factory.mktemp("suggestions"), pages)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        pytest.param("ལོ་རགྱུས", "ལོ་རྒྱུས", id="unstacked"),
        pytest.param("སློབ་སྦྱོད", "སློབ་སྦྱོང", id="the word before decides"),
        pytest.param("ལོངས་སྦྱོད", "ལོངས་སྤྱོད", id="and decides otherwise"),
        pytest.param("བོད་ཀྱི་ལ་རྒྱུས", "བོད་ཀྱི་ལོ་རྒྱུས", id="a valid syllable"),
        pytest.param("བོདཀྱི་ལོ་རྒྱུས", "བོད་ཀྱི་ལོ་རྒྱུས", id="missing tsheg"),
        pytest.param("བོ་ད་ཀྱི་ལོ", "བོད་ཀྱི་ལོ", id="extra tsheg"),
        pytest.param("བོ་དཀྱི་ལོ", "བོད་ཀྱི་ལོ", id="moved tsheg"),
        pytest.param("བོདཏཀྱི་ལོ", "བོད་ཀྱི་ལོ", id="letter for a tsheg"),
        pytest.param("བ་ད་ཀྱི་ལོ", "བོད་ཀྱི་ལོ", id="tsheg for a letter"),
        pytest.param("ཛྷོད་ཀྱི་ལོ", "བོད་ཀྱི་ལོ", id="one key, two characters"),
        pytest.param("བོད་གི་ལོ", "བོད་ཀྱི་ལོ", id="particle"),
        pytest.param("ལྟ་བྱས་རེད", "ལྟ་བྱས་པ་རེད", id="one-letter syllable dropped"),
        pytest.param("ཏྲ་ཤི་དེ་ལེགས་ཞུ", "བཀྲ་ཤིས་བདེ་ལེགས་ཞུ", id="by ear"),
        pytest.param("བཀྲ་ཤིས་བདེ་ལེག", "བཀྲ་ཤིས་བདེ་ལེགས", id="a typo that one page has"),
        pytest.param("ཀུནད", "ཀུན", id="an old spelling that one page has"),
    ],
)
def test_first_suggestion(searcher, typed, meant):
    assert searcher.search(typed).suggestions[0] == meant


@pytest.mark.parametrize("typed", ["བཀྲ་ཤིས་བདེ་ལེགས", "ར་མོ", "ཀུན་གྱིས", "ཆུ"])
def test_a_sound_query_gets_none(searcher, typed):
    assert searcher.search(typed).suggestions == []


def test_a_phrase_whose_pairs_occur_only_apart_is_not_offered(searcher):
    assert searcher.search("ཆུ་ཚོདད་ལྟ").suggestions == []
