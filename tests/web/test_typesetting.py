import random
import re

import pytest

from tshol.text.romanization.wylie import to_wylie, with_breaks_spelt
from tshol.text.tokens import BREAK, tokenize
from tshol.web import typesetting

HOST = "བོད.example".encode("idna").decode()


def text_of(markup):
    return re.sub("<[^>]*>", "", str(markup))


def test_highlights_change_nothing_in_wylie():
    chance = random.Random(0)
    for _ in range(300):
        pieces = ["འདུག ", "དེ་", "ནོ། །", "ཀ\u200b ", "ག  ", "x ", "༡ ", "ན་མཿ "]
        text = "".join(chance.choices(pieces, k=8))
        tokens = [token for token in tokenize(text) if token.word != BREAK]
        spans = sorted(token[1:] for token in chance.sample(tokens, 3))
        shown = typesetting.marked(with_breaks_spelt(text), spans, to_wylie)
        assert shown.striptags() == " ".join(to_wylie(text).split())


@pytest.mark.parametrize("at", [0, 140, 450, 896])
def test_a_long_title_is_cut_between_syllables_and_keeps_its_match(at):
    title = "སྒྲ་" * (at // 4) + "བོད་" + "སྒྲ་" * (224 - at // 4)
    shown = typesetting.heading(title, [(at // 4 * 4, at // 4 * 4 + 3)])
    assert "<mark>བོད</mark>" in shown and len(text_of(shown)) < 170
    assert set(re.split("[་… ]+", text_of(shown))) == {"སྒྲ", "བོད", ""}


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (f"https://{HOST}/%E0%BD%96%E0%BD%BC?a=%2F%20", "https://བོད.example/བོ?a=%2F%20"),
        ("https://xn--pple-43d.example/%E2%80%AE/%E0%80%80", None),
        (f"https://xn--9.example/{HOST}", None),
    ],
)
def test_only_tibetan_and_chinese_are_decoded_in_an_address(url, shown):
    assert typesetting.readable_url(url) == (shown or url)
