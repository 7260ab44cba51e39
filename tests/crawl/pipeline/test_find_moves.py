import pytest

from tests.support.websites import article, html, redirect, tibetan
from tshol.crawl.admin.status import crawl_status
from tshol.store.page_types import text_hash
from tshol.urls.page_keys import page_key


def story(number, clauses=12):
    return html(tibetan(number, clauses), title=f"Story {number}")


def news(folder, count, clauses=12):
    stories = {f"/{folder}/{n}": story(n, clauses) for n in range(count)}
    return {"/": article("home", list(stories)), **stories}


def cited(searcher, url, text):
    page = searcher.snapshot(page_key(url), version=text_hash(text))
    return page and page.text


@pytest.mark.parametrize("old_first", [False, True])
@pytest.mark.parametrize("clauses", [12, 13], ids=["as they were", "edited"])
def test_a_site_that_moves_its_articles_without_redirects_needs_no_operator(
    operator, clock, old_first, clauses
):
    site = operator.website(news("old", 150))
    operator.crawl(site)
    operator.publish()
    if old_first:
        site.pages = {"/": site.pages["/"]}
        operator.crawl(refresh=True)
    site.pages = news("news", 170, clauses)
    clock.advance(days=1)
    operator.crawl(refresh=clauses == 13)
    assert set(operator.kept(site)) == set(site.pages)
    assert crawl_status(operator.store).held == {}
    searcher = operator.publish()
    for n in range(0, 150, 7):
        assert (
            searcher.snapshot(page_key(f"{site.origin}/old/{n}")).url == f"{site.origin}/news/{n}"
        )
        assert cited(searcher, f"{site.origin}/old/{n}", tibetan(n, 12)) == tibetan(n, 12)


@pytest.mark.parametrize(
    ("text", "title"),
    [(tibetan(1, 13), "Moved"), (tibetan(1, 40), "Moved"), (tibetan("rewritten", 12), "Story 1")],
    ids=["the same", "much longer", "rewritten"],
)
def test_citations_follow_a_page_through_edits_and_two_redirects(operator, text, title):
    site = operator.website(news("old", 5))
    operator.crawl(site)
    site.pages["/old/1"] = story(1, 13)
    operator.crawl(refresh=True)
    for old, new in (("/old/1", "/new/1"), ("/new/1", "/newer/1")):
        site.pages |= {old: redirect(new, 301), new: html(text, title=title)}
        operator.crawl(refresh=True)
        searcher = operator.publish()
        for earlier in (tibetan(1, 12), tibetan(1, 13), text):
            assert cited(searcher, f"{site.origin}/old/1", earlier) == earlier
    assert operator.explain(site, "/old/1").moved_to == f"{site.origin}/newer/1"

    site.pages["/newer/1"] = 410
    operator.crawl(refresh=True)
    assert cited(operator.publish(), f"{site.origin}/old/1", tibetan(1, 12)) is None


def test_a_site_that_moves_to_another_listed_host_is_followed(operator, clock):
    old, new = operator.website(news("a", 6)), operator.website(news("b", 6))
    operator.crawl(old)
    old.pages = {path: redirect(new.origin + path.replace("a", "b"), 301) for path in old.pages}
    operator.crawl(refresh=True)
    assert len(operator.kept(old)) == 7
    operator.crawl(new)
    clock.advance(days=1)
    operator.crawl()
    assert operator.publish().snapshot(page_key(f"{old.origin}/a/3")).url == f"{new.origin}/b/3"
    assert operator.kept(old) == {}


@pytest.mark.parametrize("target", ["/", "/old/2", "/notice", "/unrelated"])
def test_a_deleted_page_that_leads_elsewhere_has_not_moved(operator, target):
    site = operator.website(news("old", 5))
    operator.crawl(site)
    site.pages |= {"/old/1": redirect(target, 301), "/notice": html(tibetan("sorry", 2))}
    site.pages["/unrelated"] = story("unrelated")
    operator.crawl(refresh=True)
    assert operator.publish().snapshot(page_key(f"{site.origin}/old/1")) is None


def test_an_old_address_that_comes_back_is_its_own_page_again(operator):
    site = operator.website(news("old", 5))
    operator.crawl(site)
    site.pages |= {"/old/1": redirect("/new/1", 301), "/new/1": story(1)}
    operator.crawl(refresh=True)
    operator.publish()
    site.pages["/old/1"] = story(1, 13)
    operator.crawl(refresh=True)
    searcher = operator.publish()
    assert searcher.snapshot(page_key(f"{site.origin}/old/1")).text == tibetan(1, 13)
    assert cited(searcher, f"{site.origin}/new/1", tibetan(1, 13)) is None


@pytest.mark.parametrize("redirected", [True, False])
@pytest.mark.parametrize("noarchive", [True, False])
def test_a_citation_of_a_reused_address_closes_and_opens_with_the_moved_page(
    operator, redirected, noarchive
):
    def open_citations():
        operator.crawl(refresh=True)
        searcher = operator.publish()
        return [bool(cited(searcher, f"{site.origin}/old/1", tibetan(1, n))) for n in (12, 13)]

    site = operator.website(news("old", 5))
    operator.crawl(site)
    site.pages["/old/1"] = story(1, 13)
    operator.crawl(refresh=True)
    site.pages |= {"/": article("home", ["/new/1"]), "/new/1": story(1, 13)}
    site.pages["/old/1"] = redirect("/new/1", 301) if redirected else story("another")
    operator.crawl(refresh=True)
    operator.publish()
    site.pages["/old/1"] = story("another")
    operator.crawl(refresh=True)
    assert open_citations() == [True, True]
    no_copy = html(tibetan(1, 13), head='<meta name="robots" content="noarchive">')
    site.pages["/new/1"] = no_copy if noarchive else 410
    assert open_citations() == [False, False]
    site.pages["/new/1"] = story(1, 13)
    assert open_citations() == [True, True]
