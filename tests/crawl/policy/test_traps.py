import random
from html import escape
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.websites import article, html, redirect, tibetan
from tshol.crawl.policy.traps import looping_path, pattern_of


def number(request, name):
    return int(parse_qs(urlsplit(request.path).query).get(name, [0])[0])


@pytest.mark.parametrize("text", [lambda path: tibetan(0), tibetan], ids=["same", "new"])
def test_a_relative_link_that_deepens_for_ever(operator, text):
    site = operator.website(otherwise=lambda request: html(text(request.path), ["a/b/"]))
    operator.crawl(site)
    assert len(site.requests) <= 10
    assert "/" in operator.kept(site)


@pytest.mark.parametrize("numbered", [False, True])
def test_an_endless_calendar(operator, numbered):
    def month(request):
        if not request.path.startswith("/calendar"):
            return 404
        n = number(request, "month")
        links = [f"?month={n + 1}", f"/story/{min(n, 2)}"]
        return html(tibetan("calendar") + (f" {n}" if numbered else ""), links, title=f"Month {n}")

    stories = {f"/story/{n}": article(n) for n in range(3)}
    site = operator.website({"/": article("home", ["/calendar?month=0"]), **stories}, month)
    operator.crawl(site)
    assert len(site.requests) <= 60
    assert set(stories) <= set(operator.kept(site))
    last = max(number(request, "month") for request in site.requests)
    assert operator.explain(site, f"/calendar?month={last + 1}").outcome == "over budget"


def test_a_pager_that_escapes_its_own_ampersand_again(operator):
    def pager(request):
        if not request.path.startswith("/list"):
            return 404
        step = min(request.path.count("amp;"), 4)
        stories = [f"/story/{3 * step + n}" for n in range(3)]
        return html(tibetan("list"), [escape(escape(request.path)), *stories])

    stories = {f"/story/{n}": article(n) for n in range(15)}
    site = operator.website({"/": article("home", ["/list?cat=1&amp;page=1"]), **stories}, pager)
    operator.crawl(site)
    assert len(site.requests) <= 100
    assert set(stories) <= set(operator.kept(site))


def test_a_trap_that_never_uses_a_pattern_twice(operator):
    def page(request):
        rng = random.Random(request.path)
        names = ["".join(rng.choices("ghijklmnop", k=8)) for _ in range(3)]
        return html(tibetan(0), [f"/?{name}=1" for name in names])

    site = operator.website(otherwise=page)
    operator.crawl(site)
    assert len(site.requests) < 400


@pytest.mark.slow
def test_a_pattern_that_keeps_yielding_earns_more(operator):
    def story(request):
        n = number(request, "p")
        return article(n, [f"/?p={min(n + k, 5000)}" for k in (1, 50)]) if n else 404

    site = operator.website({"/": article("home", ["/?p=1"])}, story)
    operator.crawl(site)
    assert len(operator.kept(site)) == 5001


@pytest.mark.slow
def test_a_long_pager_with_no_text_of_its_own_is_read_to_the_end(operator):
    site = operator.website({"/": article("home", ["/list?page=0"])})
    for n in range(120):
        links = [f"/list?page={n + 1}", (f"/story/{n}", tibetan(n, 1))]
        site.pages |= {f"/list?page={n}": html("", links), f"/story/{n}": article(n)}
    operator.crawl(site)
    assert len(operator.kept(site)) == 121


def test_a_pattern_whose_first_pages_are_poor_recovers(operator):
    links = [f"/show?id={n}" for n in range(200)]
    site = operator.website({link: article(max(n, 59)) for n, link in enumerate(links)})
    site.pages["/"] = article("home", links)
    operator.crawl(site)
    assert len(operator.kept(site)) == 142


@pytest.mark.parametrize("kind", ["fixed", "echo", "redirect"])
def test_an_error_page_with_status_200(operator, kind):
    def error(request):
        return html(tibetan("sorry") + (f" {request.path}" if kind == "echo" else ""), ["/bait"])

    site = operator.website(
        {
            "/": article(0, ["/missing", "/also/missing.html", "/real"]),
            "/real": article(1),
            "/404": error,
        },
        redirect("/404") if kind == "redirect" else error,
    )
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", "/real"}
    assert "/bait" not in site.paths


@pytest.mark.parametrize("shown", ["an error", "the section's home"])
def test_a_section_with_an_error_page_of_its_own(operator, shown):
    home = article(1, ["/bo/missing", "/bo/gone.html", "/bo/real"])
    unknown = article("sorry") if shown == "an error" else home
    site = operator.website(
        {"/": article(0, ["/bo/"]), "/bo/": home, "/bo/real": article(2)},
        lambda request: unknown if request.path.startswith("/bo/") else 404,
    )
    for refresh in (False, True):
        operator.crawl(site, refresh=refresh)
        assert set(operator.kept(site)) == {"/", "/bo/", "/bo/real"}
    assert operator.explain(site, "/bo/missing").outcome == "error page"


def test_a_home_page_that_also_answers_unknown_paths_is_kept(operator):
    home = article(0, ["/missing", "/real"])
    site = operator.website({"/": redirect("/home"), "/real": article(1)}, home)
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/home", "/real"}
    assert operator.explain(site, "/missing").outcome == "error page"


def test_the_same_page_under_another_url_is_kept_once_for_each_host(operator):
    story = article(1, head='<link rel="canonical" href="/story">')
    site = operator.website(
        {"/": article(0, ["/print", "/amp"]), "/print": story, "/amp": story, "/story": story}
    )
    mirror = operator.website({"/": article(1)})
    operator.crawl(site, mirror)
    assert set(operator.kept(site)) == {"/", "/story"}
    assert "/" in operator.kept(mirror)
    assert operator.explain(site, "/amp").outcome == "duplicate"


def test_a_duplicate_stands_in_when_its_original_goes(operator):
    site = operator.website({"/": article(0, ["/a", "/b"]), "/a": article(1), "/b": article(1)})
    operator.crawl(site)
    site.pages["/a"] = 404
    operator.crawl(refresh=True)
    assert set(operator.kept(site)) == {"/", "/b"}


@pytest.mark.parametrize(
    "path", ["/2011/11/11/11.html", "/bo/news/bo/news", "/0/0/0/0/0/1/", "//a//b//"]
)
def test_ordinary_paths_do_not_loop(path):
    assert looping_path(path) is None


def test_patterns_ignore_numbers_slugs_and_the_order_of_parameters():
    assert pattern_of("http://h/2017/06/a-story/") == pattern_of("http://h/2019/11/another/")
    assert pattern_of("http://h/i.php?b=1&amp;amp;a=2") == pattern_of("http://h/i.php?a=x&b=y")
    assert pattern_of("http://h/?p=1") != pattern_of("http://h/?month=1")
