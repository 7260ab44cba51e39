import pytest

from tests.support.collections import store_pages
from tshol.collection import Collection
from tshol.search.searcher import Searcher

STORY = "".join(f"ལྷ་ས་ {n} གནས་ཚུལ། " for n in range(30))


@pytest.fixture
def entries_after(new_collection, clock):
    """Stores a page under each name, a day later, and gives the feed."""
    settings = new_collection()

    def publish(query, **named):
        clock.advance(days=1)
        with Collection(settings) as collection:
            pages = [{"url": f"https://a.example/{name}", **page} for name, page in named.items()]
            store_pages(collection.store, pages)
            collection.publish()
        return [
            (entry.hit.url.rpartition("/")[2], entry.first_key, entry.first_stored_at)
            for entry in Searcher.from_settings(settings).feed(query)[1]
        ]

    return publish


def test_a_new_page_goes_first_and_the_others_stay_as_they_were(entries_after):
    dated = {f"p{n}": {"text": f"ལྷ་ས། w{n}", "date": "2020-01-01"} for n in range(12)}
    before = entries_after("ལྷ་ས", story={"text": STORY}, **dated)
    for name, page in {
        "undated": {"text": "ལྷ་ས། ཉི་མ།"},
        "earlier": {"text": "ལྷ་ས། ཟླ་བ།", "date": "1990-01-01"},
        "fused": {"text": "ལྷ་སར་ཕེབས།"},
    }.items():
        first, *rest = after = entries_after("ལྷ་ས", **{name: page})
        assert (first[0], rest) == (name, before)
        assert first[2] > rest[0][2]
        before = after
    assert entries_after("ལྷ་ས", undated={"text": "ལྷ་ས། སྐར་མ།"}) == before
    assert entries_after("ལྷ་ས", repost={"text": STORY + "ཀ", "date": "2024-01-01"}) == before


def test_a_rare_name_gets_no_pages_that_share_a_fragment(entries_after):
    others = {f"p{n}": {"text": f"བདེ་སྐྱིད་ཆོས་{last}།"} for n, last in enumerate(["སྒྲོན", "འཛོམས"])}
    found = entries_after("བདེ་སྐྱིད་ཆོས་དབྱིངས", her={"text": "བདེ་སྐྱིད་ཆོས་དབྱིངས་ལགས།"}, **others)
    assert [name for name, _, _ in found] == ["her"]
