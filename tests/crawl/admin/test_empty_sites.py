import pytest

from tests.support.websites import article, chinese, html, redirect, tibetan, tree
from tshol.crawl.admin import sites
from tshol.crawl.admin.status import crawl_status
from tshol.crawl.pipeline import extract
from tshol.store.crawl import ranges

NOINDEX = '<meta name="robots" content="noindex">'
CASES = [
    ({"/": article(0), "/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt", "forbids"),
    ({"/": redirect("/home")}, "not found", "HTTP 404"),
    ({"/": 403}, "failed", "HTTP 403"),
    ({"/robots.txt": 503}, "unreachable", "HTTP 503"),
    ({"/": redirect("http://127.0.0.2/")}, "redirected", "tshol sites add http://127.0.0.2/"),
    ({"/": html(chinese(0))}, "other language", "no Tibetan page"),
    (
        {"/": html(chinese(0), ["/bo"]), "/bo": article(0, head=NOINDEX)},
        "other language",
        "noindex",
    ),
]


@pytest.mark.parametrize(("pages", "kind", "words"), CASES, ids=[case[2] for case in CASES])
def test_a_site_with_no_page_says_why(operator, pages, kind, words):
    site = operator.website(pages)
    operator.add(site)
    assert operator.report().why_empty is None
    (problem,) = operator.crawl().problems
    why = operator.report().why_empty
    assert why.kind == kind and words in why.text and words in problem.reason
    assert crawl_status(operator.store).empty_sites == {site.url: why}
    assert words in operator.explain(site, "/some/page").reason


def test_a_site_that_needs_scripts(operator, monkeypatch):
    def as_shell(*given, real=extract.extract_document, **options):
        document = real(*given, **options)
        document.needs_scripts = True
        return document

    monkeypatch.setattr(extract, "extract_document", as_shell)
    monkeypatch.setattr("shutil.which", lambda name: None)
    operator.crawl(operator.website(otherwise=html("")))
    why = operator.report().why_empty
    assert why.kind == "needs_scripts" and "JavaScript" in why.text and "Chromium" in why.text


def test_searchable_means_in_the_live_generation(operator):
    site = operator.website(tree(5))
    operator.crawl(site)
    assert operator.report().why_empty is None
    found = operator.explain(site, "/n/1")
    assert not found.searchable and "enters" in found.unpublished
    operator.publish()
    site.pages |= {"/n/1": 404, "/n/2": html(f"{tibetan(2)} {tibetan('more', 1)}")}
    operator.crawl(refresh=True)
    found, edited = operator.explain(site, "/n/1"), operator.explain(site, "/n/2")
    assert found.searchable and edited.searchable and "leaves" in found.unpublished
    operator.publish()
    found = operator.explain(site, "/n/1")
    assert (found.searchable, found.unpublished) == (False, None)


def test_removing_one_of_two_sites_of_a_host_says_what_goes_on(operator):
    operator.add("http://a.example/")
    operator.add("http://a.example/bo/")

    def remove(url):
        removed = sites.remove_site(operator.store, url)
        return sites.what_goes_on(operator.store, operator.settings.crawl, removed)

    (sentence,) = remove("http://a.example/bo/")
    assert "still crawled for the site http://a.example/, and that includes" in sentence
    assert remove("http://a.example/") == []


def test_a_host_is_crawled_only_while_a_site_covers_it(operator):
    other = operator.website(tree(3), address="127.0.0.1")
    site = operator.website({"/": article("home", [other.url])})
    operator.add(site, follow_domains=("127.0.0.1",))
    operator.crawl()
    assert len(operator.kept(other)) == 3
    operator.add(site, priority=1)
    other.requests.clear()
    operator.crawl(refresh=True)
    assert other.requests == []
    assert "no listed site covers" in operator.explain(other).reason
    operator.crawl(other, refresh=True)
    assert operator.report(1).pages == 3


def test_a_host_is_tried_again_once_its_address_is_no_longer_refused(operator):
    site = operator.website(tree(2))
    denied = [ranges.RangeRecord("here", "127.0.0.1", "127.0.0.1", ranges.Use.DENY)]
    ranges.add(operator.store, denied)
    operator.crawl(site)
    assert "denied" in operator.report().why_empty.text
    ranges.delete(operator.store, denied)
    operator.crawl()
    assert len(operator.kept(site)) == 2
