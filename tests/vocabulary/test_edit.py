import pytest

from tshol.errors import TsholError
from tshol.index.word_lists import vocabulary
from tshol.index.word_lists.starter_vocabulary import Kind, Name, starter_entries
from tshol.store.database import Store
from tshol.text.tokens import is_syllable
from tshol.vocabulary.edit import add_term, list_terms, remove_term


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path) as opened:
        yield opened


def entry(store, term):
    return next((found for found in list_terms(store) if found.term == term), None)


def test_the_starter_is_in_force_with_babels_names(store):
    assert len(list_terms(store)) > 700
    assert entry(store, "ལྷ་ས").source == "starter"
    assert entry(store, "ནོར་ཝེ").zh == ["挪威"]
    assert all(is_syllable(term) for term in starter_entries())


def test_adding_merges_on_the_term_however_it_is_typed(store):
    assert add_term(store, "ཀ་ཁ།", {"zh": ["甲乙；丙丁"]})
    assert add_term(store, "ཀ༌ཁ་", {"en": ["Muscat, Oman"], "variants": ["ག་ང, ཅ་ཆ"]})
    assert not add_term(store, "ཀ་ཁ", {"en": ["muscat oman"]})
    added = entry(store, "ཀ་ཁ།")
    assert (added.zh, added.en, added.source) == (["甲乙", "丙丁"], ["Muscat, Oman"], "added")
    assert added.variants == ["ག་ང", "ཅ་ཆ"]


def test_list_filters_by_any_name(store):
    assert "ལྷ་ས" in [found.term for found in list_terms(store, "拉薩")]
    assert [found.term for found in list_terms(store, "jokh")] == ["ཇོ་ཁང"]


def test_a_term_added_after_its_removal_starts_afresh(store):
    add_term(store, "ལྷ་ས", {"en": ["Lassa"]})
    remove_term(store, "ལྷ་ས།")
    assert entry(store, "ལྷ་ས") is None
    add_term(store, "ལྷ་ས", {"en": ["Holy City"]})
    assert (entry(store, "ལྷ་ས").en, entry(store, "ལྷ་ས").zh) == (["Holy City"], [])


def test_changes_survive_a_new_starter(store, monkeypatch):
    remove_term(store, "ལྷ་ས", ["拉薩"])
    remove_term(store, "ཆབ་མདོ")
    add_term(store, "ཇོ་ཁང", {"en": ["Tsuklakhang"]})
    upgraded = {
        term: names | {"new": Name(Kind.ENGLISH, "New")}
        for term, names in starter_entries().items()
        if term != "ཇོ ཁང"
    }
    monkeypatch.setattr(vocabulary, "starter_entries", lambda: upgraded)
    assert (entry(store, "ལྷ་ས").zh, entry(store, "ལྷ་ས").en) == ([], ["Lhasa", "New"])
    assert entry(store, "ཆབ་མདོ") is None
    assert entry(store, "ཇོ་ཁང").en == ["Tsuklakhang"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda store: remove_term(store, "拉萨"), "It is a name of ལྷ་ས"),
        (lambda store: remove_term(store, "ལྷ་ས", ["Lhasa", "Paris"]), "Paris is not a name"),
        (lambda store: add_term(store, "།", {}), "no letters"),
        (lambda store: add_term(store, "ཀ", {"en": ["a" * 301]}), "too long"),
    ],
)
def test_a_refused_change_changes_nothing(store, change, message):
    with pytest.raises(TsholError, match=message):
        change(store)
    assert store.last_change() == 0


def test_a_term_typed_in_wylie_is_kept_in_tibetan(store):
    add_term(store, "mkha' spyod", {"en": ["Khechara"]})
    assert [entry.term for entry in list_terms(store, "khechara")] == ["མཁའ་སྤྱོད"]


def test_one_wylie_syllable_is_tibetan_unless_it_is_the_english(store):
    add_term(store, "chos", {"en": ["qqa"]})
    add_term(store, "gang", {"en": ["qqb"]})
    add_term(store, "song", {"variants": ["ཀ་ཁ"], "en": ["qqc"]})
    assert {entry.term for entry in list_terms(store, "qq")} == {"ཆོས", "གང", "song"}
    for term in ("chos", "gang", "song"):
        remove_term(store, term)
    assert not list_terms(store, "qq")
