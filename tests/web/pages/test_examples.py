from urllib.parse import urljoin

import pytest

from tests.support.collections import build_collection
from tests.support.web import FESTIVAL, served, texts

SUTRA = {
    "title": "ཤེར་སྙིང་།",
    "text": f"ཕྱག་འཚལ་ལོ། {FESTIVAL.replace('ལྷ་སར', 'ཡུལ་དུ')}",
    "date": "1733-01-01",
    "fields": {"work": "D21", "author": "ཙོང་ཁ་པ"},
}


def linked_examples(site):
    links = site.page("/help").css(".syntax a")
    for link in links:
        page = site.page(urljoin("/help", link.attrs["href"]))
        assert page.css(".hit, .lines li"), link.text()
    return [link.text() for link in links]


def test_every_linked_example_finds_something(site):
    found = " ".join(linked_examples(site))
    assert all(sign in found for sign in ("lha sa AND", "site:", "year:", " -", "拉萨"))
    assert "author:" not in found and "author:" in site.page("/help").text()


@pytest.mark.slow
def test_the_examples_follow_the_collection(tmp_path):
    with served(tmp_path) as site:
        assert linked_examples(site) == [] != texts(site.page("/help"), ".syntax dt")
        build_collection(tmp_path, [SUTRA])
        found = " ".join(linked_examples(site))
    assert all(sign in found for sign in ("author:", "Heart Sutra", "Toh 21", "NEAR/5", "་*་"))
