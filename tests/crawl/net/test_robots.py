from urllib.parse import quote

import pytest
from multidict import CIMultiDict

from tests.support.websites import Answer, article, redirect
from tshol.crawl.net.http_client import Response
from tshol.crawl.net.robots import Robots, header_directives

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


def allows(rules, path):
    return Robots(rules if isinstance(rules, bytes) else rules.encode()).allows(
        f"http://a.example{path}"
    )


@pytest.mark.parametrize(
    ("agent", "is_us"),
    [
        ("tshol/0.1.0", True),
        ("Tshol/0.1.0 (Tibetan search crawler; +a@example.org)", True),
        ("Mozilla/5.0 (compatible; tshol/1)", True),
        ("otherbot, tshol", True),
        ("tshol*", True),
        ("ts", False),
        ("tshol-images", False),
        ("other (+http://example.org/tshol)", False),
    ],
)
def test_an_agent_is_known_by_its_name_whatever_follows(agent, is_us):
    rules = f"User-agent: *\nDisallow: /all\n\nUser-agent: {agent}\nDisallow: /us"
    assert (allows(rules, "/all"), allows(rules, "/us")) == (is_us, not is_us)


@pytest.mark.parametrize("between", ["Noindex: /x", "nonsense", "", "# note", "Sitemap: /s.xml"])
def test_an_unknown_line_does_not_end_a_group(between):
    assert not allows(f"User-agent: tshol\n{between}\nUser-agent: other\nDisallow: /no", "/no")


def test_an_empty_rule_ends_a_group():
    assert allows("User-agent: tshol\nDisallow:\nUser-agent: *\nDisallow: /", "/a")


@pytest.mark.parametrize("path", [b"/%B9%DC%C0%ED/", b"/%b9%dc%c0%ed/", "/管理/".encode("gbk")])
def test_paths_are_compared_as_octets(path):
    rules = b"User-agent: *\nDisallow: " + path
    assert not allows(rules, "/%B9%DC%C0%ED/a")
    assert allows(rules, "/%D0%C2%CE%C5/")
    assert allows(rules, quote("/管理/")) == path.isascii()


@pytest.mark.parametrize(
    ("value", "applies"),
    [
        ("NoSnippet", True),
        ("noarchive, max-snippet: 0", True),
        ("tshol/0.1.0: max-snippet:0", True),
        ("max-snippet:50", False),
        ("otherbot: noindex, max-snippet:0", False),
    ],
)
def test_nosnippet_is_read_from_the_header(value, applies):
    response = Response("http://a.example/", 200, CIMultiDict({"X-Robots-Tag": value}))
    assert ("nosnippet" in header_directives(response)) == applies
