import io

import pytest

from tshol.errors import TsholError
from tshol.store.database import Store
from tshol.vocabulary.csv_file import export_vocabulary, import_vocabulary
from tshol.vocabulary.edit import add_term, list_terms, remove_term


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "data") as opened:
        yield opened


def added(store):
    return [(e.term, e.zh, e.en) for e in list_terms(store) if e.source == "added"]


def exported(store):
    stream = io.BytesIO()
    export_vocabulary(store, stream)
    return stream.getvalue()


def test_two_files_merge_on_the_tibetan_term(store):
    import_vocabulary(store, "bo\tzh\nཀ་ཁ།\t甲乙\n".encode())
    report = import_vocabulary(store, "bo\ten\nཀ་ཁ་\tSt. John's, Antigua\n".encode())
    assert (report.rows, report.changed) == (1, 1)
    assert added(store) == [("ཀ་ཁ།", ["甲乙"], ["St. John's, Antigua"])]
    assert import_vocabulary(store, "bo\tzh\nཀ་ཁ།\t甲乙\n".encode()).changed == 0


@pytest.mark.parametrize(
    "saved",
    [
        "ཀ་ཁ,甲乙,Abc\n".encode(),
        "bo,zh,en\nཀ་ཁ | ག་ང,甲乙,Abc\n".encode(),
        "1\t甲乙\tAbc\tཀ་ཁ\n".encode(),
        "My terms\n\nEnglish;Chinese;Tibetan;Notes\r\nAbc;甲乙;ཀ་ཁ;checked\r\n".encode("utf-16"),
        "藏文,中文,英文\nཀ་ཁ,甲乙,Abc\n".encode("gb18030"),
    ],
)
def test_files_as_people_save_them(store, saved):
    import_vocabulary(store, saved)
    assert added(store) == [("ཀ་ཁ", ["甲乙"], ["Abc"])]


def test_a_row_without_a_term_is_reported(store):
    report = import_vocabulary(store, "bo,zh\n,丙丁\nཀ་ཁ,甲乙\n".encode(), name="terms.csv")
    assert report.rows == 1
    assert report.skipped == ["terms.csv, line 2: skipped, as it has no Tibetan term."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one,two\n", "has no terms"),
        ("Term,Spelling in script\nyoghurt,ཞོ\n", "has no terms"),
        (f"bo,en\nཀ,a\nཁ,{'b' * 400}\n", "line 3.*too long"),
    ],
)
def test_a_bad_file_changes_nothing(store, text, message):
    with pytest.raises(TsholError, match=message):
        import_vocabulary(store, text.encode())
    assert store.last_change() == 0


def test_export_and_import_round_trip_with_removals(store, tmp_path):
    add_term(store, "ཀ་ཁ", {"en": ['=Say "ka", kha'], "synonyms": ["ག"], "pinyin": ["kǎ kā"]})
    add_term(store, "ལྷ་ས", {"en": ["Lassa"]})
    remove_term(store, "ལྷ་ས", ["拉萨"])
    remove_term(store, "ཆབ་མདོ")
    remove_term(store, "ཇོ་ཁང")
    add_term(store, "ཇོ་ཁང།", {"variants": ["Jokhang"]})
    with Store(tmp_path / "other") as other:
        import_vocabulary(other, exported(store))
        assert exported(other) == exported(store)


def test_importing_the_starter_stores_nothing(store, tmp_path):
    with Store(tmp_path / "empty") as empty:
        assert import_vocabulary(store, exported(empty)).changed == 0


def test_replace_leaves_only_the_file(store):
    import_vocabulary(store, "bo,en\nལྷ་ས,Lhasa\nཀ་ཁ,Abc\n".encode(), replace=True)
    assert [(e.term, e.zh, e.en) for e in list_terms(store)] == [
        ("ཀ་ཁ", [], ["Abc"]),
        ("ལྷ་ས", [], ["Lhasa"]),
    ]
    with pytest.raises(TsholError, match="has no terms"):
        import_vocabulary(store, b"", replace=True)


@pytest.mark.parametrize(
    "text",
    [
        "Tibetan,Translation,Wylie\nཀ་ཁ,Abc,ka kha\n",
        "Term,Translation\nAbc,ཀ་ཁ\n",
        "Term,Tibetan\nAbc,ཀ་ཁ\n",
        "English,Translation\nAbc,ཀ་ཁ\n",
        "Tibetan,English\nAbc,ཀ་ཁ\n",
        "Wylie,Meaning\nka kha,Abc\n",
    ],
)
def test_the_term_is_the_tibetan_under_any_heading(store, text):
    assert import_vocabulary(store, text.encode()).ignored_columns == []
    assert added(store) == [("ཀ་ཁ", [], ["Abc"])]
    assert list_terms(store, "ka kha")[0].variants == []


def test_columns_that_are_not_used_are_named(store):
    report = import_vocabulary(store, "bo,Source,,Empty,en\nཀ་ཁ,a book,x,,Abc\n".encode())
    assert report.ignored_columns == ["Source", "#3"]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("law, doctrine; religion", ["law", "doctrine", "religion"]),
        ("Mount Everest, Chomolungma", ["Mount Everest", "Chomolungma"]),
        ("Xizang, Tibet, Land of Snows", ["Xizang", "Tibet", "Land of Snows"]),
        ("La Junta, Colorado", ["La Junta, Colorado"]),
        ("James, son of Zebedee", ["James, son of Zebedee"]),
        ("100,000 Songs (poems, songs)", ["100,000 Songs (poems, songs)"]),
        ("Body, Speech, Mind |", ["Body, Speech, Mind"]),
    ],
)
def test_a_comma_parts_english_names_unless_it_belongs_to_one(store, tmp_path, cell, names):
    import_vocabulary(store, f"bo\ten\nཀ་ཁ\t{cell}\n".encode())
    with Store(tmp_path / "other") as other:
        import_vocabulary(other, exported(store))
        assert added(store) == added(other) == [("ཀ་ཁ", [], names)]
