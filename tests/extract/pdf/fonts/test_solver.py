from collections import Counter, defaultdict

from tshol.extract.pdf.fonts.chunks import Chunk, by_symbol
from tshol.extract.pdf.fonts.sample_lines import choose
from tshol.extract.pdf.fonts.solver import Evidence, solve


def chunks_of(counts):
    return by_symbol(Chunk(symbols, None, 0, "", count=n) for symbols, n in counts.items())


def solved(counts, votes, ink):
    """The text of X. Every other symbol stands for itself, but Y for what OCR read for X."""
    chunks, read = chunks_of(counts), next(iter(votes))
    table = {ord(symbol): symbol for symbol in chunks} | {ord("X"): read, ord("Y"): read}
    ink, families = defaultdict(lambda: 1, ink), defaultdict(str)
    evidence = Evidence({"X": votes}, set(), defaultdict(dict), set("ིེོ"), ink, families)
    solve(table, {"X"}, chunks, evidence)
    return table[ord("X")]


def test_a_rare_letter_of_a_long_book_does_not_turn_into_one_that_has_a_glyph():
    common = dict.fromkeys([f"{letter}་" for letter in "ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚཛཞཟའཡརལཤསཨ"], 900)
    rare = dict.fromkeys(["X་", "Xོང་", "Xི་", "Xད་", "Xབ་", "Xེ་", "Xོ་", "Xལ་", "Xང་", "Xར་"], 50)
    assert solved(common | rare, {"ཧ": 5, "ད": 4}, {}) == "ཧ"


def test_a_stray_glyph_does_not_take_a_common_ones_text():
    counts = {"Xི་": 180, "Xིས་": 80, "Y་": 1}
    assert solved(counts, {"གྱ": 3}, {"X": 2}) == "གྱ"


def test_a_common_glyph_is_not_read_only_beside_stray_ones():
    chunks = chunks_of({"ab": 500, "ac": 400, "1a": 1, "2a": 1, "3a": 1})
    assert "ab" in [chunk.symbols for chunk in choose("a123", chunks, 3, Counter())]
