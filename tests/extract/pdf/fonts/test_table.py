import pytest
from rapidfuzz.distance import Levenshtein

from tests.support.documents import PARAGRAPHS
from tests.support.typeset_pdfs import lexicon_prose, typeset, wrapped
from tshol.extract.pdf.fonts import sample_lines
from tshol.extract.pdf.fonts.table import glyph_table
from tshol.extract.pdf.soundness import LOST
from tshol.extract.pdf.text_layer import read_text_layer
from tshol.text.tokens import words

STORY = " ".join(PARAGRAPHS)
SANSKRIT = "ཨོཾ་བཛྲ་ཀྲོ་དྷ་ཧ་ཡ་གྲཱི་ཝ་ཧཱུྃ་ཕཊ། ཨུཥྞཱི་ཥ་ཏིཥྛ་ལཀྵྨཱི་པདྨེ། "


def decoded(text, **options):
    lines = wrapped(text)
    body = typeset([lines[at : at + 24] for at in range(0, len(lines), 24)], **options)
    layer = read_text_layer(body)
    table = glyph_table(body, layer, {})
    return "".join(line.symbols.translate(table) for line in layer.lines())


def share_right(text, **options):
    return Levenshtein.normalized_similarity(words(text), words(decoded(text, **options)))


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(sample_lines, "read_line", lambda image: pytest.fail("OCR was called"))


@pytest.fixture
def illegible(monkeypatch):
    monkeypatch.setattr(sample_lines, "read_line", lambda image: [])


def test_a_sound_text_layer_is_used_as_it_is(no_ocr):
    assert decoded(SANSKRIT + STORY, claims="sound") == SANSKRIT + STORY


@pytest.mark.parametrize("claims", ["none", "first letters"])
def test_a_fonts_own_tables_settle_stacks_that_ocr_cannot(claims):
    assert words(decoded(SANSKRIT + STORY, claims=claims, font_tables=True)) == words(
        SANSKRIT + STORY
    )


@pytest.mark.parametrize("claims", ["none", "scrambled", "first letters"])
def test_a_font_is_learnt_from_its_shapes(claims):
    assert words(decoded(STORY, claims=claims)) == words(STORY)


def test_a_vowel_that_is_drawn_first_is_read_after_its_stack():
    assert share_right(STORY, marks_first=True) > 0.97


def test_a_page_may_be_turned():
    assert words(decoded(STORY, turned=True)) == words(STORY)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_any_words_are_read_back(seed):
    assert share_right(lexicon_prose(seed, 600)) > 0.99


@pytest.mark.slow
def test_spelling_solves_a_typeface_that_ocr_cannot_read(illegible):
    assert share_right(lexicon_prose(3, 2500)) > 0.93


def test_too_little_of_such_a_typeface_is_not_guessed_at(illegible):
    assert set(decoded(STORY)) <= {LOST, " "}
