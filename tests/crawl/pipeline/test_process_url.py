"""Redirects, and the ways in which a page can name another."""

from urllib.parse import quote

import pytest

from tests.support.websites import Answer, article, html, redirect, tibetan


def test_locations_are_escaped_once_and_queries_sent_unchanged(operator):
    target = "/" + quote("བོད")
    site = operator.website(
        {
            "/": article(0, ["/go", "/gbk", "/q?n=%D6%D0%26x"]),
            "/go": redirect("/བོད"),
            "/gbk": redirect(b"/\xd6\xd0"),
            target: article(1),
            "/%D6%D0": article(2),
            "/q?n=%D6%D0%26x": article(3),
        }
    )
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", target, "/%D6%D0", "/q?n=%D6%D0%26x"}


def test_the_spellings_of_one_url_are_fetched_once(operator):
    path = "/%E0%BD%80"
    spellings = [path, path.lower(), f"/./{path[1:]}", f"{path}#top", f"{path}?utm_source=x", "/ཀ"]
    spellings += [f"{path}?PHPSESSID=0123456789abcdef", f"{path};jsessionid=12AB"]
    site = operator.website({"/": article(0, spellings), path: article(1)})
    operator.crawl(site)
    assert [asked for asked in site.paths if asked.upper().startswith(path)] == [path]


def test_no_request_follows_a_redirect_out_of_scope(operator):
    outside = operator.website({"/": article(1)})
    targets = [outside.url, f"ftp://127.0.0.1:{outside.port}/", "file:///nothing", "/private/a"]
    site = operator.website({f"/{n}": redirect(target) for n, target in enumerate(targets)})
    site.pages["/"] = article(0, list(site.pages))
    operator.add(site, exclude=("/private/",))
    operator.crawl()
    assert outside.requests == []
    assert "/private/a" not in site.paths
    assert "out of scope" in operator.explain(site, "/0").reason
    assert "not an http or https URL" in operator.explain(site, "/1").reason


def test_a_start_page_that_leads_to_another_host_is_reported(operator):
    outside = operator.website({"/": article(1)})
    (problem,) = operator.crawl(operator.website({"/": redirect(outside.url)})).problems
    assert outside.url in problem.reason


@pytest.mark.parametrize("through", ["/page", "/gate"])
def test_a_page_that_wants_its_cookie_back_is_stored(operator, through):
    cookie = {"Set-Cookie": "seen=1; Path=/"}
    site = operator.website({"/": article(0, ["/page"]), "/gate": redirect("/page", **cookie)})
    first = redirect(through, **(cookie if through == "/page" else {}))
    site.pages["/page"] = lambda request: article(1) if request.headers["Cookie"] else first
    operator.crawl(site)
    assert "/page" in operator.kept(site)
    operator.crawl(refresh=True)
    assert "/page" in operator.kept(site)


def test_endless_redirects_end_with_a_reason(operator):
    site = operator.website(
        {
            "/": article(0, ["/self", "/ping", "/next/0"]),
            "/self": redirect("/self", **{"Set-Cookie": "a=1"}),
        },
        otherwise=lambda r: redirect(f"/next/{int(r.path[6:]) + 1}") if "/next/" in r.path else 404,
    )
    site.pages |= {"/ping": redirect("/pong"), "/pong": redirect("/ping")}
    operator.crawl(site)
    assert "in a loop" in operator.explain(site, "/self").reason
    assert "in a loop" in operator.explain(site, "/ping").reason
    assert "more than 10 times" in operator.explain(site, "/next/0").reason
    assert len(site.requests) < 30


def test_a_refresh_is_followed_like_a_redirect(operator):
    def stub(target):
        return html("", head=f'<meta http-equiv="refresh" content="0; url={target}">')

    site = operator.website(
        {
            "/": stub("/1"),
            "/1": stub("/2"),
            "/2": stub("/3"),
            "/3": Answer("", headers={"Refresh": "0;url=/4"}),
            "/4": article(4, head='<meta http-equiv="refresh" content="300">'),
        }
    )
    operator.crawl(site, depth=0)
    assert set(operator.kept(site)) == {"/4"}
    assert operator.explain(site, "/1").outcome == "redirected"


def test_links_written_in_other_ways_lead_where_a_browser_goes(operator):
    ways = (
        '<base href="/d/"><A HREF=upper>x</A>'
        '<a href=" \n spa\tced ">x</a><a href="..\\d\\back">x</a>'
        '<map><area href="area"></map><iframe src="iframe"></iframe><a href="e?a=1&amp;b=2">x</a>'
        '<noscript><a href="noscript">x</a></noscript><svg><a xlink:href="svg"></a></svg>'
        '<object data="object" type="text/html"></object><a href="frames">x</a>'
    )
    names = [
        "upper",
        "spaced",
        "back",
        "area",
        "iframe",
        "e?a=1&b=2",
        "noscript",
        "svg",
        "object",
        "frame",
    ]
    site = operator.website({f"/d/{name}": article(name) for name in names})
    site.pages["/"] = html(tibetan(0) + ways)
    site.pages["/d/frames"] = '<html><frameset><frame src="frame"></frameset></html>'
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", *(f"/d/{name}" for name in names)}


def test_a_page_that_moves_is_kept_under_its_new_url_only(operator):
    old = [f"/old/{n}" for n in range(5)]
    site = operator.website({"/": article("home", old), **{p: article(p[-1]) for p in old}})
    operator.crawl(site)
    for n in range(5):
        site.pages |= {f"/old/{n}": redirect(f"/new/{n}", 301), f"/new/{n}": article(n)}
    operator.crawl(refresh=True)
    assert set(operator.kept(site)) == {"/", *(f"/new/{n}" for n in range(5))}


@pytest.mark.parametrize("by_header", [True, False])
def test_a_page_that_sets_a_cookie_and_refreshes_itself_is_stored(operator, by_header):
    headers = {"Set-Cookie": "seen=1; Path=/page"} | ({"Refresh": "1"} if by_header else {})
    meta = "" if by_header else "<META HTTP-EQUIV=Refresh CONTENT=0>"
    gate = Answer(html("请稍候", head=meta).encode(), headers=headers)
    site = operator.website({"/": article(0, ["/page", "/never"]), "/never": gate})
    site.pages["/page"] = lambda request: article(1) if request.headers["Cookie"] else gate
    for _ in range(2):
        site.requests.clear()
        operator.crawl(site, refresh=True)
        assert set(operator.kept(site)) == {"/", "/page"}
        assert site.paths.count("/never") == 2


def test_only_a_page_s_own_host_is_told_that_it_led_there(operator):
    other = operator.website({"/": article(2), "/b": article(3)})
    site = operator.website({"/": article(0, ["/a", f"{other.url}b"])})
    site.pages["/a"] = lambda asked: article(1) if asked.headers["Referer"] == site.url else 403
    operator.crawl(site, other)
    assert "/a" in operator.kept(site) and "/b" in operator.kept(other)
    assert not any(request.headers["Referer"] for request in other.requests)


def test_a_redirect_to_nowhere_is_reported_by_its_status(operator):
    site = operator.website({"/": article(0, ["/a"]), "/a": 302})
    operator.crawl(site)
    assert "HTTP 302" in operator.explain(site, "/a").reason
