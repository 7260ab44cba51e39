import subprocess
import sys

import pytest

from tests.support.collections import build_collection
from tshol.errors import TsholError
from tshol.lexicon import entries as lexicon
from tshol.text.tokens import is_ideograph, is_syllable, spell, words


def test_every_entry_is_whole_and_in_normal_form():
    assert len({form for entry in lexicon.entries() for form in entry.forms}) >= 12_000
    for entry in lexicon.entries():
        assert all(entry.english.split("|")), entry
        assert any(map(is_ideograph, entry.chinese)), entry
        for form in entry.forms:
            assert words(spell(form)) == form, entry
            assert all(map(is_syllable, form)), entry


def test_an_edited_file_is_read_or_its_fault_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(lexicon, "PATH", path := tmp_path / "lexicon.tsv")
    path.write_bytes("\ufeff# A comment\r\n\r\nམེ་ཏོག་། | པདྨ\tflower\t花\r\n".encode())
    (entry,) = lexicon.entries.__wrapped__()
    assert entry.forms == [("མེ", "ཏོག"), ("པདྨ",)]
    path.write_text("\nམེ་ཏོག flower 花\n", "utf-8")
    with pytest.raises(TsholError, match="Line 2"):
        lexicon.entries.__wrapped__()


def test_a_query_in_tibetan_does_not_load_it(tmp_path):
    build_collection(tmp_path, [{"text": "ལྷ་ས། སློབ་གྲྭ།"}])
    program = (
        "import sys, tshol\n"
        "assert tshol.open(sys.argv[1]).search('ལྷ་སའི་སློབ་གྲྭ').total\n"
        "assert 'tshol.lexicon.entries' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)
