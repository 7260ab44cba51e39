import pytest

from tshol.extract.pdf.contents import TextLine
from tshol.extract.pdf.paragraphs import join_pages
from tshol.extract.pdf.running_heads import without_running_heads


def page(*texts, right=500):
    return [TextLine(text, 0, right, 700 - 20 * at, 12) for at, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("སྲིད་བློ", "ན་གྱིས", "སྲིད་བློན་གྱིས"),
        ("སྲིད་བློན", "་གྱིས", "སྲིད་བློན་གྱིས"),
        ("བོད་", "ཡིག", "བོད་ཡིག"),
        ("ཡོད་འདུག", "དེ་ནས", "ཡོད་འདུག དེ་ནས"),
        ("ཡོད་རེད།", "དེ་ནས", "ཡོད་རེད། དེ་ནས"),
        ("a mon-", "astery", "a monastery"),
        ("of the", "Dalai Lama", "of the Dalai Lama"),
        ("拉萨，", "西藏", "拉萨，西藏"),
    ],
)
def test_lines_and_pages_are_joined_alike(first, second, joined):
    assert join_pages([page(first, second)])[0] == joined
    text, places = join_pages([page(first), [], page(second)])
    assert text == joined
    assert [(text[offset:], label) for offset, label in places] == [
        (text, "p. 1"),
        (second, "p. 3"),
    ]


def test_a_short_line_ends_its_paragraph():
    lines = [*page("དཀར་ཆག", right=90), *page("", "བོད་ཡིག")[1:]]
    assert join_pages([lines])[0] == "དཀར་ཆག\nབོད་ཡིག"


def test_a_leafs_ornament_does_not_cut_a_word():
    assert join_pages([page("སངས་"), page("༄༅། །རྒྱས")])[0] == "སངས་རྒྱས"


def test_a_refrain_that_starts_each_page_stays():
    pages = [page("ཕྱག་འཚལ་ལོ།", f"ཚིག་{word}།", "ཀ", "ཁ", f"ག་{word}") for word in "ཀཁགང"]
    assert without_running_heads(pages) == pages


def test_a_pechas_side_titles_go():
    body = page("བོད་ཡིག་" * 20, "ཀ་ཁ་" * 30)
    assert without_running_heads([[TextLine("གཉིས", 0, 30, 90, 12, 90), *body]]) == [body]
