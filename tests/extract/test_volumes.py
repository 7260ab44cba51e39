import random

from tests.support.office import read
from tshol.extract.volumes import front_of

FORMULA = "༄༅། །རྒྱ་གར་སྐད་དུ། སཱུརྱ་\n[2a.2]སཱུ་ཏྲ། བོད་སྐད་དུ། ཉི་མའི་{མདོའ,མདོ}། བམ་པོ་དང་པོ། "
WORDS = "འདི་སྐད་བདག་གིས་ཐོས་པ་དུས་གཅིག་ན། "
TITLE = "ཉི་མའི་མདོའ། སཱུརྱ་སཱུ་ཏྲ།"


def split(text):
    return dict(read(text.encode(), "vol_2.txt", "text/plain; charset=utf-8").parts)


def test_works_are_titled_and_know_their_folio():
    parts = split(
        f"[1a]\n[1a.1]༄༅། །མདོ་སྡེ་ཁ་བཞུགས་སོ། །\n[1b.1]{WORDS * 10}\n[2a]\n[2a.1]{{D13}}{FORMULA}"
        f"{{D14a}}{WORDS}\n[3b.1]{{D15}}{{D15-1}}{FORMULA}{{D15-2}}{WORDS}{{D13}}{WORDS}"
    )
    assert {fragment: (part.title, part.places) for fragment, part in parts.items()} == {
        "": ("མདོ་སྡེ་ཁ་བཞུགས་སོ།", ()),
        "D13": (TITLE, ()),
        "D14a": (f"{WORDS.strip()} (D14a)", ((0, "f. 2a.2"),)),
        "D15-1": (TITLE, ()),
        "D15-2": ("ཉི་མའི་མདོའ། (D15-2)", ((0, "f. 2a.2"),)),
        "D13.2": ("ཉི་མའི་མདོའ། (D13)", ((0, "f. 2a.2"),)),
    }
    assert parts["D13"].fields == {"work": "D13", "sanskrit_title": "སཱུརྱ་སཱུ་ཏྲ།"}
    assert parts["D13"].text.startswith("[2a]\n[2a.1]{D13}༄")


def test_a_continuation_does_not_take_the_next_works_title():
    volume = read(f"[1a.1]{WORDS * 10}{{D13}}{FORMULA}".encode(), "vol_2.txt", "text/plain")
    assert front_of(volume, "file:///vol_2.txt").title == "vol 2 (before D13)"


def test_a_mention_of_a_marker_splits_nothing():
    assert split(f"{WORDS * 5} See {{D13}} in the catalogue.") == {}


def test_the_parts_are_the_whole_text():
    chance = random.Random(3)
    pieces = [WORDS, FORMULA, "\n[5b]\n", "[5b.1]", "{D1}", "{D1-1}", "{D2}", " ", "\n"]
    for _ in range(200):
        text = "".join(chance.choices(pieces, k=chance.randrange(12))) + "{D9}" + WORDS
        joined = "".join("".join(part.text.split()) for part in split(text).values())
        assert joined == "".join(text.split())


def test_a_title_page_of_several_clauses():
    title = "ལས་ཐིག་གདབ་ཚུལ་དང་། གསལ་བའི་མེ་ལོང་བཞུགས་སོ།"
    assert split(f"{{D1}}༼ག༽༄༅། །{title}{WORDS}")["D1"].title == title
