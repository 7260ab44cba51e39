import pytest

from tests.support.documents import ARTICLE, MENU
from tshol.extract.html.parse_cost import is_cheap_to_parse

ATTRIBUTES = " ".join(f"a{number}" for number in range(2000))


@pytest.mark.parametrize(
    "left_open",
    [
        "".join(f"<B id={number}>" for number in range(900)),
        "</b>" * 300 + "".join(f"<b id={number}>" for number in range(300)),
        f"<a {ATTRIBUTES}>",
        f'<font title=">" {ATTRIBUTES}>',
        f'<b title="></b>" {ATTRIBUTES}>',
        f'<!-- <a title=" --><i title=">" {ATTRIBUTES}>',
    ],
    ids=range(6),
)
def test_formatting_that_is_copied_into_each_paragraph_is_costly(left_open):
    assert not is_cheap_to_parse(f"<p>{left_open}{'<p>x' * 900}".encode())


def test_a_large_page_is_cheap_only_without_room_for_many_attributes():
    assert is_cheap_to_parse(f"<p>{'བོད་ཡིག་' * 15_000}".encode())
    for between in (" ", "/", '=""', "\n"):
        assert not is_cheap_to_parse(f"<p {between.join(map(str, range(40_000)))}>".encode())


def test_ordinary_formatting_is_cheap():
    item = '<li><a href="/news/1"><i class="icon icon-news"></i><b>x</b></a>'
    assert is_cheap_to_parse((MENU + item * 250 + "<font size=4>" + ARTICLE).encode())


def test_formatting_is_copied_only_into_what_follows_it():
    link, paragraphs = f"<a {ATTRIBUTES}><span>", "<p>x" * 900
    assert is_cheap_to_parse((paragraphs + link).encode())
    assert not is_cheap_to_parse(f"<a id=short><span>{link}{paragraphs}".encode())
