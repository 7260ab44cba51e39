from urllib.parse import quote

import pytest

from tests.support.websites import Answer, article, redirect

SECRET = "/" + quote("གསང་བ")


@pytest.mark.parametrize(
    "rules",
    [
        "\ufeffUser-agent: *\nDisallow: /གསང་བ",
        "User-agent: *\nDisallow: /གསང་བ".encode("utf-16"),
        f"User-agent: *\r\nDisallow: {SECRET}",
        f"User-agent: *\rDisallow: {SECRET.lower()}$",
        "User-agent: *\nDisallow: /\n\nUser-agent: TSHOL\nDisallow: /*བ\nAllow: /",
    ],
)
def test_rules_with_a_bom_or_tibetan_paths_are_obeyed(operator, rules):
    site = operator.website(
        {"/robots.txt": rules, "/": article(0, ["/གསང་བ", "/open"]), "/open": article(1)}
    )
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", "/open"}
    assert SECRET not in site.paths
    assert operator.explain(site, "/གསང་བ").outcome == "robots.txt"


@pytest.mark.parametrize("fault", [503, 500, 429, "hang"])
def test_unreachable_rules_postpone_the_host_and_no_other(operator, fault):
    site, other = operator.website({"/": article(0)}), operator.website({"/": article(1)})
    site.pages["/robots.txt"] = site.hang if fault == "hang" else fault
    operator.configure(timeout=2)
    (problem,) = operator.crawl(site, other).problems
    assert site.paths == ["/robots.txt"]
    assert problem.site == site.url
    assert list(operator.kept()) == [other.url]
    assert "its host rests" in operator.explain(site).waiting_on

    site.pages["/robots.txt"] = 404
    operator.crawl()
    assert site.paths == ["/robots.txt"]
    operator.crawl(site)
    assert "/" in operator.kept(site)


@pytest.mark.parametrize("answer", [404, 403, redirect("/robots.txt")])
def test_missing_rules_allow_the_host(operator, answer):
    site = operator.website({"/robots.txt": answer, "/": article(0)})
    operator.crawl(site)
    assert "/" in operator.kept(site)


def test_rules_five_redirects_away_apply_to_the_first_host(operator):
    far = operator.website({"/4": redirect("/5"), "/5": "User-agent: *\nDisallow: /no"})
    hops = {"/robots.txt": "/1", "/1": "/2", "/2": "/3", "/3": f"{far.origin}/4"}
    site = operator.website({path: redirect(target) for path, target in hops.items()})
    site.pages |= {"/": article(0, ["/no", "/yes"]), "/no": article(1), "/yes": article(2)}
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", "/yes"}
    assert far.paths == ["/4", "/5"]


def test_a_redirect_does_not_get_round_the_rules(operator):
    rules = "User-agent: *\nDisallow: /no"
    site = operator.website({"/robots.txt": rules, "/": redirect("/no"), "/no": article(1)})
    operator.crawl(site)
    assert "/no" not in site.paths


@pytest.mark.parametrize("place", ["meta", "header", "header for us"])
def test_noindex_nofollow_and_noarchive(operator, place):
    def marked(directive, links=()):
        if place == "meta":
            return article(directive, links, head=f'<meta name="ROBOTS" content="{directive}">')
        value = directive if place == "header" else f"otherbot: none, tshol: {directive.upper()}"
        return Answer(article(directive, links), headers={"X-Robots-Tag": value})

    site = operator.website(
        {
            "/": article(0, ["/noindex", "/nofollow", "/noarchive", "/others"]),
            "/noindex": marked("noindex", ["/reached"]),
            "/nofollow": marked("nofollow", ["/unreached"]),
            "/noarchive": marked("noarchive"),
            "/others": Answer(article(1), headers={"X-Robots-Tag": "googlebot: noindex, nofollow"}),
            "/reached": article(2),
        }
    )
    operator.crawl(site)
    kept = operator.kept(site)
    assert set(kept) == {"/", "/nofollow", "/noarchive", "/others", "/reached"}
    assert "/unreached" not in site.paths
    assert [path for path, page in kept.items() if page.noarchive] == ["/noarchive"]


def test_a_whole_site_that_adds_noindex_leaves_the_results_at_once(operator):
    paths = ["/", "/a", "/b", "/c"]
    site = operator.website({path: article(path, paths) for path in paths})
    operator.crawl(site)
    site.pages = {p: Answer(article(p, paths), headers={"X-Robots-Tag": "noindex"}) for p in paths}
    operator.crawl(refresh=True)
    assert operator.kept() == {}
