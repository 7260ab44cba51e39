from itertools import count

import pytest

from tests.support.import_export import import_into, jsonl, write
from tests.support.websites import (
    Answer,
    article,
    chinese,
    html,
    redirect,
    tibetan,
    tree,
    with_etag,
)
from tshol.crawl.admin import sites
from tshol.crawl.admin.status import crawl_status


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
    before = operator.texts()
    site.pages |= {"/n/1": 503, "/n/2": site.hang, "/n/3": 403, "/n/4": 404, "/n/5": ""}
    operator.crawl(refresh=True)
    del before[f"{site.origin}/n/4"]
    assert operator.texts() == before
    assert operator.explain(site, "/n/1").last_error == "HTTP 503"


def test_a_site_that_vanishes_stays_readable(operator):
    site = operator.website(tree(5))
    operator.crawl(site)
    site.close()
    assert operator.crawl(refresh=True).problems[0].unreachable
    assert len(operator.kept()) == 5


VISITS = count(9)
FATES = {
    "404": 404,
    "English parking": html("This domain is for sale. Make an offer today.", lang="en"),
    "Tibetan parking": article("parked"),
    "parking that quotes the path": lambda request: html(f"{tibetan('parked')} {request.path}"),
    "parking with noindex": Answer(html(chinese(0)), headers={"X-Robots-Tag": "noindex"}),
    "redirect": redirect("http://parking.example/"),
    "a notice with a counter": lambda request: html(f"{tibetan('expired')} ལྟ་གྲངས། {next(VISITS)}"),
    "403": 403,
    "451": 451,
}


@pytest.mark.parametrize("fate", FATES)
@pytest.mark.parametrize("due", ["all", "one"])
def test_most_of_a_site_vanishing_waits_for_the_operator(operator, fate, due):
    site = operator.website(tree(30))
    operator.crawl(site)
    before = operator.texts()
    site.pages, site.otherwise = {}, FATES[fate]
    make_due(operator, site, "/")
    operator.crawl(refresh=due == "all")
    assert operator.texts() == before
    assert crawl_status(operator.store).held[site.url] >= 3
    assert "tshol sites confirm" in operator.explain(site).waiting_on

    operator.crawl(refresh=True)
    assert operator.texts() == before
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


def held(operator, site):
    return crawl_status(operator.store).held.get(site.url, 0)


