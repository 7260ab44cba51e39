import pytest

from tests.support.websites import Answer, article, chinese, html, redirect, tibetan, tree
from tshol.crawl.admin import sites
from tshol.crawl.admin.status import crawl_status


def texts(operator):
    return {url: page.text for url, page in operator.kept().items()}


def make_due(operator, site, *paths):
    with operator.store.write() as db:
        db.executemany("UPDATE urls SET due = 0 WHERE url = ?", [(site.origin + p,) for p in paths])


@pytest.mark.parametrize("status", [404, 410])
def test_a_deleted_page_leaves_the_results_but_not_the_store_and_may_return(operator, status):
    site = operator.website(tree(5))
    operator.crawl(site)
    site.pages["/n/1"] = status
    operator.crawl(refresh=True)
    assert "/n/1" not in operator.kept(site)
    assert operator.stored(site, "/n/1").text == tibetan(1)
    assert f"HTTP {status}" in operator.explain(site, "/n/1").hidden_because

    site.pages = tree(5)
    operator.crawl(refresh=True)
    assert "/n/1" in operator.kept(site)


def test_the_operator_may_keep_deleted_pages_searchable(operator):
    site = operator.website(tree(5))
    operator.configure(keep_gone=True)
    operator.crawl(site)
    site.pages["/n/1"] = 404
    operator.crawl(refresh=True)
    assert len(operator.kept()) == 5
    assert operator.explain(site, "/n/1").outcome == "not found"


@pytest.mark.slow
def test_a_failed_fetch_changes_nothing_and_does_not_save_a_deleted_page(operator):
    site = operator.website(tree(7))
    operator.configure(timeout=2)
    operator.crawl(site)
    before = texts(operator)
    site.pages |= {"/n/1": 503, "/n/2": site.hang, "/n/3": 403, "/n/4": 404, "/n/5": ""}
    operator.crawl(refresh=True)
    del before[f"{site.origin}/n/4"]
    assert texts(operator) == before
    assert operator.explain(site, "/n/1").last_error == "HTTP 503"


def test_a_site_that_vanishes_stays_readable(operator):
    site = operator.website(tree(5))
    operator.crawl(site)
    site.close()
    assert operator.crawl(refresh=True).problems[0].unreachable
    assert len(operator.kept()) == 5


FATES = {
    "404": 404,
    "English parking": html("This domain is for sale. Make an offer today.", lang="en"),
    "Tibetan parking": article("parked"),
    "parking that quotes the path": lambda request: html(f"{tibetan('parked')} {request.path}"),
    "parking with noindex": Answer(html(chinese(0)), headers={"X-Robots-Tag": "noindex"}),
    "redirect": redirect("http://parking.example/"),
}


@pytest.mark.parametrize("fate", FATES)
@pytest.mark.parametrize("due", ["all", "one"])
def test_most_of_a_site_vanishing_waits_for_the_operator(operator, fate, due):
    site = operator.website(tree(30))
    operator.crawl(site)
    before = texts(operator)
    site.pages, site.otherwise = {}, FATES[fate]
    make_due(operator, site, "/")
    operator.crawl(refresh=due == "all")
    assert texts(operator) == before
    assert crawl_status(operator.store).held[site.url] >= 3
    assert "tshol sites confirm" in operator.explain(site).waiting_on

    operator.crawl(refresh=True)
    assert texts(operator) == before
    assert sites.confirm_losses(operator.store, operator.settings.crawl, site.url) == 30
    assert operator.kept() == {}
    assert operator.stored(site, "/").text == tibetan(0)
    assert crawl_status(operator.store).held == {}


def test_a_site_that_comes_back_needs_no_operator(operator):
    site = operator.website(tree(20))
    operator.crawl(site)
    site.pages = {}
    operator.crawl(refresh=True)
    site.pages = {**tree(20), "/n/19": 404}
    operator.crawl(refresh=True)
    assert len(operator.kept()) == 19
    assert crawl_status(operator.store).held == {}


def test_a_batch_of_deletions_in_a_sound_site_is_not_a_mass_disappearance(operator):
    site = operator.website(tree(60))
    operator.crawl(site)
    deleted = [f"/n/{n}" for n in range(50, 60)]
    site.pages |= dict.fromkeys(deleted, 404)
    make_due(operator, site, *deleted)
    operator.crawl()
    assert len(operator.kept()) == 50


def test_pages_that_are_all_rewritten_are_all_updated(operator):
    site = operator.website(tree(8))
    operator.crawl(site)
    site.pages = {path: article(f"new {path}") for path in site.pages}
    assert operator.crawl(refresh=True).progress.changed == 8
    assert operator.stored(site, "/n/3").text == tibetan("new /n/3")


def test_removing_a_page_erases_a_version_in_doubt_too(operator):
    from tshol.store import removals

    site = operator.website(tree(5))
    operator.crawl(site)
    site.pages = dict.fromkeys(site.pages, article("parked"))
    operator.crawl(refresh=True)
    removals.remove(operator.store, site.url, whole_site=True)
    assert operator.store.db.execute("SELECT count(*) FROM pending_changes").fetchone() == (0,)
