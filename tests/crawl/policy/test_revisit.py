"""Freshness: sitemaps, feeds, conditional requests and revisits."""

import gzip
import time

import pytest

from tests.support.websites import Answer, article, html, redirect, tibetan, tree, with_etag
from tshol.clock import iso
from tshol.crawl.pipeline import judge
from tshol.store.crawl import urls
from tshol.store.page_types import pack_page

XML = {"Content-Type": "application/xml"}


def sitemap(site, entries, tag="url"):
    root = "urlset" if tag == "url" else "sitemapindex"
    items = "".join(
        f"<{tag}><loc>{site.origin}{path}</loc><lastmod>{modified}</lastmod></{tag}>"
        for path, modified in entries.items()
    )
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'


def record(operator, site, path):
    return urls.find(operator.store, site.origin + path)


def test_sitemaps_and_feeds_name_pages_that_nothing_links_to(operator):
    feed = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    site = operator.website({"/": article(0, head=feed), "/a": article(1), "/b": article(2)})
    site.pages |= {
        "/robots.txt": f"Sitemap: {site.origin}/index.xml",
        "/index.xml": sitemap(site, {"/part.xml.gz": "2020-01-01"}, "sitemap"),
        "/part.xml.gz": gzip.compress(sitemap(site, {"/a": "2020-01-01"}).encode()),
        "/feed": f"<rss><channel><item><link>{site.origin}/b</link></item></channel></rss>",
    }
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", "/a", "/b"}
    assert operator.explain(site, "/a").found_on == f"{site.origin}/part.xml.gz"


def test_a_sitemap_with_entities_is_refused_with_the_reason(operator):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    bomb = (
        f'<!DOCTYPE urlset [<!ENTITY e0 "a">{entities}]><urlset><url><loc>&e9;</loc></url></urlset>'
    )
    site = operator.website({"/": article(0), "/sitemap.xml": Answer(bomb, headers=XML)})
    operator.crawl(site)
    assert "entit" in operator.explain(site, "/sitemap.xml").reason


def test_sitemap_indexes_cannot_nest_for_ever(operator):
    site = operator.website(
        {"/": article(0)}, lambda request: sitemap(site, {f"{request.path}x": ""}, "sitemap")
    )
    operator.crawl(site)
    assert len(site.requests) < 10


def test_a_later_lastmod_makes_only_that_page_due(operator):
    site = operator.website({"/": article(0), "/a": article(1), "/b": article(2)})
    site.pages["/sitemap.xml"] = sitemap(site, {"/a": "2020-01-01", "/b": "2020-01-01"})
    operator.crawl(site)
    site.pages["/sitemap.xml"] = sitemap(site, {"/a": iso(time.time() + 5), "/b": "2020-01-01"})
    site.pages["/a"] = html(tibetan(1) + " " + tibetan("more", 1))
    urls.queue_due(operator.store, time.time() + 3 * 3600)
    assert operator.crawl().progress.changed == 1
    assert (site.paths.count("/a"), site.paths.count("/b")) == (2, 1)


def test_nothing_is_fetched_before_it_is_due(operator):
    site = operator.website(tree(5))
    operator.crawl(site)
    site.requests.clear()
    assert operator.crawl(site).problems == []
    assert site.requests == []


def test_revisits_are_conditional(operator):
    validators = {"ETag": '"v1"', "Last-Modified": "Wed, 01 Jan 2020 00:00:00 GMT"}

    def page(request):
        sent = (request.headers["If-None-Match"], request.headers["If-Modified-Since"])
        return 304 if sent == tuple(validators.values()) else Answer(article(0), headers=validators)

    site = operator.website({"/": page})
    operator.crawl(site)
    change = operator.store.last_change()
    for _ in range(2):
        assert operator.crawl(refresh=True).progress.outcomes["unchanged"] == 1
    assert operator.store.last_change() == change


def test_the_interval_follows_how_often_a_page_changes(operator):
    site = operator.website(tree(3))
    site.pages["/n/1"] = lambda request: html(f"{tibetan(1)} {tibetan(request.at, 1)}")
    operator.crawl(site)
    first = record(operator, site, "/n/1").revisit
    for _ in range(2):
        operator.crawl(refresh=True)
    assert record(operator, site, "/n/1").revisit == first / 4
    assert record(operator, site, "/n/2").revisit > 2 * first


