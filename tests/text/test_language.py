import pytest

from tests.support.documents import CHINESE, MENU_ITEMS, TEXT
from tshol.text.language import detect_language

DZONGKHA = "སློབ་ཕྲུག་ཚུ་ ཐིམ་ཕུག་ལུ་འགྱོ་སྟེ་ ལཱ་འབད་དོ་ཡོདཔ་ཨིན་མས།"
ENGLISH = "A new library has opened in the city, and students come to read there every day. "


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (TEXT, "bo"),
        (TEXT * 500, "bo"),
        ("བོད", "bo"),
        ("ཁོང་ཨིན་ཡུལ་ལ་ཕེབས་པ་རེད།", "bo"),
        ("བྱིས་པ་ལུ་གུ་དང་མཉམ་དུ་འབད་བརྩོན་བྱེད།", "bo"),
        ("ཨོཾ་མ་ཎི་པདྨེ་ཧཱུྃ།", "bo"),
        (TEXT + ENGLISH * 4, "bo"),
        (ENGLISH * 100 + TEXT * 40, "bo"),
        (DZONGKHA, "dz"),
        (DZONGKHA * 500, "dz"),
        (DZONGKHA.replace("་", "༌"), "dz"),
        ("ཁོ་སློབ་དཔོན་ཨིན།", "dz"),
        (" ".join(MENU_ITEMS) + CHINESE * 3, "other"),
        (ENGLISH * 3 + "བོད་ཡིག", "other"),
        ("Тибетское письмо называется བོད་ཡིག и используется давно", "other"),
        ("", "other"),
        ("2017 \ud800", "other"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_language(text, language):
    assert detect_language(text) == language
