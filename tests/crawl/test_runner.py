"""Reading one page now."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.websites import Answer, article, redirect, tree
from tshol.crawl.admin import sites
from tshol.errors import TsholError

CLOSED = "User-agent: *\nDisallow: /n/"


def test_fetch_rereads_robots_and_reads_nothing_else(operator):
    site = operator.website({**tree(9), "/robots.txt": CLOSED})
    operator.crawl(site)
    assert operator.fetch(site, "/n/1").outcome == "robots.txt"
    del site.pages["/robots.txt"]
    site.requests.clear()
    found = operator.fetch(site, "/n/1")
    assert (found.outcome, found.searchable, found.is_in_order) == ("kept", True, True)
    assert [path for path in site.paths if path.startswith("/n/")] == ["/n/1"]
    operator.crawl()
    assert len(operator.kept(site)) == 9


def test_a_running_crawl_serves_the_request(operator):
    site = operator.website({**tree(2), "/robots.txt": CLOSED})
    operator.add(site)
    with ThreadPoolExecutor(1) as thread:

        def script():
            while operator.explain(site, "/n/1").outcome != "robots.txt":
                yield
            del site.pages["/robots.txt"]
            answer = thread.submit(operator.fetch, site, "/n/1")
            while not answer.done():
                yield
            assert answer.result().searchable
            raise KeyboardInterrupt

        steps = script()
        assert operator.crawl(forever=True, on_progress=lambda progress: next(steps)).interrupted


def test_fetch_passes_limits_but_not_rules(operator):
    other = operator.website({"/there": article(2)})
    pages = {"/old": redirect("/deep"), "/deep": article(1), "/away": redirect(f"{other.url}there")}
    site = operator.website({"/": article(0), "/private/a": article(3), **pages})
    with pytest.raises(TsholError, match="No site covers"):
        operator.fetch(site)
    operator.add(site, depth=0, exclude=("/private/",))
    assert operator.fetch(site, "/old").url == f"{site.origin}/deep"
    assert "excluded" in operator.fetch(site, "/private/a").reason
    assert "out of scope" in operator.fetch(site, "/away").reason
    assert other.requests == [] and "/private/a" not in site.paths
    operator.add(other)
    assert operator.fetch(site, "/away").searchable
    del site.pages["/deep"]
    assert not operator.fetch(site, "/deep").is_in_order
    sites.set_paused(operator.store, site.url, True)
    with pytest.raises(TsholError, match="paused"):
        operator.fetch(site)


def test_fetch_ends_a_postponement_but_no_rest_that_was_asked_for(operator):
    site = operator.website({"/": article(0), "/robots.txt": 503})
    operator.add(site)
    assert "HTTP 503" in operator.fetch(site).waiting_on
    del site.pages["/robots.txt"]
    assert operator.fetch(site).searchable
    site.pages["/"] = Answer(status=429, headers={"Retry-After": "3600"})
    assert not operator.fetch(site).is_in_order
    site.requests.clear()
    assert "asked for a rest" in operator.fetch(site).waiting_on
    assert site.requests == []
