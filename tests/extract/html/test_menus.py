import random

import pytest

from tests.support.websites import tibetan
from tshol.extract import document
from tshol.extract.html import menus

URL = "https://example.org/a/b"
ITEM = '<li><a href="{0}" class=x><svg><path d="M1"/></svg><p>ལེ་ཚན་ &amp; {0}</p></a></li>'
ODDITIES = """
    </div> <div> </nav> <nav> <b> </b> </a> <li> </li> <p> </p> <ul> </ul> <svg> </svg> <span/> <!--
    --> <script> </script> <table> <td> <textarea> <button> </button> <hr> <h1> </main> < > " '
    <a|href=/odd> <a|hreflang=bo|href=/1>x</a> <a|rel=nofollow|href=/2>y</a> <A|HREF=/3>z</A>
    <div|onclick="location='/4'">go</div> <div|id=app></div> <span|style="font-family:Dedris">2R.-
    <li><div><li></li></div></li> <base|href=/c/> <a|data-tshol-menu></a> ཀ་ཁ།
"""


def page(chance, oddities):
    text = chance.choice([tibetan(chance.random(), 12), tibetan(1, 1), ""])
    items = [ITEM.format(chance.choice([f"/{n}", f"p{n}"])) for n in range(10)]
    pieces = ["<title>A | B</title><div>", "<nav class=top>", "<ul>", *items, "</ul>", "</nav>"]
    pieces += [
        f"<main><h1>A</h1><p>{text}</p><a href=/1>more</a></main>",
        "</div><script>a</script>",
    ]
    for _ in range(oddities):
        odd = chance.choice(ODDITIES.split()).replace("|", " ")
        pieces.insert(chance.randrange(len(pieces)), odd)
    return "".join(pieces).encode()


def test_a_menu_is_cut_from_its_second_time_on():
    markup = page(random.Random(1), 0)
    menus._known.clear()
    assert menus.cut_menus(markup) == (markup, [])
    lean, (links,) = menus.cut_menus(markup)
    assert (len(links), lean.count(b"<a ")) == (10, 2)


@pytest.mark.parametrize("oddities", range(4))
def test_cutting_changes_no_result(monkeypatch, oddities):
    chance = random.Random(oddities)
    for markup in (page(chance, oddities) for _ in range(150)):
        with monkeypatch.context() as patch:
            patch.setattr(document, "cut_menus", lambda markup: (markup, []))
            whole = document.extract_document(markup, URL, "text/html; charset=utf-8")
        menus.cut_menus(markup)
        assert document.extract_document(markup, URL, "text/html; charset=utf-8") == whole, markup