def crawl_for(operator, clock, days, *, every_hours=24):
    for _ in range(days * 24 // every_hours):
        clock.advance(hours=every_hours)
        operator.crawl()


def test_most_paths_turning_to_other_tibetan_texts_are_held_until_confirmed(operator, clock):
    site = operator.website(tree(12))
    operator.crawl(site)
    before = operator.texts()
    site.pages |= {path: article(f"new {path}") for path in list(site.pages)[:10]}
    crawl_for(operator, clock, 200, every_hours=240)
    assert (operator.texts(), held(operator, site)) == (before, 10)
    sites.confirm_losses(operator.store, operator.settings.crawl, site.url)
    assert operator.history(site, "/n/3") == [tibetan(3), tibetan("new /n/3")]


def test_a_new_owners_pages_do_not_vouch_for_the_site_but_are_judged_among_themselves(
    operator, clock
):
    site = operator.website(tree(6))
    operator.crawl(site)
    before = operator.texts()
    site.pages = {f"/ad/{n}": article(f"ad {n}") for n in range(30)}
    site.pages["/"] = article("new owner", list(site.pages))
    crawl_for(operator, clock, 60, every_hours=240)
    del site.pages["/ad/7"]
    operator.crawl(refresh=True)
    assert before.items() <= operator.texts().items()
    assert (held(operator, site), "/ad/7" in operator.kept(site)) == (6, False)


@pytest.mark.parametrize("status", [500, 403])
@pytest.mark.parametrize("parked", ["everywhere", "at the start page"])
def test_weeks_of_errors_and_then_a_parking_page_are_held(operator, clock, status, parked):
    site = operator.website(tree(8))
    operator.crawl(site)
    before = operator.texts()
    site.pages, site.otherwise = {}, status
    crawl_for(operator, clock, 30, every_hours=120)
    site.pages["/"] = article("parked")
    if parked == "everywhere":
        site.otherwise = site.pages["/"]
    crawl_for(operator, clock, 30, every_hours=72)
    assert operator.texts() == before
    assert held(operator, site)


ERROR_PAGES = {
    "Tibetan": html("དྲ་ཚིགས་ལ་ནོར་འཁྲུལ་བྱུང་སོང་། རྗེས་སུ་ཡང་བསྐྱར་གཟིགས་རོགས།"),
    "English": html("Error establishing a database connection", lang="en"),
    "no text": html(""),
    "XML": Answer("<?xml version='1.0'?><urlset/>", headers={"Content-Type": "text/xml"}),
}


@pytest.mark.parametrize("error", ERROR_PAGES)
def test_an_error_page_in_place_of_one_article_counts_only_after_days(operator, clock, error):
    site = operator.website(tree(6))
    operator.crawl(site)
    site.pages["/n/2"] = ERROR_PAGES[error]
    operator.crawl(refresh=True)
    crawl_for(operator, clock, 1, every_hours=3)
    assert operator.texts(site)["/n/2"] == tibetan(2)
    assert crawl_status(operator.store).in_doubt == {site.url: 1}
    crawl_for(operator, clock, 2, every_hours=6)
    assert operator.texts(site).get("/n/2") != tibetan(2)
    assert crawl_status(operator.store).in_doubt == {}
    site.pages = tree(6)
    operator.crawl(refresh=True)
    assert operator.texts(site)["/n/2"] == tibetan(2)


def test_an_error_page_that_passes_leaves_no_trace(operator, clock):
    site = operator.website(tree(6))
    operator.crawl(site)
    site.pages["/n/2"] = ERROR_PAGES["Tibetan"]
    operator.crawl(refresh=True)
    site.pages = tree(6)
    crawl_for(operator, clock, 1)
    assert operator.history(site, "/n/2") == [tibetan(2)]
    assert operator.explain(site, "/n/2").outcome == "kept"


def test_a_rewrite_counts_when_it_is_seen_again_and_an_edit_at_once(operator, clock):
    site = operator.website(tree(6))
    operator.crawl(site)
    site.pages |= {"/n/2": article("rewritten"), "/n/3": html(tibetan(3, 7))}
    assert operator.crawl(refresh=True).progress.changed == 1
    assert operator.texts(site)["/n/2"] == tibetan(2)
    clock.advance(hours=7)
    assert operator.crawl().progress.changed == 1
    assert operator.history(site, "/n/2") == [tibetan(2), tibetan("rewritten")]
    assert operator.history(site, "/n/3") == [tibetan(3), tibetan(3, 7)]


def test_one_404_hides_a_settled_page_for_an_hour_and_a_lasting_one_costs_few_requests(
    operator, clock
):
    site = operator.website(tree(6))
    operator.crawl(site)
    for _ in range(6):
        operator.crawl(refresh=True)
    site.pages |= {"/n/2": 404, "/n/3": 404}
    operator.crawl(refresh=True)
    assert "/n/2" not in operator.kept(site)
    site.pages["/n/2"] = article(2)
    site.requests.clear()
    clock.advance(hours=1.1)
    operator.crawl()
    assert "/n/2" in operator.kept(site)
    crawl_for(operator, clock, 60, every_hours=48)
    assert site.paths.count("/n/2") == 1
    assert 3 <= site.paths.count("/n/3") <= 6


@pytest.mark.parametrize("refusal", [401, 403, 451, "robots.txt"])
def test_a_page_that_is_withdrawn_for_good_leaves_the_results_and_may_return(
    operator, clock, refusal
):
    site = operator.website(tree(6))
    operator.crawl(site)
    forbidding = Answer("User-agent: *\nDisallow: /n/2", headers={"Content-Type": "text/plain"})
    site.pages |= {"/robots.txt": forbidding} if refusal == "robots.txt" else {"/n/2": refusal}
    operator.crawl(refresh=True)
    assert "/n/2" in operator.kept(site)
    crawl_for(operator, clock, 1)
    assert len(operator.kept()) == 5
    assert str(refusal) in operator.explain(site, "/n/2").hidden_because
    assert operator.stored(site, "/n/2").text == tibetan(2)
    site.pages = tree(6)
    crawl_for(operator, clock, 3)
    assert len(operator.kept()) == 6


def test_a_site_that_shuts_the_crawler_out_is_held(operator, clock):
    site = operator.website(tree(6))
    operator.crawl(site)
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /"
    crawl_for(operator, clock, 30, every_hours=120)
    assert (len(operator.kept()), held(operator, site)) == (6, 6)


@pytest.mark.parametrize("fetched_at", [None, "2999-01-01T00:00:00Z"])
def test_the_next_crawl_restores_what_an_import_replaced(operator, tmp_path, fetched_at):
    site = operator.website({path: with_etag(body) for path, body in tree(5).items()})
    operator.crawl(site)
    before = operator.texts()
    lines = [{"url": url, "text": tibetan("parked"), "fetched_at": fetched_at} for url in before]
    assert import_into(operator.directory, write(tmp_path / "a.jsonl", jsonl(*lines))).changed == 5
    operator.crawl()
    assert operator.texts() == before
    assert tibetan("parked") in operator.history(site, "/n/1")


def site_with_a_print_copy(operator, first="/n/2", second="/n/2?print=1"):
    site = operator.website(tree(6))
    del site.pages["/n/2"]
    site.pages |= {first: article(2, [second]), second: article(2)}
    site.pages["/"] = article(0, ["/n/1", first, "/n/3", "/n/4"])
    operator.crawl(site)
    assert operator.explain(site, second).outcome == "duplicate"
    return site


@pytest.mark.parametrize(
    "withdrawal",
    [
        {"/n/2": 451},
        {"/robots.txt": "User-agent: *\nDisallow: /n/2$"},
        {"/n/2": article(2, head='<meta name="robots" content="noindex">')},
    ],
)
def test_a_duplicate_does_not_stand_in_for_a_withdrawn_page(operator, withdrawal):
    site = site_with_a_print_copy(operator)
    site.pages |= withdrawal
    for _ in range(3):
        operator.crawl(refresh=True)
    assert tibetan(2) not in operator.texts().values()


def test_a_page_stands_in_for_its_variant_when_that_is_shut_out(operator):
    site = site_with_a_print_copy(operator, "/n/2?plain=1", "/n/2")
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /*?plain"
    for _ in range(3):
        operator.crawl(refresh=True)
    assert operator.texts(site)["/n/2"] == tibetan(2)


def long_lost_site(operator, clock):
    site = operator.website(tree(20))
    operator.crawl(site)
    site.pages = {}
    for _ in range(5):
        clock.advance(days=10)
        operator.crawl(refresh=True)
    clock.advance(days=2)
    return site


@pytest.mark.parametrize("home", [0, "other news"])
def test_a_long_lost_site_recovers_with_its_start_page(operator, clock, home):
    site = long_lost_site(operator, clock)
    site.pages = {**tree(20), "/": article(home), "/n/19": 404}
    operator.crawl()
    assert (held(operator, site), len(operator.kept())) == (0, 19)


@pytest.mark.parametrize("is_back_already", [True, False])
def test_pages_hidden_by_a_confirmation_return_with_the_site(operator, clock, is_back_already):
    site = long_lost_site(operator, clock)
    sites.confirm_losses(operator.store, operator.settings.crawl, site.url)
    if is_back_already:
        site.pages = {**tree(20), "/": 404}
    else:
        operator.crawl()
        clock.advance(days=2)
        site.pages = tree(20)
    operator.crawl()
    assert len(operator.kept()) == 20 - is_back_already


def test_a_blogs_lists_change_at_once(operator, clock):
    def blog(posts):
        def listing(numbers):
            excerpts = "</p><p>".join(tibetan(n, 12)[:200] for n in numbers)
            return html(excerpts, [*(f"/a/{n}" for n in numbers), "/page/2"])

        latest = range(posts)[::-1]
        articles = {f"/a/{n}": html(tibetan(n, 12), title=f"Post {n}") for n in latest}
        return {"/": listing(latest[:3]), "/page/2": listing(latest[3:6]), **articles}

    site = operator.website(blog(6))
    operator.crawl(site)
    for posts in (9, 12):
        site.pages = blog(posts)
        clock.advance(days=7)
        operator.crawl()
        assert operator.texts(site)["/"].startswith(tibetan(posts - 1, 1))
        assert crawl_status(operator.store).in_doubt == {}


def test_explain_says_what_a_page_in_doubt_gives_instead(operator):
    site = operator.website(tree(6))
    operator.crawl(site)
    site.pages, site.otherwise = {}, redirect("http://parking.example/")
    operator.crawl(refresh=True)
    assert "for now: it redirects to http://parking" in operator.explain(site).reason
