import gzip
import random

import pytest

from tshol.extract.extracted import Unreadable
from tshol.extract.sitemaps_feeds import MOST_BYTES, MOST_ENTRIES, ListedUrl, read_listing

URL = "http://bod.example/list.xml"
PAGE = "http://bod.example/a?b=1&c=2"
MIDNIGHT = 1498089600
SITEMAP = f"""<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url>
<image:image><image:loc>http://bod.example/a.jpg</image:loc></image:image>
<loc> {PAGE} </loc><lastmod>2017-06-22</lastmod></url></urlset>"""
RSS = f"""<?xml version="1.0" encoding="gb2312"?><rss><channel><link>http://bod.example/</link>
<image><url>http://bod.example/logo.png</url></image><item><title>拉萨&nbsp;</title>
<link><![CDATA[{PAGE}]]></link><pubDate>Thu, 22 Jun 2017 08:00:00 +0800</pubDate>
</item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry xml:base="/a">
<link rel="edit" href="/edit"/><link href="?b=1&amp;c=2"/>
<published>2016-01-01T00:00:00Z</published>
<updated>2017-06-22T00:00:00Z</updated></entry></feed>"""


@pytest.mark.parametrize(
    "body",
    [
        SITEMAP.encode(),
        f"\n<?xml version='1.0'?>{SITEMAP}".encode("utf-8-sig"),
        SITEMAP.replace("</urlset>", "<url><loc>http://bod.exa").encode(),
        gzip.compress(SITEMAP.encode()),
        RSS.encode("gbk"),
        ATOM.encode(),
    ],
    ids=["sitemap", "bom", "torn", "gzip", "rss", "atom"],
)
def test_entries(body):
    assert read_listing(body, URL).entries == [ListedUrl(PAGE, MIDNIGHT)]


def test_an_index_and_a_text_sitemap():
    index = read_listing(b"<sitemapindex><sitemap><loc>/1.xml</loc></sitemap></sitemapindex>", URL)
    assert (index.entries, index.sitemaps) == ([], [ListedUrl("http://bod.example/1.xml")])
    assert read_listing(f"{PAGE}\r\n\r\n".encode(), URL).entries == [ListedUrl(PAGE)]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (f'<!DOCTYPE urlset [<!ENTITY a "b">]>{SITEMAP}'.encode(), "entities"),
        (b"<html><p>Not found", "not a sitemap"),
        (b"", "not a sitemap"),
        (b"<urlset>" + b"<a>" * 200, "nested"),
        (b"\x1f\x8bnonsense", "damaged"),
    ],
    ids=range(5),
)
def test_refusals(body, reason):
    with pytest.raises(Unreadable, match=reason):
        read_listing(body, URL)


def test_size_and_entries_are_bounded():
    with pytest.raises(Unreadable, match="larger than 50 MB"):
        read_listing(gzip.compress(b" " * (MOST_BYTES + 1), 1), URL)
    endless = b"<urlset>" + b"<url><loc>/a</loc></url>" * (MOST_ENTRIES + 5)
    assert len(read_listing(endless, URL).entries) == MOST_ENTRIES


@pytest.mark.parametrize(
    ("frame", "entry"),
    [
        ("<urlset>{}</urlset>", "<url><loc>{}</loc><lastmod>2017-06-22</lastmod>{}</url>"),
        (
            "<rss><channel>{}</channel></rss>",
            "<item><link>{}</link><pubDate>22 Jun 2017 00:00 GMT</pubDate><title>{}</title></item>",
        ),
        (
            '<feed xmlns="http://www.w3.org/2005/Atom">{}</feed>',
            '<entry><link href="{}"/><updated>2017-06-22</updated><title>{}</title></entry>',
        ),
    ],
    ids=["sitemap", "rss", "atom"],
)
def test_faults_in_the_markup_cost_no_entry(frame, entry):
    rng = random.Random(15)
    faults = [
        "\x0b",
        "\0",
        "<br>",
        "</p>",
        "a < b",
        "&nbsp;",
        "&#11;",
        "R&D",
        "<img src=a.jpg>",
        "<!-- more",
        "<script>",
        "",
    ]
    prologs = ["", "<!-- <html> -->", "<br /><b>Warning</b>: x\n", "\n\n"]
    for _ in range(20):
        links = [f"{PAGE}&n={n}&copy=1" for n in range(6)]
        entries = (entry.format(link.replace("&", "&amp;"), rng.choice(faults)) for link in links)
        body = f"{rng.choice(prologs)}<?xml version='1.0'?>{frame.format(''.join(entries))}"
        expected = [ListedUrl(link, MIDNIGHT) for link in links]
        assert read_listing(body.encode(), URL).entries == expected, body
