import random
import struct
from itertools import groupby, pairwise

import pytest

from tshol.index.building import analysis
from tshol.index.building.counting import hashes_of
from tshol.index.offsets import locate
from tshol.index.table import Table, build_table
from tshol.index.terms import to_stream, to_term, to_word
from tshol.text.tokens import BREAK, tokenize

PIECES = [
    *"ཀ སྐུ བོད ཿ ི ྐ ་ ་ ་ ་ ་ ་ ༌ ། ། ༔ ༄ 国 。 ， . , : a B 1 ༢ (".split(),
    *"\u200b \u0f37 ½ ﷺ \ufe70 😀".split(),
    *"༧ ༧ ༸ ༧གོང་ས ༧་གོང་ས ཚེས་༧ ྈ ྇ \u0301 [12b.3] [༧བ] {D13} [ ] \0".split(),
    *(" ", " ", "། །", "\n", "\n\n", "\r\n", "\u00a0"),
]


@pytest.mark.parametrize(("part_length", "at_once"), [(8192, 1_000_000), (3, 12), (40, 300)])
def test_analysing_in_pieces_equals_tokenizing_the_whole(monkeypatch, part_length, at_once):
    monkeypatch.setattr(analysis, "_PART_LENGTH", part_length)
    monkeypatch.setattr(analysis, "_CHARACTERS_AT_ONCE", at_once)
    monkeypatch.setattr(analysis, "_SLOT_BITS", 4)  # so that pieces contend for slots
    monkeypatch.setattr(analysis, "_REMEMBERED_CHARACTERS", 9000)
    rng, analyser = random.Random(3), analysis.Analyser()
    for _ in range(100):
        lengths = rng.choices([0, 3, 30, 600], k=rng.randint(1, 5))
        texts = ["".join(rng.choices(PIECES, k=length)) for length in lengths]
        for text, analysed in zip(texts, analyser.analyse(texts), strict=True):
            check(text, *analysed)


@pytest.mark.parametrize("unit", ["国", "ཀ ", "1.", "слово ", "ཀ\n"])
def test_blocks_are_short_where_nothing_ends_a_piece(unit):
    text = unit * 30_000
    (analysed,) = analysis.Analyser().analyse([text])
    checkpoints = [number for (number,) in struct.iter_unpack("I", analysed.checkpoints)]
    starts = [*checkpoints[len(checkpoints) // 2 :], len(text)]
    assert max(end - start for start, end in pairwise(starts)) < 10_000
    check(text, *analysed)


def test_a_vast_word_is_no_syllable_of_the_index():
    analyser = analysis.Analyser()
    analyser.analyse(["ཀ" * 5000 + "་བོད"])
    assert analyser.syllables == {"བོད"}


def check(text, stream, halves, packed_checkpoints, hashes):
    tokens = list(tokenize(text))
    runs = groupby([token.word for token in tokens], BREAK.__eq__)
    words = [word for ends, run in runs for word in ([BREAK] if ends else run)]
    words = words[1:] if words[:1] == [BREAK] else words
    assert stream == (to_stream(words) if words else " "), repr(text)
    assert halves.split()[1:-1] == ["-".join(pair) for pair in pairwise(stream.split())]
    assert hashes == hashes_of(stream)
    spaces = [at for at, character in enumerate(stream) if character == " "]
    ranges = [(a, b) for a, b in pairwise(spaces) if stream[a + 1] != BREAK]
    spans = [(token.start, token.end) for token in tokens if token.word != BREAK]
    checkpoints = [number for (number,) in struct.iter_unpack("I", packed_checkpoints)]
    assert locate(text, stream, ranges, checkpoints) == locate(text, stream, ranges) == spans


def test_each_word_has_a_term_of_its_own():
    letters = [chr(code) for code in range(0x0F40, 0x0FBD)]
    words = [*letters, *(f"ཀ{letter}" for letter in letters), "a", "1", "国", "é", BREAK]
    assert [to_word(to_term(word)) for word in words] == words
    assert to_term("a" * 500) != to_term("a" * 499 + "b")
    assert len(to_term("ཀ" * 500)) < 100


def test_table_finds_what_a_dict_does():
    rng = random.Random(5)
    keys = {"".join(rng.choices("abཀ ", k=rng.randint(1, 4))) for _ in range(150)}
    rows = {key: [key * 2, "x"] for key in keys}
    table = Table(build_table({"a": ["more"]}, build_table(rows)))
    rows["a"] = [*rows.get("a", []), "more"]
    for key in [*keys, "zz", "!"]:
        assert sorted(table.get(key)) == sorted(rows.get(key, []))
        assert {k for k, _ in table.starting_with(key)} == {k for k in rows if k.startswith(key)}
    assert Table(build_table({})).get("a") == []