def test_a_site_of_higher_priority_is_due_sooner(operator):
    urgent, plain = operator.website(tree(2)), operator.website(tree(2))
    operator.add(urgent, priority=4)
    operator.crawl(plain)
    waits = [record(operator, site, "/n/1").due - time.time() for site in (urgent, plain)]
    assert waits[0] < waits[1] / 3


def test_a_lastmod_of_today_makes_the_page_due_once(operator):
    site = operator.website({"/": article(0), "/a": article(1)})
    site.pages["/sitemap.xml"] = sitemap(site, {"/a": "2020-01-01"})
    operator.crawl(site)
    site.pages["/sitemap.xml"] = sitemap(site, {"/a": iso(time.time())[:10]})
    for _ in range(2):
        urls.queue_due(operator.store, time.time() + 5 * 3600)
        operator.crawl()
    assert (site.paths.count("/sitemap.xml"), site.paths.count("/a")) == (3, 2)


@pytest.mark.parametrize("path", ["/sitemap.xml", "/feed"])
@pytest.mark.parametrize("redirects", [False, True])
def test_a_listing_that_is_a_page(operator, path, redirects):
    feed = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    page, where = article(1, ["/a"]), "/map" if redirects else path
    pages = {path: redirect("/map"), where: page, "/a": article(2)}
    site = operator.website({"/": article(0, head=feed), **pages})
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", where, "/a"}


def test_a_sitemap_on_another_host_is_read_for_the_sites_urls(operator):
    site, cdn = operator.website({"/": article(0), "/a": article(1)}), operator.website()
    site.pages["/robots.txt"] = f"Sitemap: {cdn.origin}/index\nSitemap: {cdn.origin}/page"
    own = f"<url><loc>{cdn.origin}/page2</loc></url></urlset>"
    cdn.pages = {
        "/index": sitemap(cdn, {"/moved": ""}, "sitemap"),
        "/moved": redirect("/part"),
        "/part": sitemap(site, {"/a": ""}).replace("</urlset>", own),
        "/page": article(2, ["/page2"]),
    }
    operator.crawl(site)
    assert set(operator.kept()) == {site.url, f"{site.origin}/a"}
    assert set(cdn.paths) == {"/robots.txt", *cdn.pages}


def test_a_malformed_feed_is_read_to_its_end(operator):
    feed = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    items = "".join(f"<item><title>a\x0b<br></title><link>/{n}</link></item>" for n in range(3))
    pages = {f"/{n}": article(n) for n in range(3)}
    body = f"<!-- cached --><?xml version='1.0'?><rss><channel>{items}</channel></rss>"
    site = operator.website({"/": article("home", head=feed), "/feed": body, **pages})
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", *pages}


@pytest.mark.parametrize("directive", ["noindex", "noarchive"])
def test_a_directive_on_a_304_is_obeyed(operator, directive):
    site = operator.website({**tree(3), "/n/1": (plain := with_etag(article(1)))})
    operator.crawl(site)
    tagged = Answer(status=304, headers={"X-Robots-Tag": directive})
    site.pages["/n/1"] = lambda request: tagged if plain(request) == 304 else plain(request)
    for _ in range(2):
        operator.crawl(refresh=True)
        stored = operator.stored(site, "/n/1")
        assert stored.hidden == "noindex" if directive == "noindex" else stored.noarchive
    site.pages["/n/1"] = plain
    operator.crawl(refresh=True)
    assert "/n/1" in operator.kept(site)


def test_nosnippet_in_a_header_reaches_the_page(operator, monkeypatch):
    packed = []
    monkeypatch.setattr(judge, "pack_page", lambda *a: packed.append(a[0]) or pack_page(*a))
    operator.crawl(
        operator.website({"/": Answer(article(0), headers={"X-Robots-Tag": "nosnippet"})})
    )
    assert [page.nosnippet for page in packed] == [True]
