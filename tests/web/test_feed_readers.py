"""Our feeds as feedparser reads them."""

import feedparser
import pytest

from tests.support.web import MARKUP


def read(site, query):
    answer = site.get("/feed", q=query)
    feed = feedparser.parse(
        answer.data, response_headers={"content-type": answer.headers["Content-Type"]}
    )
    assert (feed.bozo, feed.version) == (False, "atom10")
    return feed


@pytest.mark.parametrize("query", ["ཞོ་སྟོན", "lha sa", "拉萨", "ཇ་སྲུབ་མ", "nothingatall"])
def test_a_feed_has_the_hits_of_its_search(site, query):
    feed, hits = read(site, query), site.get("/api/search", q=query, limit=100).json()["hits"]
    assert query in feed.feed.title
    assert feed.feed.updated_parsed
    assert len({entry.id for entry in feed.entries}) == len(hits)
    entries = {entry.link: entry for entry in feed.entries}
    for hit in (hit for hit in hits if hit["url"].startswith("https:")):
        entry = entries[hit["url"]]
        assert entry.title == hit["title"]
        assert entry.updated_parsed
        published = entry.get("published_parsed")
        assert (published and "{}-{:02}-{:02}".format(*published)) == hit["date"]
    assert all(link.startswith(("https://", site.url)) for link in entries)


def test_markup_in_a_page_stays_text(site):
    (entry,) = read(site, "markup").entries
    assert (entry.title, entry.title_detail.type) == (MARKUP, "text/plain")
    assert entry.content[0].type == "text/plain"
    assert entry.link.startswith(f"{site.url}/snapshot/")
