"""Pages and searches that are out of the ordinary."""

from urllib.parse import quote, urljoin

import pytest

from tests.support.collections import build_collection
from tests.support.web import FESTIVAL, link, parse, served, texts
from tests.support.websites import tibetan
from tshol.web.pages.search_params import LAST_PAGE

HOST = "བོད.example"
SECRET = f"ཟམ་པ་{tibetan(1)}"
PAGES = [
    *({"url": f"https://copy{n}.example/", "text": FESTIVAL} for n in range(9)),
    {"url": f"https://{HOST.encode('idna').decode()}/{quote('ལོ་རྒྱུས')}", "text": "ཇ་ཁང་། ཕྱི་ལོ།"},
    {"title": "སྒྲ་" * 225, "text": "ཇ་ཁང་གསར།"},
    {"title": "གསང་བ།", "text": SECRET, "nosnippet": True},
    {
        "title": "ཁང་། གྲྀ་ཧ།",
        "text": "[7a.1]ཁྱིམ་{བཟངས་,བཟང་}\n[7a.2]ཨ། ཁྱིམ་བཟངས་ཤ།",
        "fields": {"work": "D13", "sanskrit_title": "གྲྀ་ཧ།"},
    },
]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    build_collection(directory := tmp_path_factory.mktemp("odd"), PAGES)
    with served(directory) as client:
        yield client


def follow(client, address):
    return parse(client.request("GET", urljoin("/search", address).partition("#")[0]))


def test_all_the_reposts_are_listed(odd):
    page = odd.page("/search", q="ཞོ་སྟོན")
    assert texts(page, ".reposts summary") == ["8 reposts"]
    assert len(set(texts(page, ".reposts .address"))) == 8


def test_a_tibetan_address_is_shown_in_tibetan_and_a_long_title_is_cut(odd):
    page = odd.page("/search", q="ཇ་ཁང")
    assert max(map(len, texts(page, ".hit h2"))) < 170
    narrowed = follow(odd, next(a.attrs["href"] for a in page.css(".narrow a") if HOST in a.text()))
    assert texts(narrowed, ".hit h2") == [f"{HOST}/ལོ་རྒྱུས"]
    copy = follow(odd, link(narrowed, "Saved copy"))
    assert f"https://{HOST}/ལོ་རྒྱུས" in texts(copy, "#citation")[0]
    for shown in (page.text(), narrowed.text(), copy.text()):
        assert "xn--" not in shown and "%E0" not in shown


@pytest.mark.parametrize(("query", "name"), [("ཕྱི་ལོ", f"{HOST}/ལོ་རྒྱུས"), ("title:གསང་བ", "གསང་བ།")])
def test_more_like_this_names_a_page_with_no_title_or_no_copy(odd, query, name):
    assert texts(odd.page(f"/similar/{odd.hit(query)['key']}"), ".subject") == [name]


def test_no_view_quotes_a_page_that_forbids_snippets(odd):
    passage, beyond = SECRET[:-40], SECRET[-30:-10]
    assert texts(odd.page("/parallels", q=passage), ".hit h2") == ["གསང་བ།"]
    for path, options in (
        ("/search", {"q": "ཟམ་པ"}),
        ("/search", {"q": "ཟམ་པ", "view": "concordance"}),
        ("/search", {"q": "ཟམ་པ", "view": "csv"}),
        ("/search", {"q": "lang:bo", "view": "csv"}),
        ("/parallels", {"key": odd.hit("title:གསང་བ")["key"]}),
        ("/help", {}),
    ):
        assert SECRET[6:20] not in odd.get(path, **options).data.decode(), options
    for path, form in (("/parallels", "html"), ("/parallels", "csv"), ("/api/parallels", "json")):
        answer = odd.get(path, q=passage, format=form).data.decode()
        assert beyond not in answer and answer.count(SECRET[6:20]) <= 1, form


def test_a_concordance_line_has_its_locator_and_sorts_past_the_editions_notes(odd):
    page = odd.page("/search", q="ཁྱིམ་བཟངས", view="concordance", by="right")
    assert texts(page, ".keyword") == ["ཁྱིམ་བཟངས"] * 2
    assert [text[:2] for text in texts(page, ".right")] == ["་ཤ", "་ཨ"]
    assert texts(page, ".locator") == ["f. 7a.2", "f. 7a.1"]
    assert texts(follow(odd, link(page, "f. 7a.2")), "#citation .locator") == ["f. 7a.2"]


def test_the_work_that_is_searched_is_a_chip(odd):
    page = odd.page("/search", q="Toh 13 AND khyim")
    assert texts(follow(odd, link(page, "Within Toh 13")), "title") == ["khyim · tshol"]
    for query, offer in (
        ("Toh 13 ja khang", "Search the whole collection"),
        ("ja khang Toh 13", "Within Toh 13"),
    ):
        page = odd.page("/search", q=query)
        assert texts(follow(odd, link(page, offer)), "title") == ["ja khang · tshol"]


@pytest.mark.slow
def test_the_last_page_that_can_be_listed_offers_no_next(tmp_path):
    build_collection(tmp_path, [{"text": f"ཀ {n}"} for n in range(10 * LAST_PAGE + 5)])
    with served(tmp_path) as site:
        before, last = (
            site.page("/search", q="ཀ", collapse="false", page=n)
            for n in (LAST_PAGE - 1, LAST_PAGE)
        )
    assert before.css("[rel=next]") and not last.css("[rel=next]")
    assert "Narrow the search" in texts(last, ".listing .advice")[0]


def test_a_sanskrit_title_that_is_in_the_title_is_shown_once(odd):
    copy = odd.page(odd.hit("ཁྱིམ་བཟངས")["snapshot"])
    assert [" ".join(text.split()) for text in texts(copy, ".field")] == ["Work D13"]
